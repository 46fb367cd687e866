// Package broad finds the boxes that may overlap each other, a box or a beam.
//
// It keeps a loose box around each, so that small moves cost nothing. How loose
// depends on history, and so do the answers: each holds all that truly overlap, and
// some that do not. A caller must test the true boxes, and rely on no order but that
// of Pairs.
package broad

import (
	"slices"

	"github.com/retick/retick/sim/physics/internal/geom"
)

const (
	// slack is the room that a loose box leaves on each side.
	slack = geom.Metre / 16
	// foresight is how many more moves like its last a loose box leaves room for.
	foresight = 4
)

// A Pair is two ids, the lower first. Pairs sort by their first id, and then their second.
type Pair uint64

// PairOf returns the pair of a and b, of which a must be the lower.
func PairOf(a, b int32) Pair { return Pair(uint32(a))<<32 | Pair(uint32(b)) }

// IDs undoes PairOf.
func (p Pair) IDs() (a, b int32) { return int32(p >> 32), int32(p) }

// A Class is one of two sorts of item. Each has a tree of its own, which can be searched alone.
type Class uint8

// The classes.
const (
	Debris  Class = iota // small, as a rule, and many
	Scenery              // of any size
)

// An Index holds a box for each of some small ids. The zero value is empty.
type Index struct {
	trees [2]tree // by class
	items []item  // by id

	pairs, spare, fresh []Pair
	changed             []int32 // since Pairs was last called
	dozed               bool    // some item has become inactive since then
	found               []int32
}

type item struct {
	loose           Box
	leaf            int32
	class           Class
	active, changed bool
}

// Reserve makes room for some pairs in an empty index.
func (x *Index) Reserve(pairs int) {
	x.pairs, x.spare, x.fresh = make([]Pair, 0, pairs), make([]Pair, 0, pairs), make([]Pair, 0, pairs)
	x.changed, x.found = make([]int32, 0, pairs), make([]int32, 0, pairs)
}

// Set gives an id its box. lastMove is a hint of where it will go next.
func (x *Index) Set(id int32, class Class, box Box, lastMove geom.Vec) {
	for int(id) >= len(x.items) {
		x.items = append(x.items, item{})
	}
	it := &x.items[id]
	if it.leaf != 0 {
		// A box that is loose from a fast move must not stay so at rest.
		spare := it.loose.girth() - box.girth()
		if it.class == class && it.loose.holds(box) && spare <= (8*slack+4*foresight*lastMove.Span())>>coarseBits {
			return
		}
		x.trees[it.class].remove(it.leaf)
	}
	it.loose = box.Grown(slack).Swept(geom.Vec{X: foresight * lastMove.X, Y: foresight * lastMove.Y})
	it.class, it.leaf = class, x.trees[class].insert(id, it.loose)
	x.Reconsider(id)
}

// Remove takes out an id that has been set.
func (x *Index) Remove(id int32) {
	it := &x.items[id]
	x.trees[it.class].remove(it.leaf)
	it.leaf, it.active = 0, false
	x.Reconsider(id)
}

// Activate says whether an id that has been set is active. At first it is not.
func (x *Index) Activate(id int32, active bool) {
	switch it := &x.items[id]; {
	case active == it.active:
	case active:
		it.active = true
		x.Reconsider(id)
	default:
		it.active, x.dozed = false, true
	}
}

// Reconsider has Pairs ask again about every pair that an id is in.
func (x *Index) Reconsider(id int32) {
	if it := &x.items[id]; !it.changed {
		it.changed, x.changed = true, append(x.changed, id)
	}
}

// Pairs returns, in order, the pairs that may overlap, have an active member, and are
// wanted. The slice lasts until the next call.
func (x *Index) Pairs(wanted func(a, b int32) bool) []Pair {
	if len(x.changed) == 0 && !x.dozed {
		return x.pairs
	}
	fresh := x.freshPairs(wanted)
	merged := x.spare[:0]
	for _, pair := range x.pairs {
		i, j := pair.IDs()
		if a, b := &x.items[i], &x.items[j]; a.changed || b.changed || !a.active && !b.active {
			continue
		}
		for ; len(fresh) > 0 && fresh[0] < pair; fresh = fresh[1:] {
			merged = append(merged, fresh[0])
		}
		merged = append(merged, pair)
	}
	merged = append(merged, fresh...)
	x.pairs, x.spare = merged, x.pairs

	for _, id := range x.changed {
		x.items[id].changed = false
	}
	x.changed, x.dozed = x.changed[:0], false
	return x.pairs
}

// freshPairs returns the pairs of the items that have changed, in order.
func (x *Index) freshPairs(wanted func(a, b int32) bool) []Pair {
	x.fresh = x.fresh[:0]
	for _, id := range x.changed {
		it := &x.items[id]
		if it.leaf == 0 {
			continue
		}
		x.found = x.Within(x.found[:0], it.loose)
		for _, other := range x.found {
			// If both have changed, the pair is left to the lower.
			if o := &x.items[other]; (other > id || !o.changed) && (it.active || o.active) && wanted(id, other) {
				x.fresh = append(x.fresh, PairOf(min(id, other), max(id, other)))
			}
		}
	}
	slices.Sort(x.fresh)
	return x.fresh
}

// Within appends the ids that may overlap a box.
func (x *Index) Within(ids []int32, box Box) []int32 {
	return x.trees[Debris].collect(x.trees[Scenery].collect(ids, box), box)
}

// NearScenery reports whether any scenery may overlap a box.
func (x *Index) NearScenery(box Box) bool {
	x.found = x.trees[Scenery].collect(x.found[:0], box)
	return len(x.found) > 0
}

// Along visits the ids that may meet a beam. The visitor may shorten it.
func (x *Index) Along(beam *Beam, visit func(id int32)) {
	for _, class := range [...]Class{Scenery, Debris} {
		if t := &x.trees[class]; t.root != 0 {
			t.follow(t.root, beam, visit)
		}
	}
}
