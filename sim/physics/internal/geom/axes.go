package geom

// project returns the least and the greatest product of a direction with the way from a point
// to a corner.
func (h *Hull) project(from, direction Vec) (low, high int64) {
	c := &h.Corners
	first := c[0].At.Sub(from).Dot(direction)
	if h.Count == 4 && h.even {
		return spread(first, c[1].At.Sub(c[0].At).Dot(direction), c[3].At.Sub(c[0].At).Dot(direction))
	}
	low, high = first, first
	for i := int32(1); i < h.Count; i++ {
		reach := c[i&(MaxCorners-1)].At.Sub(from).Dot(direction)
		low, high = min(low, reach), max(high, reach)
	}
	return low, high
}

// extent returns how far the core reaches from a point, against and along a direction.
func (h *Hull) extent(from, direction Vec) (low, high int64) {
	low, high = h.project(from, direction)
	return Round(low), Round(high)
}

// farthestFace returns the edge of h that the core of other lies farthest outside,
// and how far. That is negative only if the cores overlap.
func (h *Hull) farthestFace(other *Hull) (edge int, gap int64) {
	if h.even && other.even && h.Count == 4 && other.Count == 4 {
		return h.farthestOfBoxes(other)
	}
	if h.even {
		edge, gap = h.farthestOfPair(0, other)
		if h.Count == 4 {
			next, nextGap := h.farthestOfPair(1, other)
			edge, gap = farther(edge, gap, next, nextGap)
		}
		return edge, Round(gap)
	}
	gap = -1 << 62
	for i := range h.Core() {
		if low, _ := other.project(h.Corners[i].At, h.Corners[i].Normal); low > gap {
			edge, gap = i, low
		}
	}
	return edge, Round(gap)
}

// farthestOfPair is farthestFace, unrounded, for an edge and the one opposite.
func (h *Hull) farthestOfPair(i int, other *Hull) (edge int, gap int64) {
	opposite := i + int(h.Count>>1)
	front, back := &h.Corners[i&(MaxCorners-1)], &h.Corners[opposite&(MaxCorners-1)]
	low, high := other.project(front.At, front.Normal)
	return farther(i, low, opposite, back.At.Sub(front.At).Dot(front.Normal)-high)
}

// farthestOfBoxes is farthestFace spelled out for two parallelograms, the commonest case.
func (h *Hull) farthestOfBoxes(other *Hull) (edge int, gap int64) {
	c, d := &h.Corners, &other.Corners
	offset, diagonal := d[0].At.Sub(c[0].At), c[2].At.Sub(c[0].At)
	one, two := d[1].At.Sub(d[0].At), d[3].At.Sub(d[0].At)

	low, high := spread(offset.Dot(c[0].Normal), one.Dot(c[0].Normal), two.Dot(c[0].Normal))
	edge, gap = farther(0, low, 2, diagonal.Dot(c[0].Normal)-high)
	// The second edge is measured from corner 2, and the fourth from corner 0.
	depth := diagonal.Dot(c[1].Normal)
	low, high = spread(offset.Dot(c[1].Normal), one.Dot(c[1].Normal), two.Dot(c[1].Normal))
	edge, gap = farther(edge, gap, 1, low-depth)
	edge, gap = farther(edge, gap, 3, -high)
	return edge, Round(gap)
}

// spread returns the least and the greatest sum of first with either, both or neither of two more.
func spread(first, one, two int64) (low, high int64) {
	back := one&(one>>63) + two&(two>>63)
	return first + back, first + one + two - back
}

func farther(edge int, gap int64, other int, otherGap int64) (int, int64) {
	if otherGap > gap {
		return other, otherGap
	}
	return edge, gap
}

// facing returns the edge of h that best faces against a direction.
func (h *Hull) facing(direction Vec) (edge int) {
	c := &h.Corners
	least := c[0].Normal.Dot(direction)
	if h.even {
		if h.Count == 4 {
			if next := c[1].Normal.Dot(direction); Abs(next) > Abs(least) {
				edge, least = 1, next
			}
		}
		return edge + int(h.Count>>1)&int(-least>>63)
	}
	for i := 1; i < len(h.Core()); i++ {
		if d := c[i].Normal.Dot(direction); d < least {
			edge, least = i, d
		}
	}
	return edge
}
