package state

import (
	"math/rand"
	"sync"
	"sync/atomic"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

var (
	count   int
	seen    = map[sim.Entity]bool{}
	buffer  []int
	table   = make([]int, 8)
	tuning  = &struct{ Speed, Zoom int }{}
	dice    = rand.New(rand.NewSource(1))
	ownDice = fixed.NewRand(1, 1)
	once    sync.Once
	pool    sync.Pool
	ticks   atomic.Int64
	hard    bool
)

func bump(n *int) { *n++ }

func writeGlobals(f *sim.Frame) {
	count++                        // want global
	seen[f.Spawn()] = true         // want global
	clear(seen)                    // want global
	buffer = append(buffer[:0], 1) // want global
	alias := table[2:]
	alias[0] = 1       // want global
	bump(&table[0])    // want global
	dice.Intn(6)       // want global
	ownDice.IntN(6)    // want global
	once.Do(func() {}) // want sync
	pool.Get()         // want sync
	ticks.Add(1)       // want sync
}

func SetHard(to bool) { hard = to }

func Zoom() { tuning.Zoom++ }

func readGlobals(*sim.Frame) int {
	if hard { // want global
		return 2
	}
	return tuning.Speed // only another field changes
}

var loaded bool

func init() { go func() { loaded = true }() }

func awaitLoading(*sim.Frame) bool {
	return loaded // want global
}

func newSpawner() sim.System {
	wait, history := 0, make([]int, 4)
	return func(*sim.Frame) {
		wait--            // want captured
		history[0] = wait // want captured
	}
}

var onKey func()

func pausable() sim.System {
	paused := false
	onKey = func() { paused = !paused }
	return func(f *sim.Frame) {
		if !paused { // want captured
			f.Spawn()
		}
	}
}

type waves struct{ number int }

func (w *waves) run(*sim.Frame) { w.next() }

func (w *waves) next() {
	w.number++ // want captured
}

// A Module is wired up by code that is not here.
type Module struct{ steps int }

func (m *Module) Systems() []sim.System { return []sim.System{m.step} }

func (m *Module) step(*sim.Frame) {
	m.steps++ // want captured
}
