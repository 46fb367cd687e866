// Package calls reaches hazards by every kind of call, and from every kind of root.
package calls

import (
	"container/heap"
	"fmt"
	"iter"
	"math/rand"

	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
	"github.com/retick/retick/vet/testdata/calls/util"
)

type pad struct{ X int8 }

var (
	rules = sim.NewRules("calls", 1)
	_     = sim.Input(rules, input.Options[pad]{
		Validate:   func(pad) pad { return pad{int8(rand.Int())} }, // want random
		Predict:    predict,
		Serializer: wire{},
	})
	_     = sim.Cache(rules, func(_ sim.View, n *int) { *n = rand.Int() }) // want random
	space = physics.Declare(rules, physics.Options{})
)

var Game = &sim.Game{
	Rules:  rules,
	Accept: func(sim.View) error { return fmt.Errorf("%d", rand.Int()) }, // want random
	Systems: []sim.System{
		shake, indirect,
		space.StepWith(func(sim.View, physics.Contact) bool { return rand.Int() > 0 }), // want random
		every(func() int { return rand.Int() }),                                        // want random
	},
	Bot:        func(*sim.Bot) { rand.Int() },
	Invariants: []func(sim.View) error{func(sim.View) error { return fmt.Errorf("%d", rand.Int()) }},
}

func predict(pad, int) pad { return pad{int8(rand.Int())} } // want random

type wire struct{}

func (wire) Size() int          { return 1 }
func (wire) Encode([]byte, pad) {}
func (wire) Decode([]byte) pad  { return pad{int8(rand.Int())} } // want random
func (wire) Describe() int      { return rand.Int() }

type plainGame struct{ luck int }

func (g *plainGame) Advance([]input.Seat) { g.luck = rand.Int() } // want random

func every(do func() int) sim.System { return func(*sim.Frame) { do() } }

func shake(*sim.Frame) {
	for range numbers() {
		offset()
	}
}

func offset() int64 { return util.Jitter() + int64(util.Level()) }

func numbers() iter.Seq[int] {
	return func(yield func(int) bool) { yield(rand.Int()) } // want random
}

type spell struct{ cast, draw func() int }

var spells = map[string]spell{"bolt": {
	cast: func() int { return rand.Int() }, // want random
	draw: func() int { return rand.Int() },
}}

type (
	viaValue              struct{}
	viaExpression         struct{}
	viaType               struct{}
	inner                 struct{}
	outer                 struct{ *inner }
	holder[T util.Roller] struct{ item T }
	viaHolder             struct{}
	name                  int
	queue                 []int
)

func (viaValue) Roll() int      { return rand.Int() } // want random
func (viaExpression) Roll() int { return rand.Int() } // want random
func (viaType) Roll() int       { return rand.Int() } // want random
func (*inner) Roll() int        { return rand.Int() } // want random
func (viaHolder) Roll() int     { return rand.Int() } // want random
func (h holder[T]) Roll() int   { return h.item.Roll() }
func (name) String() string     { return fmt.Sprint(rand.Int()) } // want random

func (q queue) Len() int         { return len(q) }
func (queue) Less(int, int) bool { return rand.Int() > 0 } // want random
func (queue) Swap(int, int)      {}
func (queue) Push(any)           {}
func (queue) Pop() any           { return nil }

func indirect(*sim.Frame) {
	spells["bolt"].cast()
	util.Each([]int{1}, func(n *int) { *n = rand.Int() }) // want random
	util.Roll(util.Loose{})
	util.Roll(outer{})
	util.Roll(holder[viaHolder]{})
	util.RollZero[viaType]()
	value, expression := viaValue{}.Roll, viaExpression.Roll
	value()
	expression(viaExpression{})
	_ = fmt.Sprint(name(0))
	heap.Init(queue{})
	defer func() { rand.Int() }() // want random
}

// Draw uses the same helpers, and what it gives them stays its own.
func Draw(sim.View) {
	spells["bolt"].draw()
	util.Each([]int{1}, func(n *int) { *n = rand.Int() })
	util.Roll(util.ForShow{})
	util.RollZero[util.ForShow]()
}
