package geom

// MaxCorners is the most corners that a hull has. It is a power of two.
const MaxCorners = 8

// A Corner is a point of a hull, and the outward normal of the edge that leads
// anticlockwise from it.
type Corner struct{ At, Normal Vec }

// A Hull is all that lies within Radius of a convex core. A core of one corner
// makes a circle, and one of two a capsule or a segment.
type Hull struct {
	Count int32
	// Link makes a segment part of a chain. Only its first edge is solid, and
	// Corners[2] and [3] hold the normals of the links beyond corners 0 and 1.
	Link    bool
	even    bool // it is a segment or a parallelogram, whose edges come in opposite pairs
	Radius  int64
	Corners [MaxCorners]Corner
}

// Shape makes h the hull of distinct points in anticlockwise order.
func (h *Hull) Shape(points []Vec, radius int64) {
	*h = Hull{Count: int32(len(points)), Radius: radius}
	for i, p := range points {
		h.Corners[i] = Corner{p, outward(p, points[(i+1)%len(points)])}
	}
	// A box that has been turned is a parallelogram but for rounding.
	h.even = len(points) == 2 || len(points) == 4 && points[0].Add(points[2]).Sub(points[1]).Sub(points[3]).Span() <= roundingError
}

// Chain makes h the link from a to b, solid on its left, of a chain that comes
// from before and goes on to after. At the chain's ends those equal a or b.
func (h *Hull) Chain(before, a, b, after Vec, radius int64) {
	h.Shape([]Vec{b, a}, radius)
	h.Link = true
	along := h.Corners[0].Normal.Perp()
	h.Corners[2], h.Corners[3] = Corner{b, along.Neg()}, Corner{a, along}
	if after != b {
		h.Corners[2].Normal = outward(after, b)
	}
	if before != a {
		h.Corners[3].Normal = outward(a, before)
	}
}

func outward(from, to Vec) Vec {
	along, _ := to.Sub(from).Unit()
	if along.X == 0 || along.Y == 0 { // a game may compare the normal of level ground with (0, 1)
		along = Vec{min(max(along.X, -1), 1) * One, min(max(along.Y, -1), 1) * One}
	}
	return along.Perp().Neg()
}

// Place makes h a copy of local that is turned, and then moved to origin.
func (h *Hull) Place(local *Hull, origin, rotation Vec) {
	h.Count, h.Link, h.even, h.Radius = local.Count, local.Link, local.even, local.Radius
	from, to := &local.Corners, &h.Corners
	to[0].At = origin.Add(from[0].At.Turned(rotation))
	if h.Count == 1 {
		return
	}
	to[0].Normal, to[1].At = from[0].Normal.Turned(rotation), origin.Add(from[1].At.Turned(rotation))
	switch {
	case h.Count == 2:
		if to[1].Normal = to[0].Normal.Neg(); h.Link {
			to[2].Normal, to[3].Normal = from[2].Normal.Turned(rotation), from[3].Normal.Turned(rotation)
		}
	case h.even:
		to[1].Normal, to[2].At = from[1].Normal.Turned(rotation), origin.Add(from[2].At.Turned(rotation))
		to[2].Normal, to[3].Normal, to[3].At = to[0].Normal.Neg(), to[1].Normal.Neg(), to[0].At.Add(to[2].At).Sub(to[1].At)
	default:
		to[1].Normal = from[1].Normal.Turned(rotation)
		for i := 2; i < len(h.Core()); i++ {
			to[i].At, to[i].Normal = origin.Add(from[i].At.Turned(rotation)), from[i].Normal.Turned(rotation)
		}
	}
}

// Round reports whether h is a circle about the origin, which no rotation changes.
func (h *Hull) Round() bool { return h.Count == 1 && h.Corners[0].At == Vec{} }

// Core returns the corners in use.
func (h *Hull) Core() []Corner { return h.Corners[:h.Count] }

// edge returns the corner at which edge i begins, and the point at which it ends.
func (h *Hull) edge(i int) (*Corner, Vec) {
	next := i + 1
	if next == int(h.Count) {
		next = 0
	}
	return &h.Corners[i&(MaxCorners-1)], h.Corners[next&(MaxCorners-1)].At
}

// Bounds returns the corners of the smallest upright box around h.
func (h *Hull) Bounds() (low, high Vec) {
	low, high = h.Corners[0].At, h.Corners[0].At
	for i := int32(1); i < h.Count; i++ {
		at := h.Corners[i&(MaxCorners-1)].At
		low, high = Vec{min(low.X, at.X), min(low.Y, at.Y)}, Vec{max(high.X, at.X), max(high.Y, at.Y)}
	}
	return low.Sub(Vec{h.Radius, h.Radius}), high.Add(Vec{h.Radius, h.Radius})
}

// Middle returns the mean of the corners.
func (h *Hull) Middle() Vec {
	var sum Vec
	first := h.Corners[0].At
	for _, c := range h.Core() {
		sum = sum.Add(c.At.Sub(first))
	}
	return first.Add(Vec{sum.X / int64(h.Count), sum.Y / int64(h.Count)})
}

// Reach returns the distance from a point to the farthest corner of the core.
func (h *Hull) Reach(from Vec) int64 {
	var reach int64
	for _, c := range h.Core() {
		_, length := c.At.Sub(from).Unit()
		reach = max(reach, length)
	}
	return reach
}

// Thickness returns the width of the narrowest slot that h fits through.
func (h *Hull) Thickness() int64 {
	if h.Count < 3 {
		return 2 * h.Radius
	}
	thickness := int64(1) << 62
	for _, c := range h.Core() {
		low, _ := h.extent(c.At, c.Normal)
		thickness = min(thickness, -low)
	}
	return thickness + 2*h.Radius
}
