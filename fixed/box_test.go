package fixed

import (
	"math/big"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"
)

// gridBoxes returns every box on a 4 by 4 grid of points, with a bit set for
// each point that it holds.
func gridBoxes() map[Box]uint16 {
	boxes := map[Box]uint16{}
	for corners := range 256 {
		x0, y0, x1, y1 := corners&3, corners>>2&3, corners>>4&3, corners>>6
		for x := x0; x <= x1; x++ {
			for y := y0; y <= y1; y++ {
				boxes[Box{V(x0, y0), V(x1, y1)}] |= 1 << (4*y + x)
			}
		}
	}
	return boxes
}

func TestBoxesBehaveAsSetsOfPoints(t *testing.T) {
	boxes := gridBoxes()
	for b, inB := range boxes {
		for i := range 16 {
			same(t, inB>>i&1 == 1, b.Contains(V(i%4, i/4)))
		}
		for c, inC := range boxes {
			same(t, inB&inC != 0, b.Overlaps(c))
			same(t, inB&inC == inC, b.ContainsBox(c))

			shared, ok := b.Intersect(c)
			same(t, inB&inC != 0, ok)
			if ok {
				same(t, inB&inC, boxes[shared])
			}
		}
	}
}

func TestUnionIsTheSmallestCover(t *testing.T) {
	boxes := gridBoxes()
	b := Box{V(1, 1), V(2, 2)}
	for c, inC := range boxes {
		both, smallest := boxes[b]|inC, uint16(0xffff)
		for _, cover := range boxes {
			if cover&both == both && bits.OnesCount16(cover) < bits.OnesCount16(smallest) {
				smallest = cover
			}
		}
		same(t, smallest, boxes[b.Union(c)])
	}
}

func TestBoxCenter(t *testing.T) {
	for a, b := range pairs() {
		middle := wrapped(bigQuo(bigAdd(bigRaw(a), bigRaw(b)), big.NewInt(2)))
		same(t, Vec{middle, Half()}, Box{Vec{X: a.Min(b)}, Vec{a.Max(b), One()}}.Center(), a, b)
	}
}

func TestBoxGeometry(t *testing.T) {
	b := BoxAround(V(1, 2), V(3, 4))
	assert.Equal(t, Box{V(-2, -2), V(4, 6)}, b)
	assert.Equal(t, V(6, 8), b.Size())
	assert.Equal(t, V(4, -2), b.Clamp(V(9, -9)))
	assert.Equal(t, V(0, 5), b.Clamp(V(0, 5)))
	assert.Equal(t, b, BoxBetween(V(4, -2), V(-2, 6)))
	assert.Equal(t, BoxAround(V(2, 0), V(3, 4)), b.Translate(V(1, -2)))
	assert.Equal(t, BoxAround(V(1, 2), V(4, 5)), b.Grow(One()))
}
