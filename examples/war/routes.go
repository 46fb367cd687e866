package war

import "github.com/retick/retick/sim"

const maxRoutes = 256 // kept at once

// A route holds each tile's number of moves to one goal, plus one. It is 0 where there is no way.
type route []int32

// Routes follow from the map alone, so no rollback spoils them.
var routes = sim.Memo(rules, Map, maxRoutes, func(t *Terrain, goal Tile) route {
	r, _ := flood(t, goal)
	return r
})

// The four sides come first, so that a walk goes straight when a diagonal is no better.
var around = [8]Tile{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

// flood returns the route to an open tile, and the tiles that it covers, nearest first.
func flood(t *Terrain, goal Tile) (route, []Tile) {
	r := make(route, len(t.Rock))
	r[t.index(goal)] = 1
	reached := append(make([]Tile, 0, len(t.Rock)), goal)
	for i := 0; i < len(reached); i++ {
		from := reached[i]
		for _, d := range around[:4] {
			if next := (Tile{from.X + d.X, from.Y + d.Y}); t.Open(next) && r[t.index(next)] == 0 {
				r[t.index(next)] = r[t.index(from)] + 1
				reached = append(reached, next)
			}
		}
	}
	return r, reached
}

// left returns the number of moves from a tile to the goal, or -1 if there is no way.
func (r route) left(t *Terrain, from Tile) int { return int(r[t.index(from)]) - 1 }

// next returns the neighbour of a tile that is nearest to the goal, and cuts no corner of rock.
func (r route) next(t *Terrain, from Tile) Tile {
	best := from
	for _, d := range around {
		to := Tile{from.X + d.X, from.Y + d.Y}
		if t.Open(to) && t.Open(Tile{to.X, from.Y}) && t.Open(Tile{from.X, to.Y}) && r.left(t, to) < r.left(t, best) {
			best = to
		}
	}
	return best
}
