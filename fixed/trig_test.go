package fixed

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSinCos(t *testing.T) {
	g := newGauge(t, 0.52)
	check := func(a Num) {
		wantSin, wantCos := oracleSinCos(oracleOf(a))
		sin, cos := a.SinCos()
		g.check(sin, wantSin, a)
		g.check(cos, wantCos, a)
		same(t, Rot{cos, sin}, Rot{a.Cos(), a.Sin()}, a)
		if a != MinNum() {
			same(t, Rot{cos, sin.Neg()}, RotOf(a.Neg()), a)
		}
	}
	for a := range singles() {
		check(a)
	}
	// The series are at their worst halfway between entries of the table.
	for i := range 1024 {
		seam := TwoPi().MulInt(2*i + 1).DivInt(2048)
		check(seam.Sub(Epsilon()))
		check(seam.Add(Epsilon()))
	}
}

func TestQuarterTurnsAreExact(t *testing.T) {
	assert.Equal(t, IdentityRot(), RotOf(Num{}))
	assert.Equal(t, Rot{Sin: One()}, RotOf(HalfPi()))
	assert.Equal(t, Rot{Cos: Int(-1)}, RotOf(Pi()))
	assert.Equal(t, IdentityRot(), RotOf(TwoPi()))

	assert.Equal(t, Num{}, V(0, 0).Angle())
	assert.Equal(t, Num{}, V(3, 0).Angle())
	assert.Equal(t, HalfPi(), V(0, 3).Angle())
	assert.Equal(t, Pi(), V(-3, 0).Angle())
	assert.Equal(t, HalfPi().Neg(), V(0, -3).Angle())
}

func TestAtan2(t *testing.T) {
	g := newGauge(t, 0.52)
	check := func(y, x Num) { g.check(Atan2(y, x), oracleAtan2(oracleOf(y), oracleOf(x)), y, x) }
	for y, x := range pairs() {
		check(y, x)
	}
	for i := range 512 {
		for _, x := range []Num{One(), {2*one - 1}, MaxNum()} {
			check(x.Mul(Ratio(i, 512)), x)
		}
	}
}

func TestAngleConstants(t *testing.T) {
	assert.Equal(t, rounded(oraclePi(), fracBits-1).Int64(), HalfPi().Raw())
	assert.Equal(t, rounded(oraclePi(), fracBits).Int64(), Pi().Raw())
	assert.Equal(t, rounded(oraclePi(), fracBits+1).Int64(), TwoPi().Raw())
}

func TestTrigTables(t *testing.T) {
	for i := range int64(257) {
		sin, _ := oracleSinCos(bigQuo(bigMul(oraclePi(), big.NewInt(i)), big.NewInt(512)))
		assert.Equal(t, rounded(sin, 62).Int64(), sines[i], "sines[%d]", i)
		angle := oracleAtan2(oracleOf(Int(i)), oracleOf(Int(256)))
		assert.Equal(t, rounded(angle, 40).Int64(), arctangents[i], "arctangents[%d]", i)
	}
}
