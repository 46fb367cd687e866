//go:build !wasm

package physics_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// A chipmunk is the path of a program that plays scenes in Chipmunk2D.
type chipmunk string

func buildChipmunk(t testing.TB) chipmunk {
	program := filepath.Join(t.TempDir(), "chipmunk")
	out, err := exec.Command("cc", "-O2", "-DNDEBUG", "-o", program, "testdata/chipmunk.c", "-lchipmunk", "-lm").CombinedOutput()
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("this needs a C compiler and Chipmunk2D (on Debian, gcc and libchipmunk-dev): %v", err)
	}
	require.NoError(t, err, string(out))
	return chipmunk(program)
}

// play copies a world whose bodies have one shape each, and returns the time of each step and
// how the dynamic bodies end.
func (c chipmunk) play(t testing.TB, space *physics.Space, world *sim.World, steps int) (times []time.Duration, ends []motion) {
	var scene strings.Builder
	fmt.Fprintln(&scene, steps)
	for e, b := range space.Bodies(world) {
		m, shape := motionOf(b), first(space.Shape(world, e))
		fmt.Fprintln(&scene, int(b.Kind()/physics.DynamicKind), m.x, m.y, m.angle, m.vx, m.vy, m.spin,
			shape.Density, shape.Friction, shape.Restitution, shape.Radius(), len(shape.Points()))
		for _, p := range shape.Points() {
			fmt.Fprintln(&scene, p.X, p.Y)
		}
	}
	cmd := exec.Command(string(c))
	cmd.Stdin = strings.NewReader(scene.String())
	out, err := cmd.Output()
	require.NoError(t, err)

	for line := range strings.Lines(string(out)) {
		var took time.Duration
		var m motion
		if _, err := fmt.Sscanf(line, "step %d", &took); err == nil {
			times = append(times, took)
		} else if _, err := fmt.Sscanf(line, "body %f %f %f %f %f %f", &m.x, &m.y, &m.angle, &m.vx, &m.vy, &m.spin); err == nil {
			ends = append(ends, m)
		}
	}
	require.Len(t, times, steps)
	return times, ends
}

// These scenes have no closed form, and are calm enough to have one outcome.
func TestChipmunkAgrees(t *testing.T) {
	other := buildChipmunk(t)
	spinning := thrown(0, 0.5, 4, 0)
	spinning.Spin = num(30)
	for name, build := range map[string]func(r *rig){
		"a disc with backspin comes back": func(r *rig) { r.spawn(spinning, circle(0.5)) },
		"a ladder slips down a wall": func(r *rig) {
			r.spawn(physics.Static(vec(-1, 5)), made(box(2, 10), 0.1, 0))
			r.spawn(physics.Dynamic(vec(1.49, 1.49)).Turned(num(-math.Pi/4)), made(box(4, 0.2), 0.1, 0))
		},
		"a post topples": func(r *rig) { r.spawn(physics.Dynamic(vec(0, 1.52)).Turned(num(0.3)), box(0.4, 3)) },
		"a box slides off a ramp": func(r *rig) {
			r.spawn(physics.Static(vec(0, 0)), made(physics.Polygon(vec(-10, 0), vec(0, 0), vec(-10, 4)), 0.1, 0))
			r.spawn(physics.Dynamic(vec(-7, 3.08)).Turned(num(-math.Atan(0.4))), made(box(1, 0.5), 0.1, 0))
		},
		"a box shoves two more": func(r *rig) {
			for i, speed := range []float64{9, 0, 0} {
				r.spawn(thrown(2*float64(i), 0.25, speed, 0), made(box(1.5, 0.5), 0.1, 0))
			}
		},
	} {
		r := newRigWith(t, 60, physics.Options{NoSleep: true})
		r.ground()
		build(r)
		_, theirs := other.play(t, r.Space, r.world, 240)
		r.run(240)
		for i, ours := range motions(r.Space, r.world) {
			// Chipmunk moves before it accelerates, so it runs about a step late.
			assert.InDelta(t, theirs[i].x, ours.x, 0.15, name)
			assert.InDelta(t, theirs[i].y, ours.y, 0.02, name)
			assert.InDelta(t, theirs[i].vx, ours.vx, 0.05, name)
			assert.InDelta(t, theirs[i].spin, ours.spin, 0.05, name)
		}
	}
}

// BenchmarkTargets times the workloads beside Chipmunk2D, in turns, and fails on a figure that
// misses its target in docs/benchmarks.md. It needs a quiet machine.
func BenchmarkTargets(b *testing.B) {
	other := buildChipmunk(b)
	for _, w := range workloads {
		b.Run(w.game.Name(), func(b *testing.B) {
			var ours, theirs, worst fastest
			for range runs {
				world := newWorld(b, w.game)
				times, _ := other.play(b, physics.Of(w.game), world, frames)
				theirs.add(times)
				ours.add(timeSteps(world, frames))
				worst.add(timeWorstFrames(b, world))
			}
			step, peer := ours.mean(frames/2), theirs.mean(frames/2)
			b.ReportMetric(step, "ns/op")
			b.ReportMetric(peer, "chipmunk-ns")
			b.ReportMetric(ours.mean(0)/theirs.mean(0), "all-600/chipmunk")
			report(b, "step/chipmunk", step/peer, w.share)
			report(b, "worst-frame/chipmunk", worst.mean(0)/peer, 5.9)
		})
	}
}

// BenchmarkHail times 1,000 discs that never rest, so that the work is in finding neighbours.
func BenchmarkHail(b *testing.B) {
	other := buildChipmunk(b)
	var ours, theirs fastest
	for range runs {
		r := hail(b, 1000)
		times, _ := other.play(b, r.Space, r.world, frames/2)
		theirs.add(times)
		ours.add(timeSteps(r.world, frames/2))
	}
	b.ReportMetric(ours.mean(0), "ns/op")
	b.ReportMetric(ours.mean(0)/theirs.mean(0), "step/chipmunk")
}
