package sim_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/sim"
)

type witness struct {
	world *sim.World
	lines []string
}

func (w *witness) Reached(jumped bool) {
	w.lines = append(w.lines, fmt.Sprint(map[bool]string{false: "at ", true: "jump to "}[jumped], w.world.Frame()))
}

func (w *witness) Teleported(sim.Entity) {}
func (w *witness) Settled(final int)     { w.lines = append(w.lines, fmt.Sprint("final ", final)) }

func (w *witness) saw(t *testing.T, lines ...string) {
	t.Helper()
	assert.Equal(t, lines, w.lines)
	w.lines = nil
}

func TestAnObserverIsToldOfEachStateThatMayBeShown(t *testing.T) {
	world := newWorld(t, &sim.Game{Rules: newRules()}, 1)
	w := &witness{world: world}
	world.Settle(0)
	require.NoError(t, world.Save(0))
	stop := backstage.Of(world).Observe(w)
	w.saw(t, "jump to 0", "final 0")

	idle(world, 3)
	require.NoError(t, world.Save(3))
	world.Settle(2)
	w.saw(t, "at 1", "at 2", "at 3", "final 2")
	world.Settle(2)
	w.saw(t, "final 2")

	world.Load(0)
	idle(world, 3)
	world.Settle(2)
	w.saw(t, "at 2", "at 3", "final 2")

	world.Load(0)
	world.Settle(0)
	w.saw(t, "jump to 0", "final 0")
	world.Load(3)
	world.Settle(3)
	w.saw(t, "jump to 3", "final 3")

	stop()
	world.Settle(3)
	w.saw(t)
}
