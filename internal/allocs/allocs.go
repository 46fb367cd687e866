// Package allocs counts allocations. Only tests may import it.
package allocs

import (
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

// PerRun is [testing.AllocsPerRun] with the runtime at rest. That counts for the whole process,
// and the collector and the scavenger allocate now and then while they clear up after earlier tests.
func PerRun(runs int, f func()) float64 {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	debug.FreeOSMemory()
	return testing.AllocsPerRun(runs, f)
}

// Bytes returns how much the process allocates while f runs. The runtime counts small objects
// late, so it can be some hundreds of KiB out.
func Bytes(f func()) uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	before := samples[0].Value.Uint64()
	f()
	metrics.Read(samples)
	return samples[0].Value.Uint64() - before
}
