package physics

import (
	"slices"

	"github.com/retick/retick/sim/physics/internal/geom"
)

// watchKinematics notes what fast kinematic bodies may have passed through, and returns the
// farthest that a point of any has gone.
func (st *step) watchKinematics() (fastest int64) {
	for _, r := range st.driven {
		turn := st.swivel(r)
		swept := r.travel.Span() + r.swing(turn)
		// Within the margin, a contact comes in time.
		if fastest = max(fastest, swept); swept > geom.Margin && r.outruns(swept) {
			st.passages = append(st.passages, passage{r, r.lastPath(turn)})
			st.findStruck(r, swept)
		}
	}
	slices.Sort(st.struck)
	st.struck = slices.Compact(st.struck)
	return fastest
}

// findStruck notes the slow and sleeping bodies that a kinematic one may have swept over.
func (st *step) findStruck(wall *record, swept int64) {
	for c := wall.first; c != nil; c = c.next {
		if c.shape.Sensor {
			continue
		}
		st.candidates = st.sc.near(st.candidates[:0], c.box.Grown(swept))
		for _, id := range st.candidates {
			other := st.sc.shapes.at[id]
			if r := other.body; r.kind == DynamicKind && swept+r.travel.Span() > other.inner && !st.inFlight(r) {
				st.struck = append(st.struck, int32(r.entity.Index()))
			}
		}
	}
}

func (st *step) inFlight(r *record) bool {
	_, found := slices.BinarySearchFunc(st.flights, r.mover, func(f flight, mover int32) int { return int(f.mover - mover) })
	return found && r.awake
}
