package sim_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

func TestATimeIsTheNearestNumberOfSteps(t *testing.T) {
	for _, c := range []struct {
		rate     int
		duration time.Duration
		seconds  fixed.Num
		want     int
	}{
		{60, 0, fixed.Num{}, 0},
		{60, math.MinInt64, fixed.MinNum(), 0},
		{60, 1, fixed.Epsilon(), 1},
		{60, 2 * time.Second / 60, fixed.Ratio(2, 60), 2},
		{60, 2900 * time.Millisecond, fixed.Must("2.9"), 174},
		{20, 124 * time.Millisecond, fixed.Must("0.124"), 2},
		{20, 125 * time.Millisecond, fixed.Must("0.125"), 3},
		{1000, 2e6 * time.Second, fixed.Int(2_000_000), 2e9},
		{1000, math.MaxInt64, fixed.MaxNum(), math.MaxInt32},
	} {
		world := newWorld(t, &sim.Game{Rules: toyRules, TickRate: c.rate}, 1)
		assert.Equal(t, c.want, sim.Steps(world, c.duration), c)
		assert.Equal(t, c.want, sim.StepsOfSeconds(world, c.seconds), c)
	}
}
