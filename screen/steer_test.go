package screen_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/screen"
)

// steered returns what the default makes of a pad, and the names of its buttons. It checks that
// letting go gives the neutral input.
func steered[I any](t *testing.T, pad screen.Reading, options ...input.Options[I]) (I, []string) {
	game, inputs := idle(options...)
	r := open(t, game)
	r.marks(0)
	r.screen.Feed(pad)
	r.screen.Steer(0, &r.seats[0])
	in := inputs.Get(&r.seats[0])
	r.screen.Feed(screen.Reading{Pixel: screen.Point{X: 100, Y: 50}})
	r.screen.Steer(0, &r.seats[0])
	assert.Equal(t, r.Input().Neutral().Data, r.seats[0].Input)
	return in, r.screen.Buttons()
}

func TestFullTiltIsWhatValidateAllowsOrElseOne(t *testing.T) {
	type stick struct {
		X, Y int16
		Z    int8
	}
	in, buttons := steered(t, screen.Reading{X: -0.5, Y: 0.8}, input.Options[stick]{
		Neutral:  stick{Z: 9},
		Validate: func(in stick) stick { in.X = min(max(in.X, -1000), 1000); return in },
	})
	assert.Equal(t, stick{-500, 1, 9}, in)
	assert.Empty(t, buttons)
}

func TestALoneAxisFollowsTheStickEitherWay(t *testing.T) {
	type paddle struct{ Move int8 }
	for pad, want := range map[screen.Reading]int8{{X: -1}: -1, {Y: 1}: 1, {X: 0.6, Y: -0.9}: -1, {X: 0.2}: 0} {
		in, _ := steered[paddle](t, pad)
		assert.Equal(t, want, in.Move, pad)
	}
	type car struct{ Pedal, Turn int8 }
	in, _ := steered[car](t, screen.Reading{X: 1, Y: -1})
	assert.Equal(t, car{-1, 1}, in)
}

func TestButtonsGoToBoolsAndThenToBits(t *testing.T) {
	type keys struct {
		Voice                   uint8
		More                    uint16
		Left, Right, Jump, Fire bool
	}
	pad := screen.Reading{X: -1, Buttons: screen.Buttons{1: true, 3: true, screen.MouseLeft: true}}
	in, buttons := steered(t, pad, input.Options[keys]{Neutral: keys{Voice: 128}})
	assert.Equal(t, keys{Voice: 128, More: 0b10, Left: true, Fire: true}, in)
	assert.Equal(t, []string{"Jump", "Fire", "Bit 0", "Bit 1"}, buttons)

	many, buttons := steered[struct{ Keys [6]bool }](t, pad)
	assert.Equal(t, [6]bool{1: true, 3: true}, many.Keys)
	assert.Len(t, buttons, 4)
}

func TestAnAimFollowsThePointer(t *testing.T) {
	type shooter struct {
		Aim, Move fixed.Vec
		Click     bool
	}
	in, _ := steered[shooter](t, screen.Reading{X: 0.5, Pixel: screen.Point{X: 115, Y: 60}, Buttons: screen.Buttons{screen.MouseLeft: true}})
	assert.Equal(t, shooter{fixed.V(3, -2), fixed.Vec{X: fixed.Half()}, true}, in)
}
