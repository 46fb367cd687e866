package fixed

import (
	"flag"
	"fmt"
	"iter"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

var samples = flag.Int("samples", 3000, "random inputs for each comparison with math/big")

// extremes are the values at which a carry, a sign or a fast path changes.
func extremes() []Num {
	nums := []Num{{}, MinNum()}
	add := func(raw int64) { nums = append(nums, Num{raw}, Num{-raw}) }
	for _, bit := range []int{1, 16, 31, 32, 33, 47, 52, 60, 62} {
		add(1<<bit - 1)
		add(1 << bit)
		add(1<<bit + 1)
	}
	for _, raw := range []int64{
		math.MaxInt64, math.MaxInt64 - half, math.MaxInt64 - half + 1, math.MaxInt32 * one,
		math.MaxInt32*one + 1, 46340 * one, 46341 * one, 3 * half, Pi().raw, HalfPi().raw,
	} {
		add(raw)
	}
	return nums
}

// source makes seeded inputs without the help of the package's own generator.
type source struct{ *rand.PCG }

func newSource() source { return source{rand.NewPCG(1, 2)} }

// num returns a Num of either sign whose length in bits is uniform.
func (s source) num() Num { return Num{int64(s.Uint64()) >> (s.Uint64() % 64)} }

// within returns a Num that is uniform from -bound to bound.
func (s source) within(bound int64) Num {
	return Num{int64(s.Uint64()%uint64(2*bound*one)) - bound*one}
}

// singles yields the extremes, then numbers of all sizes and of everyday size.
func singles() iter.Seq[Num] {
	return func(yield func(Num) bool) {
		for _, a := range extremes() {
			if !yield(a) {
				return
			}
		}
		s := newSource()
		for range *samples / 2 {
			if !yield(s.num()) || !yield(s.within(24)) {
				return
			}
		}
	}
}

// pairs yields every pair of extremes, then random pairs.
func pairs() iter.Seq2[Num, Num] {
	return func(yield func(a, b Num) bool) {
		ends := extremes()
		for i := range len(ends) * len(ends) {
			if !yield(ends[i/len(ends)], ends[i%len(ends)]) {
				return
			}
		}
		s := newSource()
		for range *samples / 2 {
			if !yield(s.num(), s.num()) || !yield(s.within(24), s.within(24)) {
				return
			}
		}
	}
}

// same is require.Equal for hot loops: it formats nothing until it fails.
func same[T comparable](t *testing.T, want, got T, inputs ...Num) {
	if want != got {
		t.Helper()
		require.Equal(t, want, got, "inputs %v", inputs)
	}
}

// faults requires a panic that names the fault in a checked build, and
// otherwise the documented result.
func faults[T comparable](t *testing.T, f fault, want T, op func() T, inputs ...Num) {
	t.Helper()
	if !checked {
		same(t, want, op(), inputs...)
		return
	}
	defer func() { require.Contains(t, fmt.Sprint(recover()), string(f), "inputs %v", inputs) }()
	op()
}

// exactly requires the exact result if it fits, and otherwise an overflow that
// leaves what rule makes of it.
func exactly(t *testing.T, raw *big.Int, rule func(*big.Int) Num, op func() Num, inputs ...Num) {
	if raw.IsInt64() {
		same(t, Num{raw.Int64()}, op(), inputs...)
	} else {
		faults(t, overflow, rule(raw), op, inputs...)
	}
}

// gauge holds a function to its error bound, and logs the worst error it saw.
type gauge struct {
	t            *testing.T
	bound, worst float64
}

func newGauge(t *testing.T, bound float64) *gauge {
	g := &gauge{t: t, bound: bound}
	t.Cleanup(func() { t.Logf("worst error %.4f steps", g.worst) })
	return g
}

func (g *gauge) check(got Num, want *big.Int, inputs ...Num) {
	if off := stepsOff(got, want); off > g.worst {
		g.t.Helper()
		g.worst = off
		require.LessOrEqual(g.t, off, g.bound, "inputs %v gave %v", inputs, got)
	}
}

// checkSaturating is check for a function whose exact result may not fit.
func (g *gauge) checkSaturating(op func() Num, want *big.Int, inputs ...Num) {
	if raw := rounded(want, fracBits); raw.IsInt64() {
		g.check(op(), want, inputs...)
	} else {
		faults(g.t, overflow, saturated(raw), op, inputs...)
	}
}
