package harness

import (
	"runtime"
	"slices"
	"time"
)

// samples are the times that one operation took.
type samples []time.Duration

// lap adds the time since *start, and starts the next lap.
func (s *samples) lap(start *time.Time) {
	*s = append(*s, time.Since(*start))
	*start = time.Now()
}

// median returns the median in nanoseconds. Unlike the mean, it ignores the
// moments when a shared machine was busy elsewhere.
func (s samples) median() float64 {
	if len(s) == 0 {
		return 0
	}
	return float64(slices.Sorted(slices.Values(s))[len(s)/2])
}

// lapCost returns what a lap of nothing takes, in nanoseconds.
func lapCost() float64 {
	const laps = 1001
	s, start := make(samples, 0, laps), time.Now()
	for range laps {
		s.lap(&start)
	}
	return s.median()
}

// allocations returns how many times the process has allocated.
func allocations() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Mallocs
}
