package fixed

import (
	"math"
	"math/big"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

var bigOne = big.NewInt(one)

// asInt returns as many of the bits of a as an int holds.
func asInt(a Num) int { return int(a.raw>>(64-strconv.IntSize) | a.raw&1) }

// byZero is the documented result of dividing a number with this sign by zero.
func byZero(sign int) Num { return [...]Num{MinNum(), {}, MaxNum()}[sign+1] }

func TestAddSubMul(t *testing.T) {
	for a, b := range pairs() {
		x, y, n := bigRaw(a), bigRaw(b), asInt(b)
		exactly(t, bigAdd(x, y), wrapped, func() Num { return a.Add(b) }, a, b)
		exactly(t, bigSub(x, y), wrapped, func() Num { return a.Sub(b) }, a, b)
		exactly(t, bigQuo(bigMul(x, y), bigOne), wrapped, func() Num { return a.Mul(b) }, a, b)
		exactly(t, bigMul(x, big.NewInt(int64(n))), wrapped, func() Num { return a.MulInt(n) }, a, b)
	}
}

func TestNegAbs(t *testing.T) {
	for a := range singles() {
		exactly(t, new(big.Int).Neg(bigRaw(a)), wrapped, a.Neg, a)
		exactly(t, new(big.Int).Abs(bigRaw(a)), wrapped, a.Abs, a)
	}
}

func TestDivMod(t *testing.T) {
	for a, b := range pairs() {
		div, mod := func() Num { return a.Div(b) }, func() Num { return a.Mod(b) }
		if b.IsZero() {
			faults(t, zeroDivisor, byZero(a.Sign()), div, a)
			faults(t, zeroDivisor, a, mod, a)
			continue
		}
		exactly(t, bigQuo(bigMul(bigRaw(a), bigOne), bigRaw(b)), wrapped, div, a, b)
		exactly(t, new(big.Int).Rem(bigRaw(a), bigRaw(b)), wrapped, mod, a, b)
	}
}

func TestDivIntAndRatio(t *testing.T) {
	for a, b := range pairs() {
		num, den := asInt(a), asInt(b)
		div, ratio := func() Num { return a.DivInt(den) }, func() Num { return Ratio(num, den) }
		if den == 0 {
			faults(t, zeroDivisor, byZero(a.Sign()), div, a)
			faults(t, zeroDivisor, byZero(big.NewInt(int64(num)).Sign()), ratio, a)
			continue
		}
		d := big.NewInt(int64(den))
		exactly(t, bigQuo(bigRaw(a), d), wrapped, div, a, b)
		exactly(t, bigNearest(bigMul(big.NewInt(int64(num)), bigOne), d), wrapped, ratio, a, b)
	}
}

// A platform uses one of the two, so this is where they meet.
func TestBothQuotientsAgree(t *testing.T) {
	check := func(n, d uint64) {
		same(t, dividedQuotient(n, d), guessedQuotient(n, d), Num{int64(n)}, Num{int64(d)})
	}
	for a, b := range pairs() {
		if d := magnitude(b.raw); d != 0 {
			n := magnitude(a.raw)
			check(n, d)
			// A guess is most often wrong next to a whole result, and at its limit.
			for _, edge := range []uint64{n - n%d, d << 20} {
				check(edge-1, d)
				check(edge, d)
				check(edge+1, d)
			}
		}
	}
}

func TestDampingReachesZeroFromBothSides(t *testing.T) {
	for _, speed := range []Num{Int(100), Int(-100)} {
		for range 3000 {
			speed = speed.Mul(Ratio(99, 100))
		}
		assert.Zero(t, speed)
	}
}

func TestLerp(t *testing.T) {
	s, ends := newSource(), extremes()
	for a, b := range pairs() {
		same(t, a, a.Lerp(b, Num{}), a, b)
		same(t, b, a.Lerp(b, One()), a, b)
		for _, at := range []Num{s.within(1), s.num(), ends[s.Uint64()%uint64(len(ends))]} {
			move := bigQuo(bigMul(bigSub(bigRaw(b), bigRaw(a)), bigRaw(at)), bigOne)
			exactly(t, bigAdd(bigRaw(a), move), wrapped, func() Num { return a.Lerp(b, at) }, a, b, at)
		}
	}
}

func TestToward(t *testing.T) {
	s := newSource()
	for a, target := range pairs() {
		step := s.num()
		toward := func() Num { return a.Toward(target, step) }
		switch way := bigSub(bigRaw(target), bigRaw(a)); {
		case step.Sign() < 0:
			faults(t, negativeLimit, a, toward, a, target, step)
		case way.CmpAbs(bigRaw(step)) <= 0:
			same(t, target, toward(), a, target, step)
		default:
			same(t, a.Add(step.MulInt(way.Sign())), toward(), a, target, step)
		}
	}
}

func TestCompare(t *testing.T) {
	for a, b := range pairs() {
		order := bigRaw(a).Cmp(bigRaw(b))
		same(t, order, a.Cmp(b), a, b)
		same(t, bigRaw(a).Sign(), a.Sign(), a)
		same(t, [...]bool{order < 0, order <= 0, order > 0, order >= 0, a.Sign() == 0},
			[...]bool{a.Less(b), a.LessEq(b), a.Greater(b), a.GreaterEq(b), a.IsZero()}, a, b)
		if order > 0 {
			same(t, Vec{b, a}, Vec{a.Min(b), a.Max(b)}, a, b)
		} else {
			same(t, Vec{a, b}, Vec{a.Min(b), a.Max(b)}, a, b)
		}
	}
}

func TestClamp(t *testing.T) {
	lo, hi := Int(-1), Int(2)
	assert.Equal(t, lo, MinNum().Clamp(lo, hi))
	assert.Equal(t, Half(), Half().Clamp(lo, hi))
	assert.Equal(t, hi, MaxNum().Clamp(lo, hi))
	assert.Equal(t, hi, Half().Clamp(hi, hi))
	faults(t, reversed, lo, func() Num { return Half().Clamp(hi, lo) })
}

func TestRounding(t *testing.T) {
	for a := range singles() {
		x := bigRaw(a)
		floor, frac := new(big.Int).DivMod(x, bigOne, new(big.Int))
		ceil := bigAdd(floor, big.NewInt(int64(frac.Sign())))
		exactly(t, bigMul(floor, bigOne), wrapped, a.Floor, a)
		exactly(t, bigMul(ceil, bigOne), wrapped, a.Ceil, a)
		exactly(t, bigMul(bigNearest(x, bigOne), bigOne), wrapped, a.Round, a)
		exactly(t, bigMul(bigQuo(x, bigOne), bigOne), wrapped, a.Trunc, a)
		exactly(t, frac, wrapped, a.Frac, a)
		same(t, bigQuo(x, bigOne).Int64(), int64(a.Int()), a)

		float, _ := new(big.Rat).SetFrac(x, bigOne).Float64()
		same(t, float, a.Float64(), a)
	}
}

func TestInt(t *testing.T) {
	type seat uint8
	assert.Equal(t, FromRaw(255<<32), Int(seat(255)))
	assert.Equal(t, FromRaw(-128<<32), Int(int8(-128)))
	assert.Equal(t, MinNum(), Int(math.MinInt32))
	assert.Equal(t, MaxNum().Floor(), Int(uint64(math.MaxInt32)))
	faults(t, overflow, MinNum(), func() Num { return Int(uint32(1 << 31)) })
	faults(t, overflow, MaxNum().Floor(), func() Num { return Int(int64(math.MinInt32 - 1)) })
	faults(t, overflow, Int(-1), func() Num { return Int(uint64(math.MaxUint64)) })
}
