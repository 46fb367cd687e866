// Package allocs counts allocations. Only tests may import it.
package allocs

import (
	"runtime/debug"
	"testing"
)

// PerRun is [testing.AllocsPerRun] with the runtime at rest. That counts for the whole process,
// and the collector and the scavenger allocate now and then while they clear up after earlier tests.
func PerRun(runs int, f func()) float64 {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	debug.FreeOSMemory()
	return testing.AllocsPerRun(runs, f)
}
