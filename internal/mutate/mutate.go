// Package mutate gives fuzz targets their inputs. Only tests may import it.
//
// Plain go test runs a target on its seeds alone, so each seed comes with damaged copies, which
// are the same on every run and platform. scripts/fuzz runs the targets for longer.
package mutate

import (
	"encoding/binary"
	"flag"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
)

// Seed adds what Of returns to a target that has one argument.
func Seed[T string | []byte](f *testing.F, count int, seeds ...T) {
	for _, input := range Of(count, seeds...) {
		f.Add(input)
	}
}

// Of returns the seeds, and count damaged copies of them. Under -fuzz it makes no copies, since
// the fuzzer would spend as long on each as on a sound input. A slow build makes a twentieth.
func Of[T string | []byte](count int, seeds ...T) []T {
	if fuzz := flag.Lookup("test.fuzz"); fuzz != nil && fuzz.Value.String() != "" {
		return seeds
	}
	if isSlow() {
		count /= 20
	}
	return withCopies(count, seeds)
}

// isSlow reports whether this is a build that CI emulates, or runs under the race detector.
func isSlow() bool {
	build, known := debug.ReadBuildInfo()
	return runtime.GOARCH != "amd64" && runtime.GOARCH != "386" ||
		known && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func withCopies[T string | []byte](count int, seeds []T) []T {
	inputs, random := slices.Clone(seeds), rand.New(rand.NewPCG(1, 2))
	for i := range count {
		data := slices.Clone([]byte(seeds[i%len(seeds)]))
		for range 1 + random.IntN(3) {
			data = damage(random, data)
		}
		inputs = append(inputs, T(data))
	}
	return inputs
}

// edges are where a length, a count or a sign tends to go wrong.
var edges = [...]uint64{0, 1, 0x7f, 0x80, 0xff, 0xffff, 1<<31 - 1, 1 << 31, 1<<32 - 1, 1<<63 - 1, 1<<64 - 1}

func damage(random *rand.Rand, data []byte) []byte {
	if len(data) == 0 {
		return []byte{byte(random.Uint32())}
	}
	at, edge := random.IntN(len(data)), edges[random.IntN(len(edges))]
	end := min(at+1+random.IntN(16), len(data))
	switch random.IntN(10) {
	case 0:
		return data[:at]
	case 1:
		return slices.Delete(data, at, end)
	case 2:
		return slices.Insert(data, random.IntN(len(data)), slices.Clone(data[at:end])...)
	case 3:
		return slices.Replace(data, at, at+1, binary.AppendUvarint(nil, edge)...)
	case 4:
		copy(data[at:], binary.LittleEndian.AppendUint32(nil, uint32(edge)))
	case 5:
		data[at] = byte(random.Uint32())
	case 6: // which keeps text within its own alphabet
		data[at] = data[random.IntN(len(data))]
	default:
		data[at] ^= 1 << random.IntN(8)
	}
	return data
}
