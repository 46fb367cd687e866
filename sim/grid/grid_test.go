package grid_test

import (
	"cmp"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/grid"
)

type item = grid.Item[int]

func newWorld(t testing.TB, cell fixed.Num, system func(*sim.Frame, grid.Handle[int])) (world *sim.World, step func()) {
	rules := sim.NewRules("test", 1)
	h := grid.Declare[int](rules, cell)
	world, err := sim.NewWorld(&sim.Game{Rules: rules, Systems: []sim.System{func(f *sim.Frame) { system(f, h) }}}, sim.Config{Players: 1})
	require.NoError(t, err)
	seats := world.Input().NewSeats(1)
	return world, func() { world.Advance(seats) }
}

func squared(a, b fixed.Vec) *big.Int {
	x := new(big.Int).Sub(big.NewInt(a.X.Raw()), big.NewInt(b.X.Raw()))
	y := new(big.Int).Sub(big.NewInt(a.Y.Raw()), big.NewInt(b.Y.Raw()))
	return x.Add(x.Mul(x, x), y.Mul(y, y))
}

func TestQueriesMatchASearchOfEverything(t *testing.T) {
	cell, found := fixed.Int(2), 0
	line := func(n fixed.Num) int { return min(max(n.Floor().Int()>>1, -1<<20), 1<<20-1) }
	_, step := newWorld(t, cell, func(f *sim.Frame, h grid.Handle[int]) {
		rand := f.Rand()
		number := func() fixed.Num { // whole ones give ties and edges, and huge ones overflow
			return [...]fixed.Num{
				fixed.Int(rand.IntN(13) - 6), fixed.Int(rand.IntN(13) - 6), rand.Between(fixed.Int(-9), fixed.Int(9)),
				fixed.FromRaw(int64(rand.Uint64())), fixed.MaxNum(), fixed.MinNum(),
			}[rand.IntN(3+f.Frame()%4)]
		}
		point := func() fixed.Vec { return fixed.Vec{X: number(), Y: number()} }

		var all []item
		for range 20 {
			for range rand.IntN(6) {
				all = append(all, item{Pos: point(), Value: len(all)})
				h.Add(f, all[len(all)-1].Pos, len(all)-1)
			}
			slices.SortStableFunc(all, func(a, b item) int {
				return cmp.Or(cmp.Compare(line(a.Pos.Y), line(b.Pos.Y)), cmp.Compare(line(a.Pos.X), line(b.Pos.X)))
			})

			center, radius, box := point(), number(), fixed.BoxBetween(point(), point())
			var inBox, inCircle []item
			var nearest item
			var hasNearest bool
			for _, it := range all {
				if box.Contains(it.Pos) {
					inBox = append(inBox, it)
				}
				if radius.Sign() >= 0 && squared(it.Pos, center).Cmp(squared(fixed.Vec{}, fixed.Vec{X: radius})) <= 0 {
					inCircle = append(inCircle, it)
					if it.Value%2 == 0 && (!hasNearest || squared(it.Pos, center).Cmp(squared(nearest.Pos, center)) < 0) {
						nearest, hasNearest = it, true
					}
				}
			}
			require.Equal(t, inBox, slices.Collect(h.InBox(f, box)))
			require.Equal(t, inCircle, slices.Collect(h.Within(f, center, radius)))
			got, ok := h.Nearest(f, center, radius, func(n int) bool { return n%2 == 0 })
			require.Equal(t, []any{nearest, hasNearest}, []any{got, ok})
			found += len(inCircle)
		}
	})
	for range 60 {
		step()
	}
	assert.Greater(t, found, 1000)
}

func TestEachRunOfAStepBeginsEmptyAndAllocatesNothing(t *testing.T) {
	count := 0
	world, step := newWorld(t, fixed.One(), func(f *sim.Frame, h grid.Handle[int]) {
		for i := range 100 {
			h.Add(f, fixed.V(i%10, i/10), i)
		}
		count = 0
		for outer := range h.Within(f, fixed.Vec{}, fixed.Int(20)) {
			for range h.Within(f, outer.Pos, fixed.One()) {
				count++
				break
			}
		}
		h.Add(f, fixed.Vec{}, -1) // the loops that were left early are over
	})
	require.NoError(t, world.Save(0))
	step()
	assert.Zero(t, allocs.PerRun(10, func() {
		world.Load(0)
		step()
		world.Load(0)
		step()
		step()
	}))
	assert.Equal(t, 100, count)
}

func TestMistakesAreNamed(t *testing.T) {
	assert.PanicsWithValue(t, "grid: a cell's side is 0: make it about the radius of a query", func() { newWorld(t, fixed.Num{}, nil) })
	_, step := newWorld(t, fixed.One(), func(f *sim.Frame, h grid.Handle[int]) {
		h.Add(f, fixed.Vec{}, 0)
		for range h.InBox(f, fixed.Box{}) {
			h.Add(f, fixed.Vec{}, 1)
		}
	})
	defer func() { assert.ErrorContains(t, recover().(error), "add after the loop") }()
	step()
}
