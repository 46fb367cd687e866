package fixed

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRotApply(t *testing.T) {
	s, g := newSource(), newGauge(t, 2)
	for range *samples {
		r, v := RotOf(s.num()), Vec{s.within(1 << 29), s.within(1000)}
		cos, sin, x, y := oracleOf(r.Cos), oracleOf(r.Sin), oracleOf(v.X), oracleOf(v.Y)
		turned, back := r.Apply(v), r.Unapply(v)
		g.check(turned.X, bigSub(oracleMul(cos, x), oracleMul(sin, y)))
		g.check(turned.Y, bigAdd(oracleMul(sin, x), oracleMul(cos, y)))
		g.check(back.X, bigAdd(oracleMul(cos, x), oracleMul(sin, y)))
		g.check(back.Y, bigSub(oracleMul(cos, y), oracleMul(sin, x)))
	}
	assert.Equal(t, V(-2, 1), RotOf(HalfPi()).Apply(V(1, 2)))
	assert.Equal(t, Vec{MinNum(), MaxNum()}, IdentityRot().Apply(Vec{MinNum(), MaxNum()}))
}

func TestRotAnglesAdd(t *testing.T) {
	s := newSource()
	for range *samples {
		a, b := s.within(1), s.within(2)
		assert.InDelta(t, a.Raw(), RotOf(a).Angle().Raw(), 1)
		assert.InDelta(t, a.Add(b).Raw(), RotOf(a).Mul(RotOf(b)).Angle().Raw(), 4)
	}
}

func TestRotNormalizeUndoesDrift(t *testing.T) {
	r, turn := IdentityRot(), RotOf(Ratio(1, 60))
	for range 10000 {
		r = r.Mul(turn)
	}
	assert.Greater(t, r.Dir().Len().Sub(One()).Abs().Raw(), int64(100))
	assert.InDelta(t, One().Raw(), r.Normalize().Dir().Len().Raw(), 1)
	assert.InDelta(t, r.Angle().Raw(), r.Normalize().Angle().Raw(), 1)
	assert.Equal(t, IdentityRot(), Rot{}.Normalize())
	assert.Equal(t, Rot{Must("0.6"), Must("0.8")}, RotToward(V(3, 4)))
}
