package cycles

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

// Inputs reads and writes a seat's input.
var Inputs = must(input.Define(input.Options[Input]{Validate: legal}))

// A layout packs plain data alike on every platform. Any encoding that does so would serve.
var (
	states  = must(snapshot.LayoutOf[State]())
	results = must(snapshot.LayoutOf[Result]())
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A Game is one peer's copy of a match. It is a session.Game and a session.Ender.
type Game struct {
	Live    State // to draw
	players int
	slots   []State
	packed  []byte // for Hash, which so allocates nothing
}

// New returns a match at its start.
func New(players int) (*Game, error) {
	if players < 2 || players > MaxRiders {
		return nil, fmt.Errorf("cycles is for 2 to %d players, not %d", MaxRiders, players)
	}
	return &Game{Live: start(players), players: players, packed: make([]byte, states.Type().Size())}, nil
}

// Manifest lists what peers and logs must agree on. Raise Version when the rules change.
func (g *Game) Manifest() snapshot.Manifest {
	return snapshot.Manifest{
		Game: "cycles", Version: 1, TickRate: 60, Players: g.players,
		Input: g.Input().Neutral(), Result: results.Type(),
	}
}

// Input describes what each seat gives to a step.
func (g *Game) Input() *input.Format { return Inputs.Format() }

// Frame returns the number of steps taken.
func (g *Game) Frame() int { return int(g.Live.Frame) }

// Advance takes one step.
func (g *Game) Advance(seats []input.Seat) { g.Live.step(seats) }

// Save copies the live state to a slot.
func (g *Game) Save(slot int) error {
	g.put(slot, &g.Live)
	return nil
}

func (g *Game) put(slot int, s *State) {
	for len(g.slots) <= slot {
		g.slots = append(g.slots, State{})
	}
	g.slots[slot] = *s
}

// Load makes the state in a slot the live state.
func (g *Game) Load(slot int) { g.Live = g.slots[slot] }

// Hash returns a hash of the state in a slot.
func (g *Game) Hash(slot int) uint64 {
	states.Pack(g.packed, &g.slots[slot])
	return xxhash.Sum64(g.packed)
}

// Encode returns the state in a slot as bytes.
func (g *Game) Encode(slot int) []byte { return states.Value(g.slots[slot]).Data }

// Decode puts what Encode returned in a slot. The bytes come from a file or a peer, so it
// refuses all on which a step or a drawing could go wrong.
func (g *Game) Decode(slot int, data []byte) error {
	if len(data) != len(g.packed) {
		return fmt.Errorf("a state of cycles has %d bytes, not %d", len(g.packed), len(data))
	}
	var s State
	if states.Unpack(&s, data); s.Frame < 0 {
		return fmt.Errorf("the state is at frame %d", s.Frame)
	}
	for seat, r := range s.Riders {
		switch {
		case seat >= g.players && r != Rider{}:
			return fmt.Errorf("the state has a rider for seat %d, and the match %d seats", seat, g.players)
		case seat < g.players && (!r.onGrid() || min(r.Heading, r.Next) < North || max(r.Heading, r.Next) > West):
			return fmt.Errorf("rider %d is off the grid or the compass: %+v", seat, r)
		}
	}
	for y := range s.Walls {
		if most := slices.Max(s.Walls[y][:]); int(most) > g.players {
			return fmt.Errorf("row %d has a wall of seat %d, and the match %d seats", y, most-1, g.players)
		}
	}
	g.put(slot, &s)
	return nil
}

// Ended reports whether at most one rider is left.
func (g *Game) Ended() bool { return g.Live.riding() < 2 }

// Result returns a Result, or none if the match has not ended.
func (g *Game) Result() snapshot.Value {
	if !g.Ended() {
		return snapshot.Value{}
	}
	winner := slices.IndexFunc(g.Live.Riders[:], func(r Rider) bool { return r.Riding })
	return results.Value(Result{Winner: int8(winner)}) // -1 is Nobody
}
