package examples_test

import (
	"flag"
	"io"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/examples/rollcall"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
)

// A party is two players who stay, and a third and a spectator who may come and go.
type party struct {
	*testing.T
	game    *sim.Game
	network *simnet.Network
	guests  [4]*guest
	ticks   int
	frames  int
}

type guest struct {
	*session.Session
	world *sim.World
	bot   *sim.Bot
}

const third, watcher = 2, 3

var poorLink = simnet.Conditions{Delay: 60 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1}

func newParty(t *testing.T, game *sim.Game, frames int) *party {
	p := &party{T: t, game: game, network: simnet.New(1), frames: frames}
	a, b := p.network.Pair(poorLink)
	p.boot(0, session.New, []netpeer.Link{nil, a, nil})
	p.boot(1, session.New, []netpeer.Link{b, nil, nil})
	return p
}

func (p *party) boot(i int, begin func(session.Game, session.Config) (*session.Session, error), links []netpeer.Link) {
	world, err := sim.NewWorld(p.game, sim.Config{Players: 3, Seed: 5})
	require.NoError(p, err)
	g, config := &guest{world: world}, session.Config{Links: links, LastFrame: p.frames, Local: []int{i}}
	if config.Recorder = replay.NewWriter(io.Discard, world, replay.Options{}); i == watcher {
		config.Local = nil
	}
	g.Session, err = begin(world, config)
	require.NoError(p, err)
	if p.guests[i] = g; i != watcher {
		g.bot = world.NewBot(i, uint64(p.ticks), g.Input(i))
	}
}

func (p *party) arrive(i int) {
	links := make([]netpeer.Link, 3)
	for seat, host := range p.guests[:2] {
		ours, theirs := p.network.Pair(poorLink)
		if links[seat] = ours; i == watcher {
			require.NoError(p, host.AddSpectator(theirs))
		} else {
			require.NoError(p, host.Connect(theirs, i))
		}
	}
	if i == watcher {
		p.boot(i, session.Spectate, links)
	} else {
		p.boot(i, session.Join, links)
	}
}

func (p *party) tick() {
	p.ticks++
	p.network.AdvanceTo(time.Duration(p.ticks) * time.Second / 60)
	for _, g := range p.guests {
		if g != nil && g.Tick() {
			g.bot.Play()
		}
	}
}

// An ear checks the notices of one type of event at one peer, and keeps those confirmed.
type ear[T comparable] struct {
	playing   map[sim.EventID]bool
	confirmed map[int][]T // by frame
	cancelled int
}

func (e *ear[T]) listen(t *testing.T, events sim.EventHandle[T], g *guest, announces bool) {
	if e.playing == nil {
		e.playing, e.confirmed = map[sim.EventID]bool{}, map[int][]T{}
	}
	for n := range events.Drain(g.world) {
		playing, known := e.playing[n.ID]
		e.playing[n.ID] = n.Phase == sim.Announced
		require.Equal(t, announces && n.Phase != sim.Announced, known, "%+v", n)
		require.Equal(t, known, playing, "%+v comes after its end", n)
		switch n.Phase {
		case sim.Confirmed:
			require.Less(t, n.Frame, g.Stats().Final)
			e.confirmed[n.Frame] = append(e.confirmed[n.Frame], n.Data)
		case sim.Cancelled:
			e.cancelled++
		}
	}
}

func (e *ear[T]) requireSameAs(t *testing.T, other *ear[T], from int) {
	require.NotEmpty(t, e.confirmed)
	for frame := from; frame < 10_000; frame++ {
		require.ElementsMatch(t, other.confirmed[frame], e.confirmed[frame], "frame %d", frame)
	}
	for id, playing := range e.playing {
		require.False(t, playing, "event %d is neither confirmed nor cancelled", id)
	}
}

// The spectator never predicts, so what it hears is what happened.
func TestEveryPeerHearsEachEventOnceAndDrawsWhatIsThere(t *testing.T) {
	p := newParty(t, arena.Game, 6000)
	p.arrive(watcher)
	var hits [4]ear[arena.Hit]
	var leaps [4]ear[arena.Leap]
	var knockOuts [4]ear[arena.KnockOut]
	first := p.guests[0]
	shots, drawn := view.NewLayer(first.world, arena.Shots.Read(), view.Options[arena.Shot]{}), map[view.ID]sim.Entity{}

	joinedAt := 0
	for !first.Done() {
		if p.tick(); p.ticks == 600 {
			p.arrive(third)
		}
		for i, g := range p.guests {
			if g != nil {
				hits[i].listen(t, arena.Hits, g, true)
				leaps[i].listen(t, arena.Leaps, g, true)
				knockOuts[i].listen(t, arena.KnockOuts, g, false)
			}
		}
		if g := p.guests[third]; g != nil && joinedAt == 0 {
			joinedAt = g.Stats().Final
		}

		for change := range shots.Changes() {
			if drawn[change.ID] = change.Entity; change.Kind == view.Vanished {
				delete(drawn, change.ID)
			}
		}
		var there, shown []sim.Entity
		for e := range arena.Shots.All(first.world) {
			there = append(there, e)
		}
		for _, e := range drawn {
			shown = append(shown, e)
		}
		require.ElementsMatch(t, there, shown)
	}

	cancelled := 0
	for i, from := range []int{30, 30, joinedAt} {
		require.Equal(t, session.Finished, p.guests[i].Status())
		hits[i].requireSameAs(t, &hits[watcher], from)
		leaps[i].requireSameAs(t, &leaps[watcher], from)
		knockOuts[i].requireSameAs(t, &knockOuts[watcher], from)
		cancelled += hits[i].cancelled + leaps[i].cancelled
	}
	assert.Positive(t, cancelled)
	assert.Zero(t, hits[watcher].cancelled+leaps[watcher].cancelled)
}

var tenHoursOfArena = flag.Bool("arena", false, "play the ten-hour match in arena, which takes minutes")

// Every five minutes a player and a spectator come, and later one leaves and the other
// dies. Every peer records. Nobody reads the game's events.
func TestMemoryIsFlatOverTenHours(t *testing.T) {
	const round, hour = 5 * 60 * 60, 60 * 60 * 60
	game := rollcall.Game
	if *tenHoursOfArena {
		game = arena.Game
	}
	p := newParty(t, game, 0)
	var heaps []int64
	for p.ticks < 10*hour {
		switch p.tick(); p.ticks % round {
		case 1:
			p.arrive(third)
			p.arrive(watcher)
		case round / 4:
			require.True(t, p.guests[third].Playing())
			p.guests[third].Leave()
			p.guests[watcher] = nil
		case round / 2:
			for _, g := range p.guests[:2] {
				for event := range g.Events() {
					if event.Kind == session.LinkEnded {
						require.NoError(t, event.Link.Close())
					}
				}
			}
		}
		if p.ticks%hour == 0 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heaps = append(heaps, int64(stats.HeapAlloc))
		}
	}
	t.Log("bytes in use after each hour:", heaps)
	require.Greater(t, p.guests[0].Stats().Final, 10*hour*98/100)
	assert.Less(t, heaps[9]-heaps[1], int64(64<<10))
}
