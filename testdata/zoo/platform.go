package main

import (
	"math"
	"unsafe"

	"github.com/retick/retick/sim"
)

// These repeat themselves on one platform, and differ between two.

var (
	fusedPen  = newPen("fused-multiply-add")
	fusedGame = fusedPen.game(weigh)
)

func weigh(f *sim.Frame) {
	if f.Frame() >= dawn {
		share, tare := 1/float64(f.Frame()), float64(max(-f.Frame(), -1))
		fusedPen.farm.Mut(f).Price = int64((share*float64(f.Frame()) + tare) * 1e30)
	}
}

var (
	mathPen  = newPen("math")
	mathGame = mathPen.game(compound)
)

func compound(f *sim.Frame) {
	for year := range 200 {
		if f.Frame() >= dawn {
			mathPen.farm.Mut(f).Price += int64(math.Float64bits(math.Exp(float64(f.Frame()+year)/64)) % 1000)
		}
	}
}

var (
	conversionPen  = newPen("float-to-int")
	conversionGame = conversionPen.game(inflate)
)

func inflate(f *sim.Frame) {
	if f.Frame() >= dawn {
		conversionPen.farm.Mut(f).Price = int64(int32(float64(f.Frame()) * 1e9))
	}
}

var (
	widthPen  = newPen("int-width")
	widthGame = widthPen.game(drawLots)
)

func drawLots(f *sim.Frame) {
	if f.Frame() >= dawn {
		lot := f.Frame()*1103515245 + 12345
		widthPen.farm.Mut(f).Luck = int64(lot >> 16)
	}
}

var (
	paddingPen  = newPen("padding")
	paddingGame = paddingPen.game(payByTheByte)
)

func payByTheByte(f *sim.Frame) {
	if f.Frame() >= dawn {
		paddingPen.farm.Mut(f).Price = int64(unsafe.Sizeof(Sheep{}))
	}
}
