package physics_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// missile returns the shape of a fast body, of 5 cm or more, and a spin for it.
func (d luck) missile(kind int) (shape physics.Shape, spin float64) {
	size := []float64{0.05, 0.05, 0.2, 1}[d.IntN(4)]
	switch kind % 4 {
	case 0:
		shape = circle(size / 2)
	case 1:
		shape = box(size, size)
	case 2:
		shape = physics.Capsule(vec(-size/2, 0), vec(size/2, 0), num(0.025))
	default:
		shape, spin = box(d.within(0.3, 2), 0.05), d.within(-200, 200)
	}
	return made(shape, d.within(0, 1), []float64{0, 0.5, 1}[d.IntN(3)]), spin
}

func (r *rig) fire(from, velocity complex128, angle, spin float64, bullet bool, shape physics.Shape) sim.Entity {
	b := physics.Dynamic(vecOf(from)).Turned(num(angle))
	b.Velocity, b.Spin, b.Bullet = vecOf(velocity), num(spin), bullet
	return r.spawn(b, shape)
}

func (r *rig) place(e sim.Entity) complex128 { return pointOf(r.body(e).Position()) }

func TestNothingFastPassesAWall(t *testing.T) {
	upright := func(shapes ...physics.Shape) []physics.Shape { return shapes }
	var posts []fixed.Vec
	for y := -150.0; y <= 150; y += 7.5 {
		posts = append(posts, vec(0, y))
	}
	thin, line := upright(box(0.1, 400)), upright(physics.Segment(vec(0, -200), vec(0, 200)))
	heavy := func(at fixed.Vec) physics.Body {
		return physics.Dynamic(at).Weighing(physics.Mass{Amount: num(1e4), Gyration: num(100)})
	}
	for _, wall := range []struct {
		name   string
		body   func(fixed.Vec) physics.Body
		shapes []physics.Shape
		speed  float64
	}{
		{"10 cm", physics.Static, thin, 0},
		{"a segment", physics.Static, line, 0},
		{"a chain", physics.Static, physics.Chain(posts...), 0},
		{"oncoming", physics.Kinematic, thin, -40},
		{"receding", physics.Kinematic, line, 20},
		{"dynamic", heavy, thin, 0},
		{"dynamic and oncoming", heavy, thin, -20},
	} {
		t.Run(wall.name, func(t *testing.T) {
			for seed := range 40 * *breadth {
				r, d := newRig(t).gravity(0, 0), luckOf(seed)
				at, facing := d.point([]float64{0, 1e4}[d.IntN(2)]), cmplx.Rect(1, d.angle())
				body := wall.body(vecOf(at)).Turned(num(cmplx.Phase(facing)))
				body.Velocity = vecOf(scaled(facing, wall.speed))
				w := r.spawn(body, wall.shapes...)
				shape, spin := d.missile(seed)
				velocity := cmplx.Rect([]float64{200, physics.MaxSpeed}[d.IntN(2)], d.within(-1.3, 1.3))
				e := r.fire(at+facing*complex(d.within(-5, -1.1), d.within(-4, 4)), facing*velocity, d.angle(), spin, body.Kind() == physics.DynamicKind, shape)
				for step := range 20 {
					r.run(1)
					require.Negative(t, r.body(w).ToLocal(r.body(e).Position()).X.Float64(), "seed %d, step %d", seed, step)
				}
				require.NotEmpty(t, r.began, "seed %d", seed)
			}
		})
	}
}

// pen returns the walls of a closed polygon, as 10 cm boxes, segments or a loop.
func pen(kind int, corners ...complex128) (walls []physics.Shape) {
	var points []fixed.Vec
	for i, p := range corners {
		q := corners[(i+1)%len(corners)]
		points = append(points, vecOf(p))
		if kind%3 == 0 {
			walls = append(walls, box(norm(q-p), 0.1).Turned(num(cmplx.Phase(q-p))).Moved(vecOf((p+q)/2)))
		} else {
			walls = append(walls, physics.Segment(vecOf(p), vecOf(q)))
		}
	}
	if kind%3 == 2 {
		return physics.Loop(points...)
	}
	return walls
}

func penned(p complex128, corners []complex128) bool {
	gap, _ := blob{points: corners}.gap(p)
	return gap < 0
}

func TestNothingFastEscapesThroughACorner(t *testing.T) {
	for seed := range 72 * *breadth {
		r, d := newRig(t), luckOf(seed)
		corners := [][]complex128{{-3 - 3i, 3 - 3i, 3 + 3i, -3 + 3i}, {-3 - 3i, 12, -3 + 3i}}[d.IntN(2)]
		r.spawn(physics.Static(vec(0, 0)), pen(seed, corners...)...)
		shape, spin := d.missile(seed)
		from := d.point(0.5)
		e := r.fire(from, cmplx.Rect(200, cmplx.Phase(corners[1]+d.point(0.05)-from)), d.angle(), spin, false, shape)
		for step := range 40 {
			r.run(1)
			require.True(t, penned(r.place(e), corners), "seed %d, step %d: it is at %v", seed, step, r.place(e))
		}
	}
}

func TestAFastBallStaysInAThinBoxForMinutes(t *testing.T) {
	corners := []complex128{-2 - 1i, 2 - 1i, 2 + 1i, -2 + 1i}
	for seed := range 3 * *breadth {
		r := newRig(t).gravity(0, 0)
		r.spawn(physics.Static(vec(0, 0)), pen(seed, corners...)...)
		e := r.fire(0, cmplx.Rect(200, luckOf(seed).angle()), 0, 0, false, made(circle(0.025), 0, 1))
		for step := range 2 * 60 * 60 {
			if r.run(1); !penned(r.place(e), corners) {
				t.Fatalf("seed %d, step %d: it is at %v", seed, step, r.place(e))
			}
		}
		assert.InEpsilon(t, 200, r.body(e).Velocity.Len().Float64(), 0.01, "seed %d", seed)
		assert.Greater(t, len(r.began), 2*60*60/3-10, "a bounce takes a step, and the way across two at most")
	}
}

func TestAFastWallTakesAlongWhatIsAtRest(t *testing.T) {
	for seed := range 24 * *breadth {
		r, d := newRig(t).gravity(0, 0), luckOf(seed)
		shape, _ := d.missile(seed)
		e := r.fire(complex(d.within(3, 4), d.within(1.1, 2)), 0, d.angle(), 0, false, shape)
		r.run(40 * d.IntN(2)) // to sleep
		wall := physics.Kinematic(vec(0, 0))
		if seed%3 == 0 {
			wall.Spin = num(d.within(5, 25))
		} else {
			wall.Velocity = vec(0, d.within(12, 200))
		}
		w := r.spawn(wall, box(18, 0.1))
		for step := range 12 {
			r.run(1)
			if at := pointOf(r.body(w).ToLocal(r.body(e).Position())); norm(at) < 8 || wall.Spin.IsZero() && math.Abs(real(at)) < 8 {
				require.Positive(t, imag(at), "seed %d, step %d", seed, step)
			}
		}
		require.NotEmpty(t, r.began, "seed %d", seed)
	}
}

// floors returns level ground from x = -5 to 75, made in three ways.
func floors() map[string][]physics.Shape {
	var tiles []physics.Shape
	var points []fixed.Vec
	for x := -5.0; x <= 75; x++ {
		tiles, points = append(tiles, box(1, 1).Moved(vec(x, -0.5))), append(points, vec(x, 0))
	}
	return map[string][]physics.Shape{"a slab": {box(80, 1).Moved(vec(35, -0.5))}, "tiles": tiles, "a chain": physics.Chain(points...)}
}

func TestFastBodiesKeepTheirPaceAlongTheGround(t *testing.T) {
	for name, floor := range floors() {
		for _, speed := range []float64{23, 200} {
			for _, size := range []float64{0.05, 1} {
				for kind, shape := range []physics.Shape{made(box(size, size), 0, 0), made(circle(size/2), 0, 0), circle(size / 2)} {
					r := newRig(t)
					r.spawn(physics.Static(vec(0, 0)), floor...)
					e := r.fire(complex(0, size/2), complex(speed, 0), 0, -speed/(size/2)*float64(kind/2), false, shape)
					r.run(20)
					which := fmt.Sprintf("shape %d of %v m on %s at %v m/s", kind, size, name, speed)
					assert.InEpsilon(t, speed/3, real(r.place(e)), 0.002, which)
					assert.InDelta(t, size/2, imag(r.place(e)), 0.005, which)
				}
			}
		}
	}
}

func TestAFastBodyThatLandsOnTilesSlidesOn(t *testing.T) {
	for name, floor := range floors() {
		for seed := range 10 * *breadth {
			r, d := newRig(t), luckOf(seed)
			r.spawn(physics.Static(vec(0, 0)), floor...)
			shape := []physics.Shape{box(0.5, 0.5), circle(0.25)}[seed%2]
			e := r.fire(complex(d.Float64(), d.within(0.28, 0.4)), complex(100, d.within(-20, -1)), 0, 0, false, made(shape, 0, 0))
			r.run(30)
			assert.InEpsilon(t, 100, r.body(e).Velocity.X.Float64(), 0.01, "%s, seed %d", name, seed)
			assert.Greater(t, real(r.place(e)), 48.0, "%s, seed %d", name, seed)
		}
	}
}

func TestAFastBallKeepsItsPaceRoundALoop(t *testing.T) {
	const radius, links = 10, 200
	var corners []complex128
	for i := range links {
		corners = append(corners, cmplx.Rect(radius, 2*math.Pi*(float64(i)+0.5)/links))
	}
	for _, speed := range []float64{30, 100} {
		r := newRig(t).gravity(0, 0)
		r.spawn(physics.Static(vec(0, 0)), pen(2, corners...)...)
		e := r.fire(-1i*(radius-0.1012), complex(speed, 0), 0, 0, false, made(circle(0.1), 0, 0))
		var gone, due float64
		for range 60 {
			from := r.place(e)
			r.run(1)
			gone, due = gone+norm(r.place(e)-from), due+r.body(e).Velocity.Len().Float64()/60
		}
		assert.InEpsilon(t, due, gone, 0.02)
		// Each bend takes the cosine of its angle from the speed, as it does from a slow ball's.
		const bend = 2 * math.Pi / links
		assert.InEpsilon(t, speed*math.Pow(math.Cos(bend), gone/radius/bend), r.body(e).Velocity.Len().Float64(), 0.03)
	}
}

func TestAFastBodyPassesOnlyWhatItShould(t *testing.T) {
	slab, ledge, ghost := box(20, 0.1), box(20, 0.1), box(20, 0.1)
	ledge.OneWay, ghost.Ignores = true, 1
	chain := physics.Chain(vec(-10, 0), vec(0, 0), vec(10, 0))
	for _, c := range []struct {
		name         string
		shapes       []physics.Shape
		heading      float64
		veto, passes bool
	}{
		{"onto a one-way shape", []physics.Shape{ledge}, -1, false, false},
		{"up through a one-way shape", []physics.Shape{ledge}, 1, false, true},
		{"onto a chain", chain, -1, false, false},
		{"up through a chain", chain, 1, false, true},
		{"another layer", []physics.Shape{ghost}, 1, false, true},
		{"vetoed", []physics.Shape{slab}, 1, true, true},
		{"allowed", []physics.Shape{slab}, 1, false, false},
	} {
		for seed := range 8 * *breadth {
			r, d := newRig(t).gravity(0, 0), luckOf(seed)
			r.allow = func(sim.View, physics.Contact) bool { return !c.veto }
			r.spawn(physics.Static(vec(0, 0)), c.shapes...)
			shape, _ := d.missile(seed % 3)
			from := complex(d.within(-0.5, 0.5), -c.heading*d.within(1, 5))
			e := r.fire(from, complex(0, 200*c.heading), d.angle(), 0, false, shape)
			if r.run(6); c.passes {
				require.InDelta(t, imag(from)+20*c.heading, imag(r.place(e)), 1e-3, "%s, seed %d", c.name, seed)
			} else {
				require.Negative(t, imag(r.place(e))*c.heading, "%s, seed %d", c.name, seed)
			}
		}
	}
}
