package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

const (
	skin      = 0.01
	halfGirth = 0.25 // of every figure
)

// A hero is a rig with a character, whose origin is at its feet.
type hero struct {
	*rig
	physics.Character
	entity sim.Entity
	figure physics.Shape
	pace   fixed.Num // that it sets in every step
	coasts bool      // it sets none
}

// eachFigure runs a test with a character of each kind of shape.
func eachFigure(t *testing.T, test func(t *testing.T, fresh func() *hero)) {
	for name, figure := range map[string]physics.Shape{
		"capsule": physics.Capsule(vec(0, halfGirth), vec(0, 1.5), num(halfGirth)),
		"box":     box(2*halfGirth, 1.75).Moved(vec(0, 0.875)),
		"circle":  circle(halfGirth).Moved(vec(0, halfGirth)),
	} {
		t.Run(name, func(t *testing.T) {
			test(t, func() *hero { return &hero{rig: newRig(t), Character: physics.NewCharacter(), figure: figure} })
		})
	}
}

func (h *hero) enter(x, y float64) {
	h.entity = h.spawn(physics.Kinematic(vec(x, y)), h.figure)
	h.before = func(f *sim.Frame) {
		if !h.coasts {
			h.Velocity.X = h.pace
		}
		if err := h.Move(f, h.entity, &h.Character); err != nil {
			h.t.Fatal(err)
		}
	}
}

// alight enters the character, and lets it fall to the ground.
func (h *hero) alight(x, y float64) {
	h.t.Helper()
	h.enter(x, y)
	for i := 0; i < 120 && !h.OnGround; i++ {
		h.run(1)
	}
	require.True(h.t, h.OnGround, "it has not landed")
}

func (h *hero) feet() complex128 { return h.place(h.entity) }

func (h *hero) height() (top float64) {
	for _, p := range h.figure.Points() {
		top = max(top, p.Y.Add(h.figure.Radius()).Float64())
	}
	return top
}

// march walks for some steps, in each of which it must keep its pace and its footing. To get
// over the edge of a step it may go a quarter of a millimetre too far.
func (h *hero) march(pace float64, steps int) {
	h.t.Helper()
	h.pace = num(pace)
	for step := range steps {
		from := h.feet()
		h.run(1)
		if !h.OnGround || h.OnWall || math.Abs(real(h.feet()-from)-pace/60) > 3e-4 {
			h.t.Fatalf("at %v m/s, step %d went from %.5f to %.5f: %+v", pace, step, from, h.feet(), h.Character)
		}
	}
}

// stays checks that the character does not move at all.
func (h *hero) stays() {
	h.t.Helper()
	at := h.feet()
	for range 20 {
		h.run(1)
		require.Equal(h.t, at, h.feet())
	}
}

// block adds a static box, by its edges.
func (r *rig) block(left, bottom, right, top float64) sim.Entity {
	return r.spawn(physics.Static(vec((left+right)/2, (bottom+top)/2)), box(right-left, top-bottom))
}

// terrain adds ground under a line from left to right: a chain, or a polygon for each stretch.
func (r *rig) terrain(chain bool, line ...complex128) {
	var points []fixed.Vec
	var shapes []physics.Shape
	for i, p := range line {
		if points = append(points, vecOf(p)); i > 0 && real(p) > real(line[i-1]) {
			shapes = append(shapes, physics.Polygon(points[i-1], points[i], vec(real(p), -60), vec(real(line[i-1]), -60)))
		}
	}
	if chain {
		shapes = physics.Chain(points...)
	}
	r.spawn(physics.Static(vec(0, 0)), shapes...)
}

func (r *rig) drive(e sim.Entity, velocity complex128, spin float64) {
	r.do(func(f *sim.Frame) { b := r.Mut(f, e); b.Velocity, b.Spin = vecOf(velocity), num(spin) })
}

func slopeOf(degrees float64) float64 { return math.Tan(degrees * math.Pi / 180) }
