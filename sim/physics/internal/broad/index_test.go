package broad

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
)

func TestTheIndexMissesNoOverlap(t *testing.T) {
	type thing struct {
		at, size        geom.Vec
		present, active bool
	}
	var things [120]thing
	var x Index
	random := fixed.NewRand(1, 1)
	length := func(metres int) int64 { return int64(random.IntN(metres * geom.Metre)) }
	boxOf := func(th *thing) Box { return Around(th.at, th.at.Add(th.size), 0) }
	wanted := func(a, b int32) bool { return (a+b)%5 != 0 }

	for range 300 {
		for range random.IntN(40) {
			id := int32(random.IntN(len(things)))
			switch th, choice := &things[id], random.IntN(10); {
			case !th.present || choice == 0:
				th.at, th.size, th.present = geom.Vec{X: length(20), Y: length(20)}, geom.Vec{X: length(1 + int(id)/100*30), Y: length(2)}, true
				x.Set(id, Class(random.IntN(8)/7), boxOf(th), geom.Vec{})
			case choice == 1:
				*th = thing{}
				x.Remove(id)
			case choice < 5:
				th.active = !th.active
				x.Activate(id, th.active)
			default:
				move := geom.Vec{X: (length(2) - geom.Metre) >> choice, Y: (length(2) - geom.Metre) >> (choice - 5)}
				th.at = th.at.Add(move)
				x.Set(id, Class(random.IntN(8)/7), boxOf(th), move)
			}
		}

		pairs := x.Pairs(wanted)
		require.True(t, slices.IsSorted(pairs))
		require.Len(t, slices.Compact(slices.Clone(pairs)), len(pairs))
		for a := range int32(len(things)) {
			near := x.Within(nil, boxOf(&things[a]))
			for b := a + 1; b < int32(len(things)); b++ {
				_, listed := slices.BinarySearch(pairs, PairOf(a, b))
				present := things[a].present && things[b].present
				overlap, allowed := present && boxOf(&things[a]).Overlaps(boxOf(&things[b])), present && wanted(a, b) && (things[a].active || things[b].active)
				if listed && !allowed || overlap && (allowed && !listed || !slices.Contains(near, b)) {
					t.Fatalf("%d and %d: listed %v, allowed %v, overlap %v", a, b, listed, allowed, overlap)
				}
			}
		}
	}
}

func TestTheTreeStaysShallow(t *testing.T) {
	for name, place := range map[string]func(i int64) geom.Vec{
		"in a row":  func(i int64) geom.Vec { return geom.Vec{X: i} },
		"in a grid": func(i int64) geom.Vec { return geom.Vec{X: i % 64, Y: i / 64} },
		"in a heap": func(int64) geom.Vec { return geom.Vec{} },
	} {
		var x Index
		for i := range int64(4096) {
			at := geom.Vec{X: place(i).X * geom.Metre, Y: place(i).Y * geom.Metre}
			x.Set(int32(i), Debris, Around(at, at, geom.Metre/2), geom.Vec{})
		}
		assert.LessOrEqual(t, x.trees[Debris].nodes[x.trees[Debris].root].height(), int32(3*12), "%s: a perfect tree is 12 high", name)
	}
}
