package arena

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/fixed"
)

// A Stage is where a match is fought. To play on your own, put TheStage.Value of
// it in the Assets of the sim.Config.
type Stage struct {
	Name      string
	Bounds    fixed.Box // a fighter whose centre leaves them is knocked out
	Platforms []Platform
	Spawns    []fixed.Vec // where fighters enter, each above a platform
}

// A Platform is something to stand on.
type Platform struct {
	Box   fixed.Box
	Solid bool // otherwise it is one-way, and only its top stops a fighter
}

// islands returns the built-in stage.
//
//	            ------
//	      ------      ------
//	-----                    -----
//	     ####################
func islands() Stage {
	ledge := func(left, right, top string) Platform {
		box := fixed.Box{Min: vec(left, top), Max: vec(right, top)}
		box.Min.Y = box.Min.Y.Sub(fixed.Must("0.25"))
		return Platform{Box: box}
	}
	return Stage{
		Name:   "Islands",
		Bounds: fixed.Box{Min: fixed.V(-20, -8), Max: fixed.V(20, 18)},
		Platforms: []Platform{
			{Box: fixed.Box{Min: fixed.V(-8, -2), Max: fixed.V(8, 0)}, Solid: true},
			ledge("-14", "-10.5", "1.25"), ledge("10.5", "14", "1.25"),
			ledge("-6.5", "-2.5", "2.75"), ledge("2.5", "6.5", "2.75"),
			ledge("-2", "2", "5.5"),
		},
		Spawns: []fixed.Vec{
			fixed.V(-5, 1), fixed.V(5, 1), fixed.V(-12, 3), fixed.V(12, 3),
			fixed.V(-4, 4), fixed.V(4, 4), fixed.V(0, 7), fixed.V(0, 1),
		},
	}
}

// The limits of a stage keep a step short, and its arithmetic far from overflow.
const maxPlatforms, maxExtent = 256, 10_000

// check says what makes the stage unusable.
func (s *Stage) check() error {
	switch {
	case !hasArea(s.Bounds) || !fixed.BoxAround(fixed.Vec{}, fixed.V(maxExtent, maxExtent)).ContainsBox(s.Bounds):
		return fmt.Errorf("its bounds must have an area, and lie within %d m of the origin", maxExtent)
	case len(s.Platforms) == 0 || len(s.Platforms) > maxPlatforms:
		return fmt.Errorf("it has %d platforms, and needs 1 to %d", len(s.Platforms), maxPlatforms)
	case len(s.Spawns) == 0:
		return errors.New("it has no spawn point")
	}
	for i, p := range s.Platforms {
		if !hasArea(p.Box) || !s.Bounds.ContainsBox(p.Box) {
			return fmt.Errorf("platform %d must have an area, and lie within the bounds", i)
		}
	}
	for i, at := range s.Spawns {
		switch {
		case !s.Bounds.Contains(at):
			return fmt.Errorf("spawn point %d at %v is out of bounds", i, at)
		case s.blocks(fixed.BoxAround(at, bodyHalf)):
			return fmt.Errorf("spawn point %d at %v puts a fighter inside a solid platform", i, at)
		case !s.hasFloorUnder(at):
			return fmt.Errorf("spawn point %d at %v has no platform under it", i, at)
		}
	}
	return nil
}

// blocks reports whether some of the box is inside a solid platform.
func (s *Stage) blocks(box fixed.Box) bool {
	return slices.ContainsFunc(s.Platforms, func(p Platform) bool {
		return p.Solid && shareX(box, p.Box) && shareY(box, p.Box)
	})
}

// hasFloorUnder reports whether a body that drops straight from a point lands.
func (s *Stage) hasFloorUnder(at fixed.Vec) bool {
	box := fixed.BoxAround(at, bodyHalf)
	return slices.ContainsFunc(s.Platforms, func(p Platform) bool {
		return shareX(box, p.Box) && p.Box.Max.Y.LessEq(box.Min.Y)
	})
}

func hasArea(b fixed.Box) bool { return b.Min.X.Less(b.Max.X) && b.Min.Y.Less(b.Max.Y) }

// shareX and shareY do not count touching, as Box.Overlaps would: a floor must
// not stop a fighter that walks along it.
func shareX(a, b fixed.Box) bool { return a.Min.X.Less(b.Max.X) && b.Min.X.Less(a.Max.X) }
func shareY(a, b fixed.Box) bool { return a.Min.Y.Less(b.Max.Y) && b.Min.Y.Less(a.Max.Y) }
