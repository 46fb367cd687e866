package physics

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/sim/physics/internal/geom"
)

// outline checks a shape, and makes h its hull in its body's frame.
func (s *Shape) outline(h *geom.Hull) error {
	if err := cmp.Or(s.checkMaterial(), s.checkSize()); err != nil {
		return err
	}
	var room [MaxPoints]geom.Vec
	points, radius := room[:s.count], geom.Length(s.radius)
	for i := range points {
		points[i] = geom.Point(s.points[i])
	}
	if s.link {
		h.Chain(points[0], points[1], points[2], points[3], radius)
		return checkEdge(points[1], points[2], "the link's ends")
	}

	if err := checkEdges(points); err != nil {
		return err
	}
	if winding(points) < 0 {
		slices.Reverse(points)
	}
	h.Shape(points, radius)
	if err := checkConvex(h); err != nil {
		return err
	}
	if thickness := h.Thickness(); h.Count != 2 && thickness < minThickness-2 {
		return fmt.Errorf("it is %v m thick, and must be at least 0.01", brief(geom.Metres(thickness)))
	}
	return nil
}

func (s *Shape) checkMaterial() error {
	return cmp.Or(
		densities.check("its density", s.Density), frictions.check("its friction", s.Friction),
		restitutions.check("its restitution", s.Restitution), surfaceSpeeds.check("its surface speed", s.SurfaceSpeed),
	)
}

func (s *Shape) checkSize() error {
	switch {
	case s.link && s.count != 4:
		return errors.New("a chain needs at least 2 points")
	case s.count == 0:
		return errors.New("it has no points: make it with Circle, Box, Polygon or the like")
	case s.count > MaxPoints:
		return fmt.Errorf("a polygon has at most %d corners: make it of several", MaxPoints)
	}
	if err := radii.check("its radius", s.radius); err != nil {
		return err
	}
	for _, p := range s.used() {
		if offsets.clampVec(p) != p || p.Len().Add(s.radius).Greater(offsets.most) {
			return fmt.Errorf("at its point %v it reaches more than %d m from its body's origin", p, MaxReach)
		}
	}
	return nil
}

func checkEdges(points []geom.Vec) error {
	for i := 1; i < len(points); i++ {
		for _, earlier := range points[:i] {
			if err := checkEdge(earlier, points[i], "two of its points"); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkEdge(a, b geom.Vec, which string) error {
	if edge := b.Sub(a); edge.Dot(edge) < (minEdge-1)*(minEdge-1) {
		return fmt.Errorf("%s are less than 1 mm apart, at %v", which, briefPoint(a))
	}
	return nil
}

// winding is positive for points that go anticlockwise.
func winding(points []geom.Vec) int64 {
	var sum int64
	for i := 2; i < len(points); i++ {
		sum += points[i-1].Sub(points[0]).Cross(points[i].Sub(points[0])) / MaxPoints
	}
	return sum
}

// checkConvex requires every corner to be inside every edge that it is not an end of.
func checkConvex(h *geom.Hull) error {
	const hair = 8
	corners := h.Core()
	for i, edge := range corners {
		for k := 2; k < len(corners); k++ {
			at := corners[(i+k)%len(corners)].At
			switch height := at.Sub(edge.At).Along(edge.Normal); {
			case height > hair:
				return fmt.Errorf("it is not convex, or its corners are out of order: %v is outside the edge from %v", briefPoint(at), briefPoint(edge.At))
			case height > -hair:
				return fmt.Errorf("three of its corners are in a line, from %v to %v", briefPoint(edge.At), briefPoint(at))
			}
		}
	}
	return nil
}
