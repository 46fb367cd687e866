package harness

import (
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// soakStream is the stream of a seed from which its scenario is drawn.
const soakStream = 2

// A lottery draws one scenario.
type lottery struct {
	fixed.Rand
	Scenario
	tick time.Duration
}

func pick[T any](l *lottery, choices ...T) T { return choices[l.IntN(len(choices))] }

func (l *lottery) between(least, most int) int { return least + l.IntN(most-least+1) }

func (l *lottery) milliseconds(choices ...time.Duration) time.Duration {
	return pick(l, choices...) * time.Millisecond
}

func (l *lottery) ticksIn(d time.Duration) int { return int(d / l.tick) }

func newLottery(game *sim.Game, tickRate int, setup []Assignment, seed uint64) *lottery {
	l := &lottery{fixed.NewRand(seed, soakStream), DefaultScenario(), time.Second / time.Duration(tickRate)}
	l.Game, l.Seed, l.Setup, l.Expect = game.Name(), seed, setup, &Expect{Explained: true}
	return l
}

// randomScenario returns the scenario that a soak plays for a seed.
func randomScenario(game *sim.Game, tickRate int, setup []Assignment, seed uint64) Scenario {
	l := newLottery(game, tickRate, setup, seed)

	// A match costs the square of its size, and most that can go wrong needs few peers.
	l.Players = playersNear(game, pick(l, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, l.between(8, session.MaxPlayers)))
	l.Spectators = pick(l, 0, 0, 0, 1, 1, 2, 4)
	l.Window = pick(l, 0, 1, 2, 4, 8, 8, 8, 8, 16, session.MaxWindow)
	l.Delay = pick(l, 0, 0, 0, 1, 2, 4, l.between(5, session.MaxDelay))
	l.AutoDelay = pick(l, 0, 0, 0, 0, l.between(1, 12))
	l.SaveEvery = pick(l, 0, 0, 0, 2, l.between(3, session.MaxSaveEvery))
	l.Recover = l.Chance(2, 3)
	l.drawNetwork()

	// Long enough for an agreement on this network, or no peer would be bound to finish.
	l.drawCourse(3*doubtOf(l.Scenario, l.tick) + 12*l.Net.Delay)
	if !l.hasFounder(l.Players) {
		l.Faults = append([]Fault{{Do: Delay, Value: float64(l.Delay)}}, l.Faults...)
	}
	return l.Scenario
}

// randomHostedScenario is randomScenario for the server model.
func randomHostedScenario(game *sim.Game, tickRate int, setup []Assignment, seed uint64) Scenario {
	l := newLottery(game, tickRate, setup, seed)
	l.Model, l.Players = Server, playersNear(game, pick(l, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 6, 8))
	if l.Chance(1, 50) {
		l.Players = playersNear(game, l.between(9, snapshot.MaxSeats))
	}
	l.Spectators = pick(l, 0, 0, 0, 1, 2)
	l.Delay = pick(l, 0, 0, 0, 1, 4, l.between(5, session.MaxDelay))
	l.Batch, l.Interval = pick(l, 1, 2, 2, 5, 5, l.between(1, 12)), pick(l, 1, 1, 1, 2, 5, l.between(1, 12))
	l.Lead = pick(l, 0, 0, 0, 0, l.between(1, 60))
	l.drawNetwork()
	l.drawCourse(2*hostedDoubtOf(l.Scenario, l.tick) + 4*l.Net.Delay)

	// What was to befall a pair of peers befalls the one's link to the host, or the host itself.
	host := l.Players + l.Spectators
	for i := range l.Faults {
		switch f := &l.Faults[i]; {
		case f.Do == Hold:
			f.Do, f.Peer = pick(l, Freeze, Cut), host
		case f.Do == Drift && l.Chance(1, 2), f.To != nil && l.Chance(1, 2):
			f.Peer = host
		case f.To != nil:
			f.To = &host
		}
	}
	return l.Scenario
}

// drawCourse draws a timeout, the length of the match, and its faults.
func (l *lottery) drawCourse(least time.Duration) {
	l.Timeout = max(least, l.milliseconds(300, 500, 1000, 2000)).Round(10 * time.Millisecond)
	timeout := l.ticksIn(l.Timeout)
	l.Frames = pick(l, l.between(1, 30), 2*timeout, 4*timeout, 4*timeout, 6*timeout, 8*timeout) + l.IntN(20)

	for range pick(l, 0, 1, 1, 2, 2, 3, 3, 4, 6, 9) {
		l.drawFault()
	}
	l.Faults = inOrder(l.Faults)
}

func (l *lottery) drawNetwork() {
	l.Net = simnet.Conditions{
		Delay: l.milliseconds(0, 1, 10, 25, 25, 50, 50, 75, 150), Jitter: l.milliseconds(0, 0, 2, 10, 40),
		Loss: pick(l, 0, 0, 0.01, 0.05, 0.1, 0.25), Duplicate: pick(l, 0, 0, 0.05, 0.5), Reorder: pick(l, 0, 0, 0, 0.05, 0.3),
	}
	if l.Net.Loss > 0 {
		l.Net.Burst = pick(l, 0.0, 0, 0, 2, 3)
	}
}

// drawFault adds a fault, or a few that belong together.
func (l *lottery) drawFault() {
	f := Fault{At: l.drawTick(), Peer: l.IntN(l.Players + l.Spectators)}
	f.Do = pick(l, Vanish, Vanish, Vanish, Leave, Leave, Kick, Join, Join, Join, Cut, Cut, Cut, Cut, Freeze, Freeze, Drift, Delay, Corrupt, Corrupt, Hold)
	if len(l.Faults) > 0 && l.Chance(1, 4) {
		f.Peer = pick(l, l.Faults...).Peer
	}
	if f.Do.onlyOfPlayers() {
		f.Peer %= l.Players
	}
	if f.Do.timed() {
		percent := pick(l, l.between(1, 50), l.between(50, 90), l.between(90, 115), l.between(115, 300), l.between(300, 600))
		f.For = max(l.Timeout*time.Duration(percent)/100, time.Millisecond).Round(time.Millisecond)
	}

	switch f.Do {
	case Drift:
		f.Value = pick(l, -30.0, -10, -3, -1, 1, 3, 10, 30)
	case Delay:
		f.Value = float64(pick(l, 0, 1, 3, 8, l.IntN(session.MaxDelay+1)))
	case Cut:
		l.drawCut(f)
		return
	}
	l.Faults = append(l.Faults, f)
	if (f.Do == Vanish || f.Do == Leave || f.Do == Kick) && l.Chance(1, 3) {
		l.Faults = append(l.Faults, Fault{At: l.drawTickAfter(f), Do: Join, Peer: f.Peer})
	}
}

// drawCut adds a cut of one peer from all, of one direction, or between two sides.
func (l *lottery) drawCut(f Fault) {
	peers := l.Players + l.Spectators
	oneWay := func(from, to int) {
		l.Faults = append(l.Faults, Fault{At: f.At, Do: Cut, Peer: from, To: &to, For: f.For})
	}
	switch kind := l.IntN(5); {
	case kind < 2 || peers == 1:
		l.Faults = append(l.Faults, f)
	case kind < 4:
		oneWay(f.Peer, (f.Peer+l.between(1, peers-1))%peers)
	default:
		side, bothWays := l.Uint32(), l.Chance(3, 4)
		for a := range peers {
			for b := range peers {
				if side>>a&1 > side>>b&1 || bothWays && side>>a&1 < side>>b&1 {
					oneWay(a, b)
				}
			}
		}
	}
}

// drawTick aims at the start, the end, or the aftermath of another fault, as often as not.
func (l *lottery) drawTick() int {
	trip := l.ticksIn(2*l.Net.Delay) + 1
	// A narrow window slows the match to so many frames for each one-way trip.
	length := max(l.Frames, l.Frames*(trip/2+1)/(l.Window+l.Delay+1))
	switch aim := l.IntN(12); {
	case aim == 0:
		return 0
	case aim == 1:
		return l.IntN(2*trip + 2)
	case aim < 4:
		return max(length+l.between(-trip-10, 3*trip), 0)
	case aim < 9 && len(l.Faults) > 0:
		return l.drawTickAfter(pick(l, l.Faults...))
	}
	return l.IntN(length + 1)
}

// drawTickAfter aims at the exchange that a fault sets off: at once, when it has been
// noticed, or when it ends.
func (l *lottery) drawTickAfter(f Fault) int {
	trip, timeout := l.ticksIn(2*l.Net.Delay)+1, l.ticksIn(l.Timeout)
	wait := pick(l, 0, 0, 0, timeout, timeout, 2*timeout, l.ticksIn(f.For))
	if f.Do == Vanish || f.Do == Cut || f.Do == Freeze {
		wait = pick(l, wait, timeout)
	}
	return f.At + wait + pick(l, 0, l.IntN(4*trip+2), l.IntN(4*trip+2))
}
