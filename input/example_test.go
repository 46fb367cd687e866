package input_test

import (
	"fmt"

	"github.com/retick/retick/input"
)

// A predictor that lets go of a button, and holds a direction for a while.
func ExampleOptions() {
	type Pad struct {
		Move int8
		Jump bool
	}
	pads, _ := input.Define(input.Options[Pad]{
		Predict: func(last Pad, age int) Pad {
			if age > 2 {
				return Pad{}
			}
			return Pad{Move: last.Move}
		},
	})

	seats := pads.Format().NewSeats(2)
	last, guess := &seats[0], &seats[1]
	pads.Set(last, Pad{Move: 1, Jump: true})
	for age := 1; age <= 3; age++ {
		pads.Format().Predict(guess.Input, last.Input, age)
		fmt.Println(age, pads.Get(guess))
	}
	// Output:
	// 1 {1 false}
	// 2 {1 false}
	// 3 {0 false}
}
