package session_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
)

func TestUpheavalsAtAnyPointCostOnlyTheirSubject(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { playUpheavals(t, seed) })
	}
}

// playUpheavals has peers with several seats and settings at their limits, and only
// events that must cost no one but their subject.
func playUpheavals(t *testing.T, seed uint64) {
	rng := rand.New(rand.NewPCG(seed, 77))
	owners := pick(rng, []int{0, 1, 1, 2, 0, 2, nobody, 3}, []int{1, 0, 2, 2, 2, nobody, nobody}, []int{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 4, nobody, nobody, nobody, 0})
	tb := newTable(t, seed, pick(rng, clean, lossy, simnet.Conditions{Delay: 150 * time.Millisecond, Loss: 0.05}), owners...)
	tb.commands = rng.IntN(2) == 0
	every, ends := pick(rng, 1, 1, 3, 16), pick(rng, 0, 100+rng.IntN(500))
	var story []string
	tune := func(m *machine) {
		m.config.Window, m.config.Delay = pick(rng, 0, 1, 8, 64, 64), pick(rng, 0, 3, 12, 64, 64)
		m.config.Lockstep = m.config.Window == 0
		story = append(story, fmt.Sprintf("%v w%d d%d", m.seats, m.config.Window, m.config.Delay))
	}
	tb.each(tune).each(recovering).each(sparse(every)).each(lasting(700)).each(func(m *machine) { m.game.endAt, m.config.Timeout = ends, 3*time.Second }).start().run(40)
	doomed := map[*machine]bool{}
	for range 8 {
		tb.run(pick(rng, 0, 3, 10, 30, 80, 150))
		var alive []int
		for i, m := range tb.machines {
			if !doomed[m] && m.Playing() && m.Status() == session.Running {
				alive = append(alive, i)
			}
		}
		if len(alive) == 0 {
			break
		}
		i, j := pick(rng, alive...), pick(rng, alive...)
		a, b := tb.machines[i], tb.machines[j]
		note := func(what string) {
			story = append(story, fmt.Sprintf("t%d f%d %s %d %d", tb.turns, a.Stats().Frame, what, i, j))
		}
		switch what := rng.IntN(9); {
		case what == 0 && i != 0 && len(alive) > 2:
			note("leave")
			doomed[a] = true
			a.Leave()
		case what == 1 && i != 0 && len(alive) > 2 && tb.machines[0].Kick(a.seats[0], "") == nil:
			note("kick")
			doomed[a] = true
		case what == 2 && i != 0 && len(alive) > 3:
			note("vanish")
			doomed[a], a.frozen = true, true
		case what == 3:
			var seats []int
			for seat := range owners {
				if !slices.ContainsFunc(tb.machines, func(m *machine) bool {
					return slices.Contains(m.seats, seat) && !m.frozen && m.Status() <= session.Running
				}) && rng.IntN(3) > 0 {
					seats = append(seats, seat)
				}
			}
			note(fmt.Sprint("join", seats))
			m := tb.arrive(seats...)
			tune(m)
			tb.boot(m)
		case what == 4:
			note("flip")
			a.game.flipAt = a.Stats().Frame + 2
		case what == 5:
			note("delay")
			require.NoError(t, a.SetDelay(pick(rng, 0, 64)))
		case what == 6:
			note("hold")
			_, err := a.Hold()
			require.NoError(t, err)
		case what >= 6 && i != j:
			note("relink")
			if a.links[j] != nil && rng.IntN(2) == 0 {
				tb.partition(time.Hour, []int{i}, []int{j})
			}
			a.links[j], b.links[i] = tb.network.Pair(tb.conditions)
			require.NoError(t, a.Connect(a.links[j], b.seats...))
			tb.run(rng.IntN(20))
			_ = b.Connect(b.links[i], a.seats...) // it may be over by now
		}
	}
	tb.run(100).each(func(m *machine) { m.Release() })
	for turns := 0; turns < 30_000 && slices.ContainsFunc(tb.machines, func(m *machine) bool { return !m.frozen && !m.Done() }); turns++ {
		tb.turn()
	}
	var finishers []int
	for i, m := range tb.machines {
		if m.Status() == session.Finished {
			finishers = append(finishers, i)
		} else if !doomed[m] && (m.Playing() || !strings.Contains(fmt.Sprint(m.Err()), "the players finished")) {
			t.Errorf("machine %d is %v at %d: %v", i, m.Status(), m.Stats().Frame, m.Err())
		}
	}
	t.Log("every", every, "ends", ends, "commands", tb.commands, tb.conditions.Delay, story)
	if len(finishers) > 0 && !t.Failed() {
		tb.requireFinishers(finishers...)
	}
}

func TestAnyCallAtAnyPointLeavesAMatchThatEnds(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 5))
		tb := newTable(t, seed, clean, pick(rng, []int{0, nobody, 0}, []int{0, 1, nobody}, []int{0, 1, 2})...).each(brisk).each(unrecorded).each(lasting(150)).each(sparse(pick(rng, 1, 7))).start()
		var saved []byte
		for range 500 {
			m := pick(rng, tb.machines...)
			switch rng.IntN(60) {
			case 0:
				saved, _ = m.Save()
			case 1, 2, 3:
				_ = m.Load(saved)
			case 4:
				_, _ = m.HoldAt(pick(rng, -5, 0, 100, math.MaxInt))
			case 5:
				_ = m.Step()
			case 6, 7, 8, 9:
				m.Release()
			case 10:
				if rng.IntN(4) == 0 {
					m.Leave()
				}
			case 11:
				_ = m.Kick(rng.IntN(20)-2, "")
			case 12:
				if next, err := m.CarryOn(); err == nil {
					m.Session = next
				}
			case 13:
				_ = m.SetDelay(rng.IntN(70))
			case 14:
				if tb.machines[0].Status() <= session.Running && len(tb.machines) < 5 {
					var seats []int
					if !slices.ContainsFunc(tb.machines, func(m *machine) bool { return slices.Contains(m.seats, 2) }) {
						seats = []int{2}
					}
					n := tb.arrive(seats...)
					n.config.Recorder = nil
					tb.boot(n)
				}
			}
			frame, _ := m.Final()
			m.PeerStats(rng.IntN(20) - 2)
			m.TickLength()
			require.LessOrEqual(t, frame, m.Stats().Frame)
			tb.turn()
		}
		tb.each(func(m *machine) { m.Release() }).run(1500).each(func(m *machine) {
			require.True(t, m.Done(), "seed %d: %v %+v", seed, m.Status(), m.Stats())
		})
	}
}
