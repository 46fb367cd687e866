package hazards

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

type vec struct{ x, y float32 }

func (v vec) scale(k float32) vec { return vec{v.x * k, v.y * k} } // want float

func floats(_ *sim.Frame, n fixed.Num, a, b float64, v vec) (float64, int32, vec) {
	c := a*b + 1     // want float
	product := a * c // want float
	c -= product
	c = float64(a*b) + c                     // rounded, so it cannot fuse
	c = math.Sin(c)                          // want float
	return c, int32(n.Float64()), v.scale(2) // want float
}

type generator struct{ state uint }

const wide = bits.UintSize == 64

func widths(f *sim.Frame, g *generator, text string, big int64, n fixed.Num) []int {
	h := 0
	for _, c := range text {
		h = h*31 + int(c) // want int-width
	}
	djb := uint(5381)
	for _, c := range text {
		djb = djb<<5 + djb + uint(c) // want int-width
	}
	g.state = g.state*1664525 + 1013904223 // want int-width
	g.state ^= g.state << 13               // want int-width
	if wide {                              // want int-width
		h++
	}
	return []int{
		h << 40,                    // want int-width
		int(big),                   // want int-width
		int(n.Raw()),               // want int-width
		int(f.Rand().Uint64()) % 6, // want int-width
		int(f.Rand().Uint32()) % 6, // want int-width
		math.MaxInt,                // want int-width
		strconv.IntSize,            // want int-width
		int(^uint(0) >> 1),         // want int-width
		bits.LeadingZeros(djb),     // want int-width
	}
}
