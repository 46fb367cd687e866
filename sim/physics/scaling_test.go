package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// forgetful returns a rig that keeps no events, and in which nothing sleeps.
func forgetful(b *testing.B) *rig {
	r := newRigWith(b, 60, physics.Options{NoSleep: true})
	r.before = func(*sim.Frame) { r.began, r.ended = r.began[:0], r.ended[:0] }
	return r
}

// heap fills a pit, as deep whatever the count, with discs and boxes.
func heap(b *testing.B, count int, hugeBody bool) *rig {
	const rows = 10
	r, width := forgetful(b), 0.125*float64(count)/rows
	r.do(func(f *sim.Frame) {
		physics.Must(r.Spawn(f, physics.Static(vec(0, 0)), physics.Chain(vec(-width/2, 9), vec(-width/2, 0), vec(width/2, 0), vec(width/2, 9))...))
		floor := 0.0
		if hugeBody {
			floor = 0.5
			physics.Must(r.Spawn(f, physics.Dynamic(vec(0, floor/2)), box(width-0.02, floor)))
		}
		for i := range count {
			column, row := float64(i/rows), float64(i%rows)
			at := vec(0.125*column+0.055+0.015*float64(i%2)-width/2, floor+0.06+0.12*row)
			physics.Must(r.Spawn(f, physics.Dynamic(at), []physics.Shape{circle(0.05), circle(0.05), box(0.1, 0.1)}[i%3]))
		}
	})
	return r
}

// hail fills a hall, as high whatever the count, with discs that bounce for ever.
func hail(b *testing.B, count int) *rig {
	const rows, pitch = 10, 2.5
	r, random := forgetful(b), fixed.NewRand(1, 1)
	width, height := pitch*float64(count)/rows, pitch*rows
	speed := func() float64 { return 10*random.Unit().Float64() - 5 }
	r.do(func(f *sim.Frame) {
		for x := 0.0; x < width; x += 500 {
			for _, y := range []float64{-1, height + 1} {
				length := math.Min(width-x, 500)
				physics.Must(r.Spawn(f, physics.Static(vec(x+length/2, y)), made(box(length, 2), 0, 1)))
			}
		}
		for _, x := range []float64{-1, width + 1} {
			physics.Must(r.Spawn(f, physics.Static(vec(x, height/2)), made(box(2, height+4), 0, 1)))
		}
		for i := range count {
			physics.Must(r.Spawn(f, thrown(1+pitch*float64(i/rows), 1+pitch*float64(i%rows), speed(), speed()), made(circle(0.5), 0, 1)))
		}
	})
	return r
}

// BenchmarkScaling compares the time of a step with that of a tenth of the bodies.
func BenchmarkScaling(b *testing.B) {
	for _, scene := range []struct {
		name  string
		build func(*testing.B, int) *rig
	}{
		{"heap", func(b *testing.B, count int) *rig { return heap(b, count, false) }},
		{"heap_on_a_huge_body", func(b *testing.B, count int) *rig { return heap(b, count, true) }},
		{"hail", hail},
	} {
		for _, count := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(scene.name, "/", count), func(b *testing.B) {
				var few, many fastest
				for range runs {
					few.add(timeSteps(scene.build(b, count/10).world, frames/2))
					many.add(timeSteps(scene.build(b, count).world, frames/2))
				}
				b.ReportMetric(many.mean(0), "ns/op")
				report(b, "times-a-tenth", many.mean(0)/few.mean(0), 13)
			})
		}
	}
}

// BenchmarkAsleep times a step and the worst frame of 10,000 bodies that sleep, and one that does not.
func BenchmarkAsleep(b *testing.B) {
	r := newRig(b)
	r.do(func(f *sim.Frame) {
		physics.Must(r.Spawn(f, physics.Static(vec(0, -1)), box(1900, 2)))
		for i := range 10_000 {
			physics.Must(r.Spawn(f, physics.Dynamic(vec(1.5*float64(i/10)-750, 0.5+float64(i%10))), box(1, 1)))
		}
		physics.Must(r.Spawn(f, physics.Dynamic(vec(-900, 30)), made(circle(0.5), 0, 1)))
	})
	r.run(200)
	var steps, worst fastest
	for range runs {
		steps.add(timeSteps(r.world, 100))
		worst.add(timeWorstFrames(b, r.world))
	}
	b.ReportMetric(steps.mean(0), "ns/op")
	b.ReportMetric(worst.mean(0), "worst-frame-ns")
}
