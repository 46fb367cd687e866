// Command zoo has small games, each with one bug of its own kind, for trying the tools on:
//
//	go run ./testdata/zoo synctest --game map-order
//
// They share a pen, in which each player walks a sheep. Every bug sleeps until frame 100, or
// until a sheep has walked far enough.
package main

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/harness"
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
)

func main() {
	harness.Main(
		newPen("healthy").game(),
		mapOrderGame, selectGame, clockGame, randomGame, mapHashGame, sortGame,
		fusedGame, mathGame, conversionGame, widthGame, paddingGame,
		globalGame, flagGame, closureGame, survivorGame, staleGame,
		pointerGame, readOnlyGame, drawingGame, assetGame,
		environmentGame, buildGame, levelGame, overflowGame, serializerGame, panicGame,
	)
}

// dawn is the step in which most of the bugs wake.
const dawn = 100

type (
	Input struct {
		Move  int8
		Bleat bool
	}
	Sheep struct {
		Seat   sim.Seat
		X      fixed.Num
		Wool   int64
		Hunger uint32
	}
	Grass struct{ Height int32 }
	// An Almanac follows from the rest, and so spreads any difference in the same step.
	Almanac struct{ Sum int64 }
	Farm    struct{ Luck, Price int64 }
)

type pen struct {
	rules   *sim.Rules
	inputs  sim.InputHandle[Input]
	sheep   *sim.ComponentHandle[Sheep]
	grass   *sim.ComponentHandle[Grass]
	almanac sim.ResourceHandle[Almanac]
	farm    sim.ResourceHandle[Farm]
}

func legal(in Input) Input { return Input{min(max(in.Move, -1), 1), in.Bleat} }

func newPen(name string) pen { return newPenWith(name, input.Options[Input]{Validate: legal}) }

func newPenWith(name string, options input.Options[Input]) pen {
	r := sim.NewRules(name, 1)
	return pen{r, sim.Input(r, options), sim.Component[Sheep](r), sim.Component[Grass](r), sim.Resource[Almanac](r), sim.Resource[Farm](r)}
}

// game puts a game's own systems between those that all have.
func (p pen) game(own ...sim.System) *sim.Game {
	return &sim.Game{Rules: p.rules, Start: p.start, Systems: append(append([]sim.System{p.walk}, own...), p.record)}
}

func (p pen) start(f *sim.Frame) {
	for seat := range f.Seats() {
		p.sheep.Set(f, f.Spawn(), Sheep{Seat: seat})
	}
	p.grass.Set(f, f.Spawn(), Grass{Height: 10})
}

func (p pen) walk(f *sim.Frame) {
	for _, s := range p.sheep.Edit(f) {
		s.X = s.X.Add(fixed.Int(p.inputs.Of(f, s.Seat).Move))
		s.Hunger++
	}
}

func (p pen) record(f *sim.Frame) {
	sum := p.farm.Get(f).Luck + p.farm.Get(f).Price
	for _, s := range p.sheep.All(f) {
		sum += s.Wool
	}
	for _, g := range p.grass.All(f) {
		sum += int64(g.Height)
	}
	p.almanac.Mut(f).Sum += sum
}
