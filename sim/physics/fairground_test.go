package physics_test

import (
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
	"github.com/retick/retick/snapshot"
)

// A fairground has a character among fast bodies of several shapes, sensors and a paddle.
type fairground struct {
	*hero
	missiles []sim.Entity
}

func emptyFairground(t testing.TB) fairground {
	return fairground{hero: &hero{rig: newRig(t), Character: physics.NewCharacter(), figure: physics.Capsule(vec(0, 0.25), vec(0, 1.5), num(0.25))}}
}

func newFairground(t testing.TB, seed int) fairground {
	g, d := emptyFairground(t), luckOf(seed)
	g.spawn(physics.Static(vec(0, 0)), pen(seed, -8-4i, -4i, 8-3i, 8+4i, -8+4i)...)
	gate, ledge := box(0.1, 6), box(3, 0.1)
	gate.Sensor, ledge.OneWay = true, true
	g.spawn(physics.Static(vec(-3, -2)), gate, ledge)
	paddle := physics.Kinematic(vec(4, 0))
	paddle.Spin = num(9)
	g.spawn(paddle, box(4, 0.1), box(0.1, 4), gate.Turned(num(1)))
	for i := range 8 {
		b, shape := physics.Dynamic(vecOf(d.point(2))), made(box(0.2, 0.1), 0.2, 0.9)
		b.Velocity, b.Bullet = vecOf(cmplx.Rect(d.within(5, 200), d.angle())), i%2 == 0
		g.missiles = append(g.missiles, g.spawn(b, shape, shape.Moved(vec(0, 0.1)), made(circle(0.05), 0, 1).Moved(vec(0.1, 0))))
	}
	g.enter(-5, -3)
	g.pace = num(3)
	return g
}

// twin returns a new world with some state, and the same character, or an error if that is refused.
func (g fairground) twin(state []byte) (fairground, error) {
	twin := emptyFairground(g.t)
	if err := twin.world.Decode(0, state); err != nil {
		return twin, err
	}
	twin.world.Load(0)
	twin.Character, twin.pace = g.Character, g.pace
	twin.before = func(f *sim.Frame) {
		twin.Velocity.X = twin.pace
		_ = twin.Move(f, g.entity, &twin.Character) // a damaged body may be no character
	}
	return twin, nil
}

func (g fairground) encoded() []byte {
	require.NoError(g.t, g.world.Save(0))
	return g.world.Encode(0)
}

func TestNoAnswerDependsOnTheHistoryOfTheCache(t *testing.T) {
	for seed := range 3 * *breadth {
		g, d := newFairground(t, seed), luckOf(seed)
		for round := range 8 {
			g.do(func(f *sim.Frame) { // which reorders its shapes in the cache
				e := g.missiles[round]
				shape, _ := g.Shape(f, e)
				require.NoError(t, g.SetShape(f, e, shape))
			})
			twin, err := g.twin(g.encoded())
			require.NoError(t, err)
			g.began, g.ended = nil, nil
			for range 10 {
				g.run(1)
				twin.run(1)
				from, to, shape := vecOf(d.point(5)), vecOf(d.point(9)), d.shape(0.5)
				require.Equal(t, g.askEverything(nil, from, to, shape), twin.askEverything(nil, from, to, shape))
			}
			require.Equal(t, g.began, twin.began)
			require.Equal(t, g.ended, twin.ended)
			require.Equal(t, g.Character, twin.Character)
			require.Equal(t, g.encoded(), twin.encoded())
		}
	}
}

func TestQueriesFastBodiesAndCharactersAllocateNothing(t *testing.T) {
	g := newFairground(t, 0)
	hits, shape := make([]physics.Hit, 0, 200), box(1, 1)
	require.NoError(t, g.world.Save(0))
	start := g.Character
	lap := func() {
		g.world.Load(0)
		g.Character = start
		for range 100 {
			g.began, g.ended = g.began[:0], g.ended[:0]
			g.run(1)
			hits = g.askEverything(hits[:0], vec(4, 0), vec(-900, -200), shape)
		}
	}
	lap()
	assert.Zero(t, allocs.PerRun(1, lap))
	assert.Greater(t, len(hits), 6)
}

func TestADamagedFairgroundGoesOn(t *testing.T) {
	if checkedArithmetic() {
		t.Skip("overflow is meant to panic in this build")
	}
	g, d, played := newFairground(t, 2), luckOf(0), 0
	for range 3 * *breadth {
		g.run(20)
		image, err := snapshot.Parse(g.encoded())
		require.NoError(t, err)
		var fields [][]byte
		for _, column := range image.Schema() {
			for row := range image.Rows(column.Name) {
				for _, leaf := range row.Value.Leaves() {
					if leaf.Type.Kind != snapshot.Length && len(leaf.Data) > 0 {
						fields = append(fields, leaf.Data)
					}
				}
			}
		}
		for range 25 {
			field := fields[d.IntN(len(fields))]
			bit := d.IntN(8 * len(field))
			field[bit/8] ^= 1 << (bit % 8)
			twin, err := g.twin(image.Encode())
			field[bit/8] ^= 1 << (bit % 8)
			if err != nil {
				continue
			}
			played++
			c := &twin.Character
			*[]*fixed.Num{&twin.pace, &c.Velocity.Y, &c.MaxSlope, &c.StepHeight, &c.Strength, &c.Mass}[d.IntN(6)] = fixed.FromRaw(int64(d.Uint64()) >> d.IntN(40))
			require.NotPanics(t, func() {
				twin.run(4)
				twin.askEverything(nil, vecOf(d.point(9)), vecOf(d.point(9)), circle(1))
			})
		}
	}
	assert.Greater(t, played, 40)
}

func checkedArithmetic() (checked bool) {
	defer func() { checked = recover() != nil }()
	_ = fixed.MaxNum().Add(fixed.One())
	return false
}

func BenchmarkFairground(b *testing.B) {
	g := newFairground(b, 0)
	require.NoError(b, g.world.Save(0))
	for i := 0; b.Loop(); i++ {
		if g.began, g.ended = g.began[:0], g.ended[:0]; i%100 == 0 {
			g.world.Load(0)
		}
		g.run(1)
	}
}

func BenchmarkMove(b *testing.B) {
	h := emptyFairground(b)
	h.spawn(physics.Static(vec(0, 0)), floors()["tiles"]...)
	h.alight(0, 0.1)
	h.do(func(f *sim.Frame) {
		for b.Loop() {
			h.Velocity.X = num(5)
			_ = h.Move(f, h.entity, &h.Character)
		}
	})
}
