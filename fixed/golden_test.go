//go:build !retick_checked

package fixed

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Recorded matches depend on every one of these bits, faults included. A digest
// must never change: a function that needs new results needs a new name.
func TestGoldenDigests(t *testing.T) {
	for _, g := range []struct {
		name, digest string
		results      func(a, b, c Num) []Num
	}{
		{"Add Sub", "9d9f8a7b4e7fe09f", func(a, b, _ Num) []Num { return list(a.Add(b), a.Sub(b), a.Neg(), a.Abs()) }},
		{"Mul", "ea81340b2b0f2bad", func(a, b, _ Num) []Num { return list(a.Mul(b), a.MulInt(b.Int())) }},
		{"Div", "95f866699a230ab9", func(a, b, _ Num) []Num { return list(a.Div(b), a.DivInt(b.Int()), a.Mod(b)) }},
		{"Ratio", "cd0c15269832b6ef", func(a, b, _ Num) []Num { return list(Ratio(a.Int(), b.Int())) }},
		{"Lerp", "031f442a4412c640", func(a, b, c Num) []Num { return list(a.Lerp(b, c), a.Toward(b, c), a.Clamp(b, c)) }},
		{"Round", "681379d8d9a7e9da", func(a, _, _ Num) []Num { return list(a.Floor(), a.Ceil(), a.Round(), a.Trunc(), a.Frac()) }},
		{"Sqrt", "bd0f5cb5576e6e64", func(a, _, _ Num) []Num { return list(a.Sqrt()) }},
		{"Sin Cos", "25a1652960395d6d", func(a, _, _ Num) []Num { return append(list(a.SinCos()), a.Sin(), a.Cos()) }},
		{"Atan2", "57cc68a2bc09626f", func(a, b, _ Num) []Num { return list(Atan2(a, b)) }},
		{"Exp", "b50c1dd54e48d3e8", func(a, _, _ Num) []Num { return list(a.Exp()) }},
		{"Log", "5d326b87231b4d7f", func(a, _, _ Num) []Num { return list(a.Log()) }},
		{"Pow", "998a132e165a176d", func(a, b, _ Num) []Num { return list(a.Pow(b), a.Pow(b.Trunc())) }},
		{"Text", "0314f42757f218e1", textResults},
		{"Vec products", "14ebce6ac4768d19", func(a, b, c Num) []Num {
			v, w := Vec{a, b}, Vec{c, a}
			return append(coordinates(v.Scale(c), v.Div(c), v.Reflect(w)), v.Dot(w), v.Cross(w))
		}},
		{"Vec lengths", "19ab459b3c0c30a5", func(a, b, c Num) []Num {
			v, w := Vec{a, b}, Vec{c, a}
			return append(coordinates(v.Normalize(), v.ClampLen(c), v.Toward(w, b)), v.Len(), v.Dist(w))
		}},
		{"Rot", "fbba9decd5a43a6b", func(a, b, c Num) []Num {
			r, v := RotOf(c), Vec{a, b}
			return coordinates(r.Apply(v), r.Unapply(v), r.Mul(RotToward(v)).Dir())
		}},
		{"Box", "a2dd4c0763274c6a", func(a, b, c Num) []Num { return coordinates(Box{Vec{a, b}, Vec{b, c}}.Center()) }},
		{"Rand", "0d7c9db95be8ea0a", randResults},
	} {
		assert.Equal(t, g.digest, digest(g.results), g.name)
	}
}

// digest makes its own inputs, so that other tests are free to change theirs.
func digest(results func(a, b, c Num) []Num) string {
	random, hash := rand.NewPCG(3, 4), fnv.New64a()
	next := func() Num {
		switch raw, kind := int64(random.Uint64()), random.Uint64(); kind >> 61 {
		case 0:
			return Num{raw>>63<<(kind%64) + int64(kind>>8%3) - 1} // next to zero or a power of two
		case 1, 2, 3:
			return Num{raw >> 26}
		default:
			return Num{raw >> (kind % 64)}
		}
	}
	var bytes [8]byte
	for range 30000 {
		for _, n := range results(next(), next(), next()) {
			binary.LittleEndian.PutUint64(bytes[:], uint64(n.raw))
			hash.Write(bytes[:])
		}
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

func list(nums ...Num) []Num { return nums }

func coordinates(vecs ...Vec) (nums []Num) {
	for _, v := range vecs {
		nums = append(nums, v.X, v.Y)
	}
	return nums
}

func textResults(a, _, _ Num) []Num {
	nums := list(Must(a.String() + "e-3"))
	for _, char := range a.String() {
		nums = append(nums, Int(char))
	}
	return nums
}

func randResults(a, b, c Num) []Num {
	r := NewRand(uint64(a.raw), uint64(b.raw)).Derive(uint64(c.raw))
	n := max(a.Int(), 1)
	nums := list(Num{int64(r.Uint64())}, r.Unit(), r.Between(b, c), Int(r.IntN(n)))
	if r.Chance(b.Int(), n) {
		r.Shuffle(len(nums), func(i, j int) { nums[i], nums[j] = nums[j], nums[i] })
	}
	return nums
}
