package picture_test

import (
	"bytes"
	"fmt"
	"image/png"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
	"github.com/retick/retick/sim/physics/picture"
)

func Example() {
	rules := sim.NewRules("ball", 1)
	space := physics.Declare(rules, physics.Options{})
	world, _ := sim.NewWorld(&sim.Game{Rules: rules, Start: func(f *sim.Frame) {
		physics.Must(space.Spawn(f, physics.Dynamic(fixed.V(0, 1)), physics.Circle(fixed.Half())))
	}}, sim.Config{Players: 1})

	p, _ := picture.New(space, world, picture.Options{Width: 400, View: fixed.BoxAround(fixed.Vec{}, fixed.V(4, 2))})
	var file bytes.Buffer
	_ = p.WritePNG(&file)
	drawn, _ := png.Decode(&file)
	fmt.Println(drawn.Bounds().Size())
	// Output: (400,200)
}
