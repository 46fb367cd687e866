package fixed

import (
	"math"
	"math/big"
	"sync"
)

// The oracles are series summed in big integers that hold a value * 2^160. They
// share no constant, table or range reduction with the package.
const oracleBits = 160

func bigPow2(n uint) *big.Int       { return new(big.Int).Lsh(big.NewInt(1), n) }
func bigAdd(x, y *big.Int) *big.Int { return new(big.Int).Add(x, y) }
func bigSub(x, y *big.Int) *big.Int { return new(big.Int).Sub(x, y) }
func bigMul(x, y *big.Int) *big.Int { return new(big.Int).Mul(x, y) }
func bigQuo(x, y *big.Int) *big.Int { return new(big.Int).Quo(x, y) }
func bigRaw(a Num) *big.Int         { return big.NewInt(a.raw) }

func bigWide(w wide) *big.Int {
	return bigAdd(bigMul(new(big.Int).SetUint64(w.hi), bigPow2(64)), new(big.Int).SetUint64(w.lo))
}

// bigNearest returns x/y to the nearest integer, with ties away from zero.
func bigNearest(x, y *big.Int) *big.Int {
	halves := bigQuo(bigAdd(x, x), y)
	return bigQuo(bigAdd(halves, big.NewInt(int64(halves.Sign()))), big.NewInt(2))
}

// bigNearestRoot returns the integer nearest to the root of x.
func bigNearestRoot(x *big.Int) *big.Int {
	return bigNearest(new(big.Int).Sqrt(bigMul(x, big.NewInt(4))), big.NewInt(2))
}

// wrapped returns the Num with the low 64 bits of raw.
func wrapped(raw *big.Int) Num {
	return Num{int64(new(big.Int).Mod(raw, bigPow2(64)).Uint64())}
}

// saturated returns the Num nearest to raw.
func saturated(raw *big.Int) Num {
	switch {
	case raw.IsInt64():
		return Num{raw.Int64()}
	case raw.Sign() < 0:
		return MinNum()
	}
	return MaxNum()
}

var oracleOne = bigPow2(oracleBits)

func oracleOf(a Num) *big.Int          { return bigMul(bigRaw(a), bigPow2(oracleBits-fracBits)) }
func oracleDiv(x, y *big.Int) *big.Int { return bigQuo(bigMul(x, oracleOne), y) }

// oracleMul truncates toward zero, so that the terms of a series reach it.
func oracleMul(x, y *big.Int) *big.Int {
	p := bigMul(x, y)
	if p.Sign() < 0 {
		return p.Neg(p.Rsh(p.Neg(p), oracleBits))
	}
	return p.Rsh(p, oracleBits)
}

// rounded returns an oracle's value as the nearest integer in Qn.
func rounded(x *big.Int, n uint) *big.Int { return bigNearest(x, bigPow2(oracleBits-n)) }

// stepsOff returns how many steps got is from an oracle's value.
func stepsOff(got Num, want *big.Int) float64 {
	off, _ := bigSub(oracleOf(got), want).Float64()
	return math.Abs(math.Ldexp(off, fracBits-oracleBits))
}

// oddSeries sums x^n * sign^(n/2) / n over odd n: atanh(x) for 1, atan(x) for -1.
func oddSeries(x *big.Int, sign int64) *big.Int {
	sum, factor := new(big.Int), bigMul(oracleMul(x, x), big.NewInt(sign))
	for n := int64(1); x.Sign() != 0; n += 2 {
		sum.Add(sum, bigQuo(x, big.NewInt(n)))
		x = oracleMul(x, factor)
	}
	return sum
}

// taylor returns the sums of x^n/n! for each value of n mod 4.
func taylor(x *big.Int) [4]*big.Int {
	sums := [4]*big.Int{{}, {}, {}, {}}
	for n, term := int64(0), oracleOne; term.Sign() != 0; n++ {
		sums[n%4].Add(sums[n%4], term)
		term = bigQuo(oracleMul(term, x), big.NewInt(n+1))
	}
	return sums
}

// oraclePi is by Machin's formula.
var oraclePi = sync.OnceValue(func() *big.Int {
	acot := func(n int64) *big.Int { return oddSeries(bigQuo(oracleOne, big.NewInt(n)), -1) }
	return bigSub(bigMul(big.NewInt(16), acot(5)), bigMul(big.NewInt(4), acot(239)))
})

var oracleLn2 = sync.OnceValue(func() *big.Int {
	return bigMul(big.NewInt(2), oddSeries(bigQuo(oracleOne, big.NewInt(3)), 1))
})

func oracleSinCos(x *big.Int) (sin, cos *big.Int) {
	sums := taylor(new(big.Int).Rem(x, bigAdd(oraclePi(), oraclePi())))
	return bigSub(sums[1], sums[3]), bigSub(sums[0], sums[2])
}

// oracleExp clamps x to ±30, which is beyond both ends of a Num.
func oracleExp(x *big.Int) *big.Int {
	if x.CmpAbs(oracleOf(Int(30))) > 0 {
		x = oracleOf(Int(30 * x.Sign()))
	}
	sums := taylor(bigQuo(x, big.NewInt(256)))
	e := bigAdd(bigAdd(sums[0], sums[1]), bigAdd(sums[2], sums[3]))
	for range 8 {
		e = oracleMul(e, e)
	}
	return e
}

func oracleLog(x *big.Int) *big.Int {
	bitLen := x.BitLen()
	m := bigQuo(bigMul(x, oracleOne), bigPow2(uint(bitLen)))
	halfLog := oddSeries(oracleDiv(bigSub(m, oracleOne), bigAdd(m, oracleOne)), 1)
	return bigAdd(bigAdd(halfLog, halfLog), bigMul(big.NewInt(int64(bitLen-oracleBits)), oracleLn2()))
}

func oracleAtan2(y, x *big.Int) *big.Int {
	switch {
	case y.Sign() == 0 && x.Sign() < 0:
		return oraclePi()
	case y.Sign() == 0:
		return new(big.Int)
	}
	// Adding its length to a vector's x halves its angle.
	for range 4 {
		x = bigAdd(x, new(big.Int).Sqrt(bigAdd(bigMul(x, x), bigMul(y, y))))
	}
	return bigMul(big.NewInt(16), oddSeries(oracleDiv(y, x), -1))
}
