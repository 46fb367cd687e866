package fixed

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPublishedPCGVector(t *testing.T) {
	r := NewRand(42, 54)
	for _, want := range []uint32{0xa15c02b7, 0x7b47f409, 0xba1d3330, 0x83d2f293, 0xbfa4784b, 0xcbed606e} {
		assert.Equal(t, want, r.Uint32())
	}
	r = NewRand(42, 54)
	assert.Equal(t, uint64(0xa15c02b7_7b47f409), r.Uint64())
	assert.Equal(t, FromRaw(0xba1d3330), r.Unit())
}

// assertUniform draws 400 times for each outcome, and bounds chi-squared at six
// standard deviations above its mean.
func assertUniform(t *testing.T, outcomes int, draw func() int) {
	t.Helper()
	const each = 400
	counts := make([]float64, outcomes)
	for range each * outcomes {
		counts[draw()]++
	}
	var chiSquared float64
	for _, n := range counts {
		chiSquared += (n - each) * (n - each) / each
	}
	freedom := float64(outcomes - 1)
	assert.Less(t, chiSquared, freedom+6*math.Sqrt(2*freedom))
}

func TestAnyBitsAreAGenerator(t *testing.T) {
	assert.Equal(t, Rand{}, NewRand(0, 0))
	zero := Rand{}
	assert.NotZero(t, zero.Uint32())

	patterns := []Rand{{}, {math.MaxUint64, math.MaxUint64}}
	for bit := range 64 {
		patterns = append(patterns, Rand{state: 1 << bit}, Rand{stream: 1 << bit})
	}
	for _, r := range patterns {
		assertUniform(t, 10, func() int { return r.IntN(10) })
	}
}

// Over three quarters of a draw's range, scaling alone would favour every third
// result two to one, and a remainder would favour the first third.
func TestRangesAreUnbiased(t *testing.T) {
	r := NewRand(1, 2)
	for _, third := range []uint64{1 << 30, 1 << 62} {
		hi := Num{MinNum().raw + int64(3*third)}
		assertUniform(t, 9, func() int {
			n := uint64(r.Between(MinNum(), hi).raw - MinNum().raw)
			return int(n/third*3 + n%3)
		})
	}
	// Three eighths of 2^32 shows the same fault, three to two, and fits any int.
	assertUniform(t, 9, func() int {
		n := r.IntN(3 << 29)
		return n>>29*3 + n%3
	})
}

func TestBetween(t *testing.T) {
	r := NewRand(3, 4)
	for lo, hi := range pairs() {
		before := r
		switch between := func() Num { return r.Between(lo, hi) }; lo.Cmp(hi) {
		case -1:
			n := between()
			same(t, true, lo.LessEq(n) && n.Less(hi), lo, hi, n)
			continue
		case 0:
			same(t, lo, between(), lo)
		case 1:
			faults(t, reversed, lo, between, lo, hi)
		}
		same(t, before, r, lo, hi)
	}
}

func TestChance(t *testing.T) {
	r := NewRand(5, 6)
	for num, want := range map[int]int{-1: 0, 0: 0, 1: 2500, 3: 7500, 4: 10000, 5: 10000} {
		r, hits := r, 0
		for range 10000 {
			if r.Chance(num, 4) {
				hits++
			}
		}
		assert.InDelta(t, want, hits, float64(min(want, 10000-want))/16, "%d in 4", num)
	}
	before := r
	r.Chance(0, 1)
	assert.NotEqual(t, before, r)
}

func TestShuffle(t *testing.T) {
	r := NewRand(7, 8)
	orders := map[[4]int]int{}
	assertUniform(t, 24, func() int {
		order := [4]int{0, 1, 2, 3}
		r.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		if _, seen := orders[order]; !seen {
			orders[order] = len(orders)
		}
		return orders[order]
	})
}

func TestEmptyRangesPanic(t *testing.T) {
	var r Rand
	assert.PanicsWithValue(t, "fixed: IntN(0) has nothing to choose from: n must be positive", func() { r.IntN(0) })
	assert.PanicsWithValue(t, "fixed: Chance(1, -2) is not a probability: den must be positive", func() { r.Chance(1, -2) })
}

func TestDerivedStreamsAreIndependent(t *testing.T) {
	for name, related := range map[string]func(n uint64) (a, b Rand){
		"next label":  func(n uint64) (a, b Rand) { return Rand{}.Derive(n), Rand{}.Derive(n + 1) },
		"next seed":   func(n uint64) (a, b Rand) { return NewRand(n, 0).Derive(0), NewRand(n+1, 0).Derive(0) },
		"next stream": func(n uint64) (a, b Rand) { return NewRand(0, n).Derive(0), NewRand(0, n+1).Derive(0) },
		"parent":      func(n uint64) (a, b Rand) { return NewRand(n, 0), NewRand(n, 0).Derive(0) },
		"swapped":     func(n uint64) (a, b Rand) { return Rand{}.Derive(n).Derive(0), Rand{}.Derive(0).Derive(n) },
	} {
		t.Run(name, func(t *testing.T) {
			var n uint64
			assertUniform(t, 64, func() int {
				n++
				a, b := related(n)
				return 8*a.IntN(8) + b.IntN(8)
			})
		})
	}
}

func TestPublishedSplitMixVector(t *testing.T) {
	assert.Equal(t, uint64(0xe220a8397b1dcdaf), scramble(0))
}
