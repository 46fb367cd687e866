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

	seat := &pads.Format().NewSeats(1)[0]
	pads.Set(seat, Pad{Move: 1, Jump: true})
	queue := input.NewQueue(pads.Format(), 0)
	queue.Push(seat, 1000)
	for frame := range 4 {
		used := queue.Use(frame)
		fmt.Println(frame, pads.Get(&used))
	}
	// Output:
	// 0 {1 true}
	// 1 {1 false}
	// 2 {1 false}
	// 3 {0 false}
}
