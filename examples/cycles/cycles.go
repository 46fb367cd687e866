// Package cycles is light cycles for 2 to 4 players, with a state of its own and no ECS. It
// shows all that a session asks of a game: the rules are here, and the rest in session.go.
//
// Each rider leaves a wall behind it, and crashes on meeting one. The last one riding wins.
package cycles

import "github.com/retick/retick/input"

// The grid, and the pace.
const (
	Width        = 48
	Height       = 32
	MaxRiders    = 4
	stepsPerCell = 4
)

// A Heading is a way to ride. As an input, the zero value keeps the last one.
type Heading uint8

// The headings.
const (
	Onward Heading = iota
	North
	East
	South
	West
)

var ways = [...]struct{ x, y int8 }{North: {0, -1}, East: {1, 0}, South: {0, 1}, West: {-1, 0}}

// Input is what a player holds down during one step.
type Input struct{ Steer Heading }

// legal keeps a modified client from steering off the compass.
func legal(in Input) Input {
	if in.Steer > West {
		return Input{}
	}
	return in
}

// Nobody is the Winner when the last riders crash together.
const Nobody = -1

// Result is how a match ended.
type Result struct{ Winner int8 }

// A Rider is a seat's cycle.
type Rider struct {
	X, Y          int8
	Heading, Next Heading // of its last move, and of the coming one
	Riding        bool
}

// State is all that affects the future. It holds no pointer, so assigning it copies it.
type State struct {
	Frame  int32
	Riders [MaxRiders]Rider
	Walls  [Height][Width]uint8 // 0, or 1 plus the seat that rode there
}

func start(players int) (s State) {
	grid := [MaxRiders]Rider{
		{X: 4, Y: 12, Heading: East}, {X: Width - 5, Y: Height - 13, Heading: West},
		{X: 28, Y: 2, Heading: South}, {X: Width - 29, Y: Height - 3, Heading: North},
	}
	for seat, r := range grid[:players] {
		r.Next, r.Riding = r.Heading, true
		s.Riders[seat], s.Walls[r.Y][r.X] = r, uint8(seat+1)
	}
	return s
}

func (s *State) step(seats []input.Seat) {
	s.Frame++
	if s.riding() < 2 {
		return // a session may predict past the end
	}
	for seat := range seats {
		r := &s.Riders[seat]
		r.Riding = r.Riding && seats[seat].Present // who leaves forfeits, and the wall stays
		r.steer(Inputs.Get(&seats[seat]).Steer)
	}
	if s.Frame%stepsPerCell == 0 {
		s.ride()
	}
}

// steer takes any turn but one straight back.
func (r *Rider) steer(to Heading) {
	if to != Onward && to%2 != r.Heading%2 {
		r.Next = to
	}
}

// ride moves all at once, so two that reach a cell together both crash, whatever their seats.
func (s *State) ride() {
	moved := s.Riders
	for seat := range moved {
		if r := &moved[seat]; r.Riding {
			r.X, r.Y, r.Heading = r.X+ways[r.Next].x, r.Y+ways[r.Next].y, r.Next
		}
	}
	for seat, r := range moved {
		free := r.Riding && r.onGrid() && s.Walls[r.Y][r.X] == 0
		for other, o := range moved {
			free = free && (other == seat || !o.Riding || o.X != r.X || o.Y != r.Y)
		}
		if free {
			s.Riders[seat], s.Walls[r.Y][r.X] = r, uint8(seat+1)
		} else {
			s.Riders[seat].Riding = false
		}
	}
}

func (r *Rider) onGrid() bool { return r.X >= 0 && r.X < Width && r.Y >= 0 && r.Y < Height }

func (s *State) riding() (count int) {
	for _, r := range s.Riders {
		if r.Riding {
			count++
		}
	}
	return count
}
