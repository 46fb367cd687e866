package fixed

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestExp(t *testing.T) {
	g := newGauge(t, 0.52)
	check := func(a Num) { g.checkSaturating(a.Exp, oracleExp(oracleOf(a)), a) }
	for a := range singles() {
		check(a)
	}
	// The largest results have the most bits to get right.
	s := newSource()
	for range *samples / 2 {
		check(Int(21).Add(s.within(1)))
	}
	// The choice of shift changes at each power of two, and the range ends at two.
	for octave := range int64(67) {
		edge := rounded(bigMul(oracleLn2(), big.NewInt(octave-34)), fracBits).Int64()
		for raw := edge - 3; raw <= edge+3; raw++ {
			check(Num{raw})
		}
	}
}

func TestLog(t *testing.T) {
	g := newGauge(t, 0.51)
	check := func(a Num) { g.check(a.Log(), oracleLog(oracleOf(a)), a) }
	for a := range singles() {
		if a.Sign() > 0 {
			check(a)
		} else {
			faults(t, notReal, MinNum(), a.Log, a)
		}
	}
	for i := range 256 {
		seam := Ratio(256+i, 256)
		check(seam)
		check(seam.Sub(Epsilon()))
	}
}

func TestPow(t *testing.T) {
	g := newGauge(t, 0.52)
	check := func(a, b Num) {
		pow := func() Num { return a.Pow(b) }
		switch {
		case b.IsZero():
			same(t, One(), pow(), a, b)
		case a.IsZero() && b.Sign() > 0:
			same(t, Num{}, pow(), a, b)
		case a.IsZero():
			faults(t, zeroDivisor, MaxNum(), pow, a, b)
		case a.Sign() < 0 && b != b.Trunc():
			faults(t, notReal, Num{}, pow, a, b)
		default:
			want := oracleExp(oracleMul(oracleLog(new(big.Int).Abs(oracleOf(a))), oracleOf(b)))
			if a.Sign() < 0 && b.Int()%2 != 0 {
				want.Neg(want)
			}
			g.checkSaturating(pow, want, a, b)
		}
	}
	for a, b := range pairs() {
		check(a, b)
	}
	// Hardest of all is a huge result, above all from a base next to 1.
	s := newSource()
	for range *samples {
		a := Num{one + s.num().raw>>1}.Abs().Max(Epsilon())
		if log := a.Log(); magnitude(log.raw) > 44 {
			check(a, Int(21).Add(s.within(1)).Div(log))
		}
	}
}

func TestPowIsExactWhenItCanBe(t *testing.T) {
	for base := -40; base <= 40; base++ {
		power := big.NewInt(one)
		for n := 0; n < 40 && power.IsInt64(); n++ {
			same(t, wrapped(power), Int(base).Pow(Int(n)), Int(base), Int(n))
			power.Mul(power, big.NewInt(int64(base)))
		}
	}
	for a := range singles() {
		same(t, a, a.Pow(One()), a)
	}
	assert.Equal(t, Epsilon(), Int(2).Pow(Int(-32)))
	assert.Equal(t, Int(27), Int(81).Pow(Must("0.75")))
	same(t, One(), Num{}.Exp())
	same(t, Num{}, One().Log())
}

func TestExpTables(t *testing.T) {
	for i := range 256 {
		power := oracleExp(oracleMul(oracleLn2(), oracleOf(Ratio(i, 256))))
		assert.Equal(t, rounded(power, 126), bigWide(powersOfTwo[i]), "powersOfTwo[%d]", i)
		log := oracleLog(oracleOf(Ratio(int(reciprocal(uint8(i))), 1<<16)))
		assert.Equal(t, rounded(log.Neg(log), 120), bigWide(logarithms[i]), "logarithms[%d]", i)
	}
}
