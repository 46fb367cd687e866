package physics

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// An impact is where a body on a path has to stop.
type impact struct {
	shape, obstacle *collider // nil if it need not
	t               int64     // the fraction of the path
	normal          geom.Vec  // out of the obstacle
	depth           int64

	// Where the body ends if the obstacle takes it along from there.
	center geom.Vec
	turned fixed.Num

	grounded bool // it set out along the surface of some obstacle
}

const (
	// A body stops this deep in what it hits, which is enough to begin a contact.
	stopDepth = geom.Slop / 512
	// It is not stopped by what it would go no deeper into than this, such as the next tile of
	// a floor. Any deeper, and a contact would catch on that tile's side.
	brushDepth = 3 * geom.Slop / 4
)

// firstImpact finds the first of the candidates that a body hits, of those that block it.
func (st *step) firstImpact(r *record, path geom.Path, blocks func(*record) bool) (first impact) {
	var brush impact
	grounded := false
	for _, id := range st.candidates {
		obstacle := st.sc.shapes.at[id]
		if obstacle.shape.Sensor || !blocks(obstacle.body) {
			continue
		}
		for c := r.first; c != nil; c = c.next {
			if c.shape.Sensor || !st.aim(c, obstacle, path) {
				continue
			}
			s := &st.sweep
			grounded = grounded || s.Near.Gap < geom.Slop && 8*geom.Abs(s.Closing()) < s.By.Span()
			touch, hit := st.impactOn(c, obstacle)
			if hit.before(&first) {
				first = hit
			}
			if touch.before(&brush) {
				brush = touch
			}
		}
	}
	// To land on the very end of one tile is not to hit the corner of the next.
	if first.obstacle != nil && !grounded && brush.before(&first) {
		return brush
	}
	first.grounded = grounded
	return first
}

// before breaks a tie by the shape, since those of a body are in no order.
func (i *impact) before(j *impact) bool {
	return i.obstacle != nil && (j.obstacle == nil || i.t < j.t || i.t == j.t && i.shape.id() < j.shape.id())
}

// aim starts the sweep of a shape toward another, as seen from that, and reports whether they
// can meet.
func (st *step) aim(c, obstacle *collider, path geom.Path) bool {
	if !c.meets(obstacle) || st.keptApart(c.body, obstacle.body) {
		return false
	}
	s, other := &st.sweep, obstacle.body
	s.Path, s.Local, s.Obstacle, s.Hub, s.Swivel = path, &c.local, &obstacle.world, other.Center, st.swivel(other)
	s.From, s.By = s.From.Add(other.travel), s.By.Sub(other.travel)
	s.Start()
	return true
}

// impactOn runs a sweep that has been aimed. It returns where the shape first touches, and where it
// must stop, if it goes on to sink in.
func (st *step) impactOn(c, obstacle *collider) (touch, hit impact) {
	s := &st.sweep
	gap := s.Near.Gap
	if gap < -2*geom.Slop && (c.shape.OneWay || obstacle.shape.OneWay) || !s.Until(0) {
		return touch, hit
	}
	depth := max(min(brushDepth, c.inner/2), geom.Slop/4-gap)
	if gap < geom.Margin && s.Closing() < min(c.inner/2, geom.Margin) {
		// The solver has this contact in hand. To stop for every corner that dips would stall a tumble.
		depth = max(depth, c.inner/2)
	} else if gap > 0 && s.Until(-stopDepth) {
		touch = st.blocked(c, obstacle)
	}
	// The end of a link is not solid, but the link may be further on.
	for ; s.Until(-depth); depth *= 2 {
		if hit = st.blocked(c, obstacle); hit.obstacle != nil || !obstacle.world.Link || depth > c.inner {
			break
		}
	}
	if hit.obstacle != nil && touch.obstacle != nil {
		return touch, touch
	}
	if core := st.coreImpact(c, obstacle); core.before(&hit) {
		return touch, core
	}
	return touch, hit
}

// blocked returns the impact where the sweep now is, if a contact would stop the shape there.
func (st *step) blocked(c, obstacle *collider) impact {
	s, m := &st.sweep, &st.manifold
	if obstacle.world.Link || c.world.Link {
		// Only a manifold knows that a chain has no ends to catch on.
		if !m.Collide(&obstacle.world, &s.Placed) || m.Normal != s.Near.Normal && -s.By.Along(m.Normal) < geom.Slop/8 {
			return impact{}
		}
	} else {
		m.Between(&obstacle.world, &s.Placed)
	}
	return st.admitted(c, obstacle)
}

// admitted returns the impact of the sweep and the manifold, unless the shapes may pass there.
func (st *step) admitted(c, obstacle *collider) impact {
	s, m := &st.sweep, &st.manifold
	if !obstacle.faces(m.Normal) || !c.faces(m.Normal.Neg()) || st.allow != nil && !st.allow(st.f, st.describeSweep(c, obstacle)) {
		return impact{}
	}
	return impact{shape: c, obstacle: obstacle, t: s.T, normal: m.Normal, depth: -s.Near.Gap, center: s.Center, turned: s.Turned()}
}

// coreImpact sweeps the middle of a shape again, by itself. Whatever else sinks in, that must stay
// out: it tells the next contact which way to push.
func (st *step) coreImpact(c, obstacle *collider) impact {
	const least = geom.Slop / 256
	s := &st.sweep
	st.core = geom.Speck(c.local.Middle())
	s.Local = &st.core
	s.Start()
	if s.Near.Gap <= 0 || !s.Until(max(min(c.inner/4, s.Near.Gap/2), least)) ||
		s.T == 0 && s.Closing() <= 0 || !obstacle.world.Shows(s.Near.Normal) {
		return impact{}
	}
	st.manifold.Between(&obstacle.world, &s.Placed)
	return st.admitted(c, obstacle)
}

// describeSweep takes the step's manifold for one from the obstacle to the shape.
func (st *step) describeSweep(c, obstacle *collider) Contact {
	a, b := st.solver.Motion(&obstacle.body.Body), st.solver.Motion(&c.body.Body)
	found := describe(obstacle, c, &st.manifold, geom.Vec{X: int64(a.X) - int64(b.X), Y: int64(a.Y) - int64(b.Y)}.Along(st.manifold.Normal))
	if c.id() < obstacle.id() {
		return found.Swapped()
	}
	return found
}
