package anim

import "github.com/retick/retick/fixed"

// An Ease shapes the way from one value to the next.
type Ease uint8

// The eases, with the part of the way that each has gone at time t.
const (
	Linear Ease = iota // t
	Hold               // none until t is 1
	In                 // t², which starts slowly
	Out                // 1 - (1-t)², which ends slowly
	InOut              // 3t² - 2t³, which does both
)

// Apply returns the part of the way gone at time t, both from 0 to 1. With
// sim.Timer.Progress and Lerp, it moves a value without a clip.
func (e Ease) Apply(t fixed.Num) fixed.Num {
	t = unit(t)
	switch e {
	case Hold:
		return t.Floor()
	case In:
		return t.Mul(t)
	case Out:
		return t.Mul(fixed.Int(2).Sub(t))
	case InOut:
		return t.Mul(t.Mul(fixed.Int(3).Sub(t.MulInt(2))))
	default:
		return t
	}
}

func unit(t fixed.Num) fixed.Num { return t.Clamp(fixed.Num{}, fixed.One()) }
