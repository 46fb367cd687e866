package anim

import (
	"iter"
	"sort"

	"github.com/retick/retick/fixed"
)

// A Key is a value at a tick.
type Key[V any] struct {
	At    int32
	Value V
}

// A Track holds each value until its next key. Keys go by ascending tick.
type Track[V any] []Key[V]

// At returns the value at a time in ticks. It is zero before the first key.
func (t Track[V]) At(when fixed.Num) (value V) {
	tick := int32(when.Floor().Int())
	if next := sort.Search(len(t), func(i int) bool { return t[i].At > tick }); next > 0 {
		value = t[next-1].Value
	}
	return value
}

// A Lerper is a value that a Curve can move: fixed.Num, fixed.Vec, or a game's own.
type Lerper[V any] interface {
	Lerp(to V, t fixed.Num) V
}

// A Knot is a key of a Curve.
type Knot[V any] struct {
	At    int32
	Value V
	Ease  Ease // of the way from this knot to the next
}

// A Curve moves from each value to the next. Knots go by ascending tick.
type Curve[V Lerper[V]] []Knot[V]

// At returns the value at a time in ticks. Before the first knot and after the
// last it is the value of that knot, and with no knots it is zero.
func (c Curve[V]) At(when fixed.Num) (value V) {
	tick := int32(when.Floor().Int())
	switch next := sort.Search(len(c), func(i int) bool { return c[i].At > tick }); {
	case len(c) == 0:
		return value
	case next == 0:
		return c[0].Value
	case next == len(c):
		return c[next-1].Value
	default:
		from, to := &c[next-1], &c[next]
		// Unsigned, these hold the distance between any two ticks.
		gone, span := uint64(when.Raw()-fixed.Int(from.At).Raw()), uint64(uint32(to.At-from.At))
		return from.Value.Lerp(to.Value, from.Ease.Apply(fixed.FromRaw(int64(gone/span))))
	}
}

// Cues are frame events. They go by ascending tick, and several may share one.
type Cues[V any] []Key[V]

// Reached yields each cue that the last Advance came to or went past, in the
// order of play, and once for each time that it did.
func (c Cues[V]) Reached(h Playhead) iter.Seq[V] {
	return func(yield func(V) bool) {
		h.visit(func(tick int32) bool {
			i := sort.Search(len(c), func(i int) bool { return c[i].At >= tick })
			for ; i < len(c) && c[i].At == tick; i++ {
				if !yield(c[i].Value) {
					return false
				}
			}
			return true
		})
	}
}
