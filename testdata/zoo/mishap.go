package main

import (
	"os"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
)

// These differ by what surrounds the game, or are wrong on every peer alike.

var (
	environmentPen  = newPen("environment")
	environmentGame = environmentPen.game(payInLocalMoney)
)

func payInLocalMoney(f *sim.Frame) {
	if f.Frame() >= dawn {
		environmentPen.farm.Mut(f).Price = int64(len(os.Getenv("LANG")))
	}
}

var (
	buildPen  = newPen("another-build")
	buildGame = buildPen.game(sellWool)
	// A linker flag stands for an edit after which nobody raised the version.
	fee = "..."
)

func sellWool(f *sim.Frame) {
	if f.Frame() >= dawn {
		buildPen.farm.Mut(f).Price += int64(len(fee))
	}
}

var (
	levelPen  = newPen("another-level")
	levelGame = levelPen.game()
	// The level is whatever file of that name lies in the working folder.
	_ = sim.Asset(levelPen.rules, "level", readLevel())
)

func readLevel() []byte {
	level, _ := os.ReadFile("level.txt")
	return level
}

var (
	overflowPen  = newPen("overflow")
	overflowGame = overflowPen.game(measureTheField)
)

func measureTheField(f *sim.Frame) {
	side := fixed.Int(f.Frame()).MulInt(465) // its square is too large from 46,341 on
	overflowPen.farm.Mut(f).Price = side.Mul(side).Raw()
}

var serializerGame = newPenWith("serializer", input.Options[Input]{Validate: legal, Serializer: twoBits{}}).game()

// twoBits was written before sheep could bleat.
type twoBits struct{}

func (twoBits) Size() int                   { return 1 }
func (twoBits) Encode(dst []byte, in Input) { dst[0] = byte(legal(in).Move + 1) }
func (twoBits) Decode(src []byte) Input     { return Input{Move: int8(src[0]%4) - 1} }

var (
	panicPen  = newPen("panic")
	panicGame = panicPen.game(findTheTrough)
)

func findTheTrough(f *sim.Frame) {
	var troughs [40]uint32
	for _, s := range panicPen.sheep.Edit(f) {
		s.Hunger -= troughs[s.X.Abs().Raw()>>32]
	}
}
