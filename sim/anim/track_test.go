package anim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/anim"
)

func TestATrackHoldsEachValueUntilItsNextKey(t *testing.T) {
	track := anim.Track[int8]{{At: 2, Value: 5}, {At: 4, Value: 6}}
	for time, want := range map[string]int8{"-1": 0, "1.99": 0, "2": 5, "3.99": 5, "4": 6, "99": 6} {
		assert.Equal(t, want, track.At(fixed.Must(time)), time)
	}
}

func TestACurveMovesByTheEaseOfTheKnotThatItLeaves(t *testing.T) {
	for ease, want := range map[anim.Ease][]int{
		anim.Linear: {100, 100, 116, 132, 148, 164, 164},
		anim.Hold:   {100, 100, 100, 100, 100, 164, 164},
		anim.In:     {100, 100, 104, 116, 136, 164, 164},
		anim.Out:    {100, 100, 128, 148, 160, 164, 164},
		anim.InOut:  {100, 100, 110, 132, 154, 164, 164},
	} {
		curve := anim.Curve[fixed.Num]{{At: 3, Value: fixed.Int(100), Ease: ease}, {At: 5, Value: fixed.Int(164)}}
		for i, value := range want {
			assert.Equal(t, fixed.Int(value), curve.At(fixed.Ratio(5+i, 2)), "ease %d, sample %d", ease, i)
		}
	}
	assert.Zero(t, anim.Curve[fixed.Vec]{}.At(fixed.One()))
}

func TestAnEaseStaysFromZeroToOne(t *testing.T) {
	for ease := range anim.InOut + 1 {
		assert.Zero(t, ease.Apply(fixed.MinNum()))
		assert.Equal(t, fixed.One(), ease.Apply(fixed.MaxNum()))
		for below := range int64(100) {
			assert.True(t, ease.Apply(fixed.One().Sub(fixed.FromRaw(below*below*below))).LessEq(fixed.One()))
		}
	}
}
