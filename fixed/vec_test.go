package fixed

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
)

func sumOfSquares(x, y *big.Int) *big.Int { return bigAdd(bigMul(x, x), bigMul(y, y)) }

func TestLenAndDist(t *testing.T) {
	s := newSource()
	checkLen := func(v Vec) {
		exactly(t, bigNearestRoot(sumOfSquares(bigRaw(v.X), bigRaw(v.Y))), saturated, v.Len, v.X, v.Y)
	}
	for x, y := range pairs() {
		v := Vec{x, y}
		checkLen(v)
		// The length of (n*n, n) is a hair from halfway, too fine for a float.
		n := x.raw >> 32
		checkLen(Vec{Num{n * n}, Num{n}})
		checkLen(Vec{Num{n*n - 1}, Num{n}})

		for _, w := range []Vec{{y, x}, {s.num(), s.num()}} {
			square := sumOfSquares(bigSub(bigRaw(x), bigRaw(w.X)), bigSub(bigRaw(y), bigRaw(w.Y)))
			exactly(t, bigNearestRoot(square), saturated, func() Num { return v.Dist(w) }, x, y, w.X, w.Y)
		}
	}
}

func TestNormalize(t *testing.T) {
	g := newGauge(t, 0.51)
	for x, y := range pairs() {
		unit := Vec{x, y}.Normalize()
		if x.IsZero() && y.IsZero() {
			assert.Zero(t, unit)
			continue
		}
		length := new(big.Int).Sqrt(sumOfSquares(oracleOf(x), oracleOf(y)))
		g.check(unit.X, oracleDiv(oracleOf(x), length), x, y)
		g.check(unit.Y, oracleDiv(oracleOf(y), length), x, y)
	}
}

func TestVecProductsFollowTheirFormulas(t *testing.T) {
	s := newSource()
	for range *samples {
		a, b, c, d := s.within(30000), s.within(30000), s.within(30000), s.within(30000)
		v, w := Vec{a, b}, Vec{c, d}
		same(t, a.Mul(c).Add(b.Mul(d)), v.Dot(w), a, b, c, d)
		same(t, a.Mul(d).Sub(b.Mul(c)), v.Cross(w), a, b, c, d)
		same(t, Vec{a.Mul(c), b.Mul(c)}, v.Scale(c), a, b, c)
		same(t, v.Cross(w), v.Perp().Dot(w), a, b, c, d)
		same(t, Num{}, v.Cross(v), a, b)
	}
}

func TestVecArithmetic(t *testing.T) {
	v, w := V(6, -8), V(1, 2)
	assert.Equal(t, V(7, -6), v.Add(w))
	assert.Equal(t, V(5, -10), v.Sub(w))
	assert.Equal(t, V(-6, 8), v.Neg())
	assert.Equal(t, V(6, 8), v.Abs())
	assert.Equal(t, V(12, -16), v.Div(Half()))
	assert.Equal(t, V(18, -24), v.MulInt(3))
	assert.Equal(t, V(3, -4), v.DivInt(2))
	assert.Equal(t, V(8, 6), v.Perp())
	assert.Equal(t, V(6, 8), v.Reflect(V(0, 1)))
	assert.Equal(t, V(1, -8), v.Min(w))
	assert.Equal(t, V(6, 2), v.Max(w))
	assert.Equal(t, V(-4, 12), v.Lerp(w, Int(2)))
	assert.Equal(t, Int(100), v.LenSq())
	assert.False(t, V(0, 1).IsZero())
	faults(t, overflow, Int(46341*46341-1<<32), V(46341, 0).LenSq)
}

func TestClampLen(t *testing.T) {
	v := V(6, -8)
	assert.Equal(t, v, v.ClampLen(Int(10)))
	assert.Equal(t, Vec{Must("0.6"), Must("-0.8")}, v.ClampLen(One()))
	assert.Equal(t, V(-2, 0), Vec{X: MinNum()}.ClampLen(Int(2)))
	faults(t, negativeLimit, Vec{}, func() Vec { return v.ClampLen(Int(-1)) })
}

func TestVecTowardArrivesExactly(t *testing.T) {
	at, target := V(1, 1), V(-6, 25)
	for range 12 {
		next := at.Toward(target, Int(2))
		assert.InDelta(t, Int(2).Raw(), next.Dist(at).Raw(), 3)
		at = next
	}
	assert.NotEqual(t, target, at)
	assert.Equal(t, target, at.Toward(target, Int(2)))
}
