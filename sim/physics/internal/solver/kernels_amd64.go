//go:build !purego

package solver

import (
	"math"

	"golang.org/x/sys/cpu"
)

// vectorKernels returns the AVX2 kernels, or nil if the processor lacks that or
// GODEBUG=cpu.avx2=off says so.
func vectorKernels() *kernels {
	if cpu.X86.HasAVX2 {
		return &avx2
	}
	return nil
}

var avx2 = kernels{accelerateAVX2, moveAVX2, weighAVX2, warmAVX2, pushAVX2, relaxAVX2}

// A splat is a constant in every 32 bits of a vector.
type splat [8]int32

func splatOf(n int32) splat { return splat{n, n, n, n, n, n, n, n} }

func four[T int64 | float64](n T) [4]T { return [4]T{n, n, n, n} }

type splats struct {
	impulse, grip, gap, leastGap, total, guess, leastGuess, leastPush, one, leastPivot, freshLoad splat

	lever, leastLever, halfLever, wideOne, oneSquared, magic [4]int64
	dividend                                                 [4]float64
}

// bounds is for the assembly.
var bounds = splats{
	splatOf(maxImpulse), splatOf(maxGrip), splatOf(maxGap), splatOf(-maxGap), splatOf(maxTotal),
	splatOf(maxGuess), splatOf(-maxGuess), splatOf(-maxPush), splatOf(one), splatOf(one / maxGain), splatOf(freshLoad),

	four[int64](maxLever), four[int64](-maxLever), four[int64](1 << leverShift / 2), four[int64](one), four[int64](one * one),
	four(int64(math.Float64bits(1 << 52))), four[float64](one * one),
}

var _ = bounds // the linter does not read assembly

// These take an even number of motions, at least one batch, and nil for no seconds.
// They check no bounds: every slot comes from AddBody.

func accelerateAVX2(motions, pushes []Motion)
func moveAVX2(motions, limits, moved []Motion)
func weighAVX2(batches []batch, seconds []second)
func warmAVX2(batches []batch, seconds []second, motions []Motion)
func pushAVX2(batches []batch, seconds []second, motions []Motion)
func relaxAVX2(batches []batch, seconds []second, motions, moved []Motion)
