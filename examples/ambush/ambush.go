// Package ambush is a shooter in the dark for 1 to 64 players, seen from above, and a tour of what
// a game can ask of its host.
//
// A scout sees only those who are near, and its client is sent no others. It sees them a moment
// late, so the host judges each shot against where they were then. Under rollback the same
// rules run, and only the drawing keeps the dark.
package ambush

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lag"
	"github.com/retick/retick/snapshot"
)

// Input is what a player holds down during one step.
type Input struct {
	X, Y int8  // from -1 to 1
	Aim  uint8 // in 256ths of a turn
	Fire bool
	Age  uint8 // in frames, of the picture in which the player sees the others
}

// A Scout is a player's character. A seat has one while it is played.
type Scout struct {
	Seat   sim.Seat
	Pos    fixed.Vec
	Aim    uint8
	Reload uint8 // steps
}

// Score is each seat's hits.
type Score [snapshot.MaxSeats]int32

// A Shot is a beam that was fired.
type Shot struct {
	Seat     sim.Seat
	From, To fixed.Vec
	Hit      bool
}

// The game's handles.
var (
	rules  = sim.NewRules("ambush", 1)
	Inputs = sim.Input(rules, input.Options[Input]{Validate: legal})
	Scouts = sim.Component[Scout](rules)
	Scores = sim.Resource[Score](rules)
	Shots  = sim.Event(rules, sim.EventOptions[Shot]{Key: func(s Shot) uint64 { return uint64(s.Seat) }})
	roster = sim.Cache(rules, func(v sim.View, bySeat *[snapshot.MaxSeats]sim.Entity) {
		clear(bySeat[:])
		for e, s := range Scouts.All(v) {
			bySeat[s.Seat%snapshot.MaxSeats] = e
		}
	})
	places = lag.Declare[fixed.Vec, [32]fixed.Vec](rules, "Places")
)

// Game is ambush.
var Game = &sim.Game{Rules: rules, Systems: []sim.System{muster, shoot, walk}, Bot: stalk}

// Policy is how a host and its clients play it.
var Policy = reconcile.Declare(rules, reconcile.Policy{
	Sees:  Sees,
	Hears: inSight,
	Predicts: func(v sim.View, seat sim.Seat, e sim.Entity) bool {
		s, _ := Scouts.Get(v, e)
		return s.Seat == seat
	},
	Stamp: func(to *input.Seat, age int) {
		in := Inputs.Get(to)
		in.Age = uint8(min(age, 255))
		Inputs.Set(to, in)
	},
})

// The field, and how far a scout sees and shoots, in metres.
var (
	Field  = fixed.BoxAround(fixed.Vec{}, fixed.V(20, 12))
	Sight  = fixed.Int(10)
	Radius = fixed.Half() // of a scout
	speed  = fixed.Int(6)
)

const reloadSteps = 40

func legal(in Input) Input {
	in.X, in.Y = min(max(in.X, -1), 1), min(max(in.Y, -1), 1)
	return in
}

// ScoutOf returns a seat's scout, and whether it has one.
func ScoutOf(v sim.View, seat sim.Seat) (Scout, bool) {
	return Scouts.Get(v, roster.Get(v)[seat%snapshot.MaxSeats])
}

// Sees reports whether an entity is in sight of a seat's scout.
func Sees(v sim.View, seat sim.Seat, e sim.Entity) bool {
	other, _ := Scouts.Get(v, e)
	return inSight(v, seat, other.Seat)
}

func inSight(v sim.View, seat, other sim.Seat) bool {
	a, looking := ScoutOf(v, seat)
	b, there := ScoutOf(v, other)
	return looking && there && Field.Clamp(a.Pos).Dist(Field.Clamp(b.Pos)).LessEq(Sight)
}

// muster gives a scout to each seat that is played, and to no other. A client knows of no hidden
// one, and so makes it anew in its prediction. It never shows that, since it is not its own.
func muster(f *sim.Frame) {
	for e, s := range Scouts.All(f) {
		if !f.Present(s.Seat) {
			f.Despawn(e)
		}
	}
	for seat := range f.Seats() {
		if _, has := ScoutOf(f, seat); f.Present(seat) && !has {
			at := fixed.Vec{X: f.Rand().Between(Field.Min.X, Field.Max.X), Y: f.Rand().Between(Field.Min.Y, Field.Max.Y)}
			Scouts.Set(f, f.Spawn(), Scout{Seat: seat, Pos: at, Reload: reloadSteps})
		}
	}
	roster.Rebuild(f)
}

// heading returns the direction of an aim.
func heading(aim uint8) fixed.Vec {
	return fixed.RotOf(fixed.Pi().MulInt(int(aim)).DivInt(128)).Dir()
}

// AimAlong returns the aim that is nearest to a direction.
func AimAlong(direction fixed.Vec) uint8 {
	return uint8(direction.Angle().MulInt(128).Div(fixed.Pi()).Round().Int())
}

// shoot takes out the first scout in each beam, where the shooter saw it. It comes back elsewhere.
func shoot(f *sim.Frame) {
	for shooter, s := range Scouts.Edit(f) {
		in := Inputs.Of(f, s.Seat)
		if s.Aim, s.Pos, s.Reload = in.Aim, Field.Clamp(s.Pos), max(s.Reload, 1)-1; !in.Fire || s.Reload > 0 {
			continue
		}
		way, length, victim := heading(s.Aim), Sight, sim.Entity{}
		for e, seen := range places.All(f, int(in.Age)) {
			to := Field.Clamp(seen).Sub(s.Pos)
			if along := to.Dot(way); e != shooter && along.Sign() > 0 && along.Less(length) && to.Cross(way).Abs().LessEq(Radius) {
				length, victim = along, e
			}
		}
		if s.Reload = reloadSteps; f.Despawn(victim) {
			Scores.Mut(f)[s.Seat%snapshot.MaxSeats]++
		}
		Shots.Emit(f, Shot{s.Seat, s.Pos, s.Pos.Add(way.Scale(length)), !victim.IsNull()})
	}
}

func walk(f *sim.Frame) {
	for e, s := range Scouts.Edit(f) {
		in := Inputs.Of(f, s.Seat)
		s.Pos = Field.Clamp(s.Pos.Add(fixed.V(int(in.X), int(in.Y)).Normalize().Scale(speed.Mul(f.Dt()))))
		places.Record(f, e, s.Pos)
	}
}
