// Command rogue is a clean game in another style: a constructor, methods,
// interfaces and generics. Nothing in it may be reported.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"iter"
	"log"
	"math/rand"
	"slices"
	"sort"
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

type (
	pad   struct{ X, Y int8 }
	actor struct {
		Brain  uint8
		Health int16
		Luck   fixed.Rand
		Name   sim.String[[16]byte]
	}
	cell struct{ X, Y int16 }
)

type game struct {
	rules   *sim.Rules
	actors  *sim.ComponentHandle[actor]
	cells   *sim.ComponentHandle[cell]
	walkers *sim.Query2[actor, cell]
	looking *sim.Query2[actor, cell]
	space   *physics.Space
	brains  []brain
	loot    map[string]int16
	drawn   int
}

// The one global is a handle, which is fine whoever declares it.
var stunned *sim.TagHandle

func newGame(difficulty int16) (*game, *sim.Game) {
	g := &game{rules: sim.NewRules("rogue", 1), loot: map[string]int16{}}
	sim.Input[pad](g.rules)
	g.actors, g.cells = sim.Component[actor](g.rules), sim.Component[cell](g.rules)
	g.walkers, g.looking = sim.Join2(g.actors.Read(), g.cells.Write()), sim.Join2(g.actors.Read(), g.cells.Read())
	stunned = sim.Tag(g.rules, "Stunned")
	g.space = physics.Declare(g.rules, physics.Options{})
	g.brains = []brain{idle{}, &chaser{speed: difficulty}}
	stock := func(name string, worth int16) { g.loot[name] = worth }
	stock("gem", 5)
	return g, &sim.Game{Rules: g.rules, Start: g.start, Systems: []sim.System{g.think, when(2, g.decay), g.space.Step}}
}

// Systems is for a caller that is not here, so nothing is known of g.
func (g *game) Systems() []sim.System { return []sim.System{g.think} }

func when(period int, system sim.System) sim.System {
	return func(f *sim.Frame) {
		if f.Frame()%period == 0 {
			system(f)
		}
	}
}

// A turn lasts for one system.
type turn struct {
	*sim.Frame
	self  *cell
	moves stack[cell]
}

type brain interface{ think(t *turn) }

type idle struct{}

func (idle) think(*turn) {}

type chaser struct{ speed int16 }

func (c *chaser) think(t *turn) {
	t.self.X += c.speed
	t.moves.push(*t.self)
}

type stack[T any] struct{ items []T }

func (s *stack[T]) push(item T) { s.items = append(s.items, item) }

func (s *stack[T]) drain() iter.Seq[T] {
	return func(yield func(T) bool) {
		for len(s.items) > 0 && yield(s.items[len(s.items)-1]) {
			s.items = s.items[:len(s.items)-1]
		}
	}
}

func squarePlus[T ~float64 | ~int16](a, b T) T { return a*a + b }

func apply(c *cell, do func(*cell)) { do(c) }

func visit(c *cell, do func(*cell)) { apply(c, do) }

func either[T any](first bool, a, b *T) *T {
	if first {
		return a
	}
	return b
}

func (g *game) start(f *sim.Frame) {
	for seat := range f.Seats() {
		e := physics.Must(g.space.Spawn(f, physics.Dynamic(fixed.Vec{}), physics.Circle(fixed.One())))
		g.space.Mut(f, e).ApplySpinImpulse(fixed.One())
		g.actors.Set(f, e, actor{Luck: f.Rand().Derive(uint64(seat))}).Name.Set(fmt.Sprintf("hero %d", seat))
	}
}

type readingOrder []cell

func (s readingOrder) Len() int      { return len(s) }
func (s readingOrder) Swap(i, j int) { s[i], s[j] = s[j], s[i] }

func (s readingOrder) Less(i, j int) bool {
	a, b := s[i], s[j]
	return a.Y < b.Y || a.Y == b.Y && a.X < b.X
}

func (g *game) think(f *sim.Frame) {
	t := &turn{Frame: f}
	var farthest cell
	for _, row := range g.looking.All(f) {
		visit(row.B, func(c *cell) { farthest.Y = c.Y })
		farthest = *either(row.B.X > farthest.X, row.B, &farthest)
	}
	for _, row := range g.walkers.All(f) {
		t.self = row.B
		g.brains[row.A.Brain].think(t)
		visit(row.B, func(c *cell) { c.Y++ })
		luck := row.A.Luck
		either(luck.Chance(1, 2), row.B, &farthest).Y++
	}
	moves := slices.Collect(t.moves.drain())
	sort.Sort(readingOrder(moves))
	slices.SortStableFunc(moves, func(a, b cell) int { return cmp.Compare(a.Y, b.Y) })
}

func (a *actor) hurt(f *sim.Frame, most int16) {
	a.Health -= int16(a.Luck.IntN(int(most)) + f.Frame()%2)
}

func (g *game) decay(f *sim.Frame) {
	for e, a := range g.actors.Edit(f) {
		stunned.Set(f, e)
		a.hurt(f, squarePlus(g.loot["gem"], 1))
	}
}

func (g *game) draw(v sim.View) {
	g.drawn++
	for _, row := range g.looking.All(v) {
		fmt.Println(row.A.Name, float64(row.B.X)*1.5+rand.Float64())
	}
}

func main() {
	players := flag.Int("players", 2, "")
	flag.Parse()
	g, rules := newGame(2)
	world, err := sim.NewWorld(rules, sim.Config{Players: *players, Seed: uint64(time.Now().UnixNano())})
	if err != nil {
		log.Fatal(err)
	}
	var hero sim.Entity
	world.Run(func(f *sim.Frame) { hero = f.Spawn() })
	for range time.Tick(time.Second / 60) {
		world.Advance(make([]input.Seat, *players))
		g.draw(world)
		fmt.Println(hero)
	}
}
