package state

import (
	"slices"
	"sort"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
)

var (
	player    *position
	lastFrame *sim.Frame
	lastView  sim.View
	block     []int32
	later     func()
)

func keep(f *sim.Frame, e sim.Entity) {
	player = positions.Mut(f, e) // want kept
	lastFrame = f                // want kept
	lastView = f                 // want kept
	block = work.Make(f, 4)      // want kept
	later = func() { f.Spawn() } // want kept
	g := theGrid.Get(f)
	for _, p := range positions.Edit(f) {
		g.rows = append(g.rows, p) // want kept
	}
}

func remembering() sim.System {
	var previous *position
	return func(f *sim.Frame) {
		for _, row := range moving.All(f) {
			if previous == nil {
				previous = row.A // want kept
			}
		}
	}
}

func (p *position) reset() {
	p.X = 0
	p.Seen.Clear()
}

func writeThroughRead(f *sim.Frame) {
	for _, row := range moving.All(f) {
		row.B.X++
		row.A.X += row.B.X        // want read-only
		row.A.Seen.Append(1)      // want read-only
		row.A.Seen.Items()[0] = 1 // want read-only
		row.A.reset()             // want read-only
	}
	for run := range moving.Runs(f) {
		run.B[0].X++
		run.A[0].X++ // want read-only
	}
	for _, body := range bodies.All(f) {
		body.ApplyImpulse(origin, origin) // want read-only
	}
	var collected []*velocity
	for _, v := range sim.Join1(velocities.Read()).All(f) {
		collected = append(collected, v)
	}
	collected[0].X = 0 // want read-only
}

func writeAssets(f *sim.Frame) {
	theLevel.Get(f).Name = "" // want read-only
	shallow := *theLevel.Get(f)
	shallow.Name = "only the copy's"
	shallow.Tiles[0] = 1                                                  // want read-only
	slices.Sort(shallow.Tiles)                                            // want read-only
	sort.SliceStable(shallow.Tiles, func(i, j int) bool { return i < j }) // want read-only
	copy(shallow.Tiles, "ab")                                             // want read-only
	_ = append(shallow.Tiles[:0], 1)                                      // want read-only
	clips.Clips(f)[0].Name = ""                                           // want read-only
}

func Draw(w *sim.World) {
	view.NewLayer(w, positions.Read(), view.Options[position]{Angle: func(p *position) fixed.Num {
		p.X++ // want read-only
		return fixed.One()
	}})
	for _, row := range moving.All(w) {
		row.A.X++ // want read-only
	}
	theLevel.Get(w).Tiles[0] = 0    // want read-only
	theGrid.Get(w).visits++         // want read-only
	delete(theGrid.Get(w).cells, 0) // want read-only
}
