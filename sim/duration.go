package sim

import (
	"math"
	"time"

	"github.com/retick/retick/fixed"
)

// Steps returns the number of steps nearest to d at the world's tick rate. It is
// at least 1 if d is positive, 0 if not, and at most math.MaxInt32.
func Steps(v View, d time.Duration) int { return stepsIn(v, int64(d), int64(time.Second)) }

// StepsOfSeconds is Steps for a time that a game computes, or keeps in its state.
func StepsOfSeconds(v View, seconds fixed.Num) int {
	return stepsIn(v, seconds.Raw(), fixed.One().Raw())
}

// stepsIn takes the whole seconds apart, so that no product overflows.
func stepsIn(v View, units, perSecond int64) int {
	if units <= 0 {
		return 0
	}
	rate := int64(v.TickRate())
	steps := units/perSecond*rate + (units%perSecond*rate+perSecond/2)/perSecond
	return int(min(max(steps, 1), math.MaxInt32))
}
