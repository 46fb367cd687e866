package war

import (
	"fmt"

	"github.com/retick/retick/fixed"
)

const maxSide = 256 // in tiles

// A Tile is a square metre of the map, by column and row from the bottom left.
type Tile struct{ X, Y int16 }

// TileAt returns the tile that holds a point of the map.
func TileAt(p fixed.Vec) Tile {
	return Tile{int16(p.X.Floor().Int()), int16(p.Y.Floor().Int())}
}

func (t Tile) center() fixed.Vec {
	return fixed.V(int(t.X), int(t.Y)).Add(fixed.Vec{X: fixed.Half(), Y: fixed.Half()})
}

// Terrain is a square map.
type Terrain struct {
	Side  int16
	Rock  []bool // row by row
	Camps []Tile // where each seat starts
}

// Open reports whether a tile is on the map, and free of rock.
func (t *Terrain) Open(at Tile) bool {
	return at.X >= 0 && at.Y >= 0 && at.X < t.Side && at.Y < t.Side && !t.Rock[t.index(at)]
}

func (t *Terrain) index(at Tile) int { return int(at.Y)*int(t.Side) + int(at.X) }

// bounds holds every point that lies in a tile.
func (t *Terrain) bounds() fixed.Box {
	edge := fixed.Int(t.Side).Sub(fixed.Epsilon())
	return fixed.Box{Max: fixed.Vec{X: edge, Y: edge}}
}

func (t *Terrain) check(seats int) error {
	if t.Side < 1 || t.Side > maxSide {
		return fmt.Errorf("the map's side is %d, but must be from 1 to %d", t.Side, maxSide)
	}
	if want := int(t.Side) * int(t.Side); len(t.Rock) != want {
		return fmt.Errorf("the map has %d tiles, but its side needs %d", len(t.Rock), want)
	}
	if len(t.Camps) < seats {
		return fmt.Errorf("the map has %d camps for %d seats", len(t.Camps), seats)
	}
	for i, camp := range t.Camps {
		if !t.Open(camp) {
			return fmt.Errorf("camp %d, at %v, is not on open ground", i, camp)
		}
	}
	return nil
}

// defaultTerrain is nine fields, parted by ridges that have a pass between each two.
func defaultTerrain() Terrain {
	const field, side = 42, 3 * 42
	t := Terrain{Side: side, Rock: make([]bool, side*side), Camps: []Tile{
		{20, 20}, {105, 105}, {105, 20}, {20, 105}, {62, 20}, {62, 105}, {20, 62}, {105, 62},
	}}
	ridge := func(n int16) bool { return n > 1 && n < side-2 && (n+2)%field < 4 }
	pass := func(n int16) bool { return n%field >= 15 && n%field < 27 }
	crag := func(n int16) bool { return n >= 58 && n < 68 }
	for y := range int16(side) {
		for x := range int16(side) {
			t.Rock[t.index(Tile{x, y})] = ridge(x) && !pass(y) || ridge(y) && !pass(x) || crag(x) && crag(y)
		}
	}
	return t
}
