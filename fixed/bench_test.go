package fixed_test

import (
	"math"
	"testing"

	"github.com/retick/retick/fixed"
)

// Each operation runs over a batch of varied inputs, in a loop of its own so that
// it inlines as it would in a game. Read the ns/call column.
const batch = 4096

type benchmark struct {
	name  string
	batch func()
}

func run(b *testing.B, benchmarks []benchmark) {
	for _, bench := range benchmarks {
		b.Run(bench.name, func(b *testing.B) {
			for b.Loop() {
				bench.batch()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/batch, "ns/call")
		})
	}
}

// inputs returns a batch of numbers from lo to hi, and the same as floats.
func inputs(lo, hi int) (nums *[batch]fixed.Num, floats *[batch]float64) {
	nums, floats = new([batch]fixed.Num), new([batch]float64)
	r := fixed.NewRand(uint64(lo), uint64(hi))
	for i := range batch {
		nums[i] = r.Between(fixed.Int(lo), fixed.Int(hi))
		floats[i] = nums[i].Float64()
	}
	return nums, floats
}

func BenchmarkNum(b *testing.B) {
	x, fx := inputs(-100, 100)
	y, fy := inputs(-4, 4)
	p, fp := inputs(1, 100)
	z, fz := inputs(0, 1)
	var cos [batch]fixed.Num
	run(b, []benchmark{
		{"Add", func() {
			for i := range batch {
				z[i] = x[i].Add(y[i])
			}
		}},
		{"Mul", func() {
			for i := range batch {
				z[i] = x[i].Mul(y[i])
			}
		}},
		{"Div", func() {
			for i := range batch {
				z[i] = x[i].Div(y[i])
			}
		}},
		{"Div_float", func() {
			for i := range batch {
				fz[i] = fx[i] / fy[i]
			}
		}},
		{"Lerp", func() {
			for i := range batch {
				z[i] = x[i].Lerp(y[i], p[i])
			}
		}},
		{"Sqrt", func() {
			for i := range batch {
				z[i] = p[i].Sqrt()
			}
		}},
		{"Sqrt_float", func() {
			for i := range batch {
				fz[i] = math.Sqrt(fp[i])
			}
		}},
		{"Sin", func() {
			for i := range batch {
				z[i] = x[i].Sin()
			}
		}},
		{"Sin_float", func() {
			for i := range batch {
				fz[i] = math.Sin(fx[i])
			}
		}},
		{"SinCos", func() {
			for i := range batch {
				z[i], cos[i] = x[i].SinCos()
			}
		}},
		{"Atan2", func() {
			for i := range batch {
				z[i] = fixed.Atan2(y[i], x[i])
			}
		}},
		{"Atan2_float", func() {
			for i := range batch {
				fz[i] = math.Atan2(fy[i], fx[i])
			}
		}},
		{"Exp", func() {
			for i := range batch {
				z[i] = y[i].Exp()
			}
		}},
		{"Exp_float", func() {
			for i := range batch {
				fz[i] = math.Exp(fy[i])
			}
		}},
		{"Log", func() {
			for i := range batch {
				z[i] = p[i].Log()
			}
		}},
		{"Log_float", func() {
			for i := range batch {
				fz[i] = math.Log(fp[i])
			}
		}},
		{"Pow", func() {
			for i := range batch {
				z[i] = p[i].Pow(y[i])
			}
		}},
		{"Pow_float", func() {
			for i := range batch {
				fz[i] = math.Pow(fp[i], fy[i])
			}
		}},
	})
}

func BenchmarkVec(b *testing.B) {
	x, _ := inputs(-100, 100)
	y, _ := inputs(-4, 4)
	z, _ := inputs(0, 1)
	var u, v, w [batch]fixed.Vec
	for i := range batch {
		v[i], w[i] = fixed.Vec{X: x[i], Y: y[i]}, fixed.RotOf(x[i]).Dir()
	}
	run(b, []benchmark{
		{"Scale", func() {
			for i := range batch {
				u[i] = v[i].Scale(y[i])
			}
		}},
		{"Dot", func() {
			for i := range batch {
				z[i] = v[i].Dot(w[i])
			}
		}},
		{"Len", func() {
			for i := range batch {
				z[i] = v[i].Len()
			}
		}},
		{"Normalize", func() {
			for i := range batch {
				u[i] = v[i].Normalize()
			}
		}},
		{"Rotate", func() {
			for i := range batch {
				u[i] = fixed.Rot{Cos: w[i].X, Sin: w[i].Y}.Apply(v[i])
			}
		}},
	})
}

func BenchmarkText(b *testing.B) {
	x, _ := inputs(-100, 100)
	var texts [batch]string
	for i := range batch {
		texts[i] = x[i].String()
	}
	run(b, []benchmark{
		{"Parse", func() {
			for i := range batch {
				x[i] = fixed.Must(texts[i])
			}
		}},
		{"String", func() {
			for i := range batch {
				texts[i] = x[i].String()
			}
		}},
	})
}

func BenchmarkRand(b *testing.B) {
	var r fixed.Rand
	var draws [batch]int
	run(b, []benchmark{
		{"Uint32", func() {
			for i := range batch {
				draws[i] = int(r.Uint32())
			}
		}},
		{"IntN", func() {
			for i := range batch {
				draws[i] = r.IntN(i + 1)
			}
		}},
	})
}
