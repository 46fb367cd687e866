package inspect

import (
	"fmt"
	"iter"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

const maxCommands = 8 // that are shown of one seat in one step

// An outline says what a log holds.
type outline struct {
	First      int          `json:"first"`
	Last       int          `json:"last"`
	Hash       *desync.Hash `json:"hash"` // of the last state
	Finished   bool         `json:"finished"`
	Result     *string      `json:"result"`
	Keyframes  []int        `json:"keyframes"`
	Recoveries []int        `json:"recoveries"`
	Seats      []attendance `json:"seats"`
}

// An attendance says when a seat was played.
type attendance struct {
	Seat     int      `json:"seat"`
	Present  [][2]int `json:"present"` // for the steps from one frame to another
	LeftOut  int      `json:"present_left_out,omitempty"`
	Commands int      `json:"commands"`

	until int // the frame that its last step led to
}

// A step is one of a log, in words.
type step struct {
	From  int          `json:"from"`
	Hash  *desync.Hash `json:"hash"` // of the state that it leads to
	Seats []given      `json:"seats"`
}

// given is what one seat gave to a step.
type given struct {
	Seat     int      `json:"seat"`
	Present  bool     `json:"present"`
	Input    string   `json:"input"`
	Commands []string `json:"commands"`
	LeftOut  int      `json:"commands_left_out,omitempty"`
}

// steps yields those of the steps from one frame to another that the file has.
func (f *File) steps(from, to int) iter.Seq[replay.Step] {
	return func(yield func(replay.Step) bool) {
		if f.log == nil || to <= f.log.First {
			return
		}
		for s, err := range f.log.Steps(from) {
			if err != nil {
				f.fail(err)
			}
			if err != nil || s.Frame >= to || !yield(s) {
				return
			}
		}
	}
}

func (f *File) outline(limit int) *outline {
	l := f.log
	if l == nil {
		return nil
	}
	o := &outline{
		First: l.First, Last: l.Last, Hash: known(f.hash(l.Last)), Finished: l.Finished,
		Keyframes: append([]int{}, l.Keyframes...), Recoveries: append([]int{}, l.Recoveries...),
	}
	if l.Result.Type != nil {
		o.Result = new(brief(l.Result))
	}
	for seat := range l.Manifest.Players {
		o.Seats = append(o.Seats, attendance{Seat: seat, Present: [][2]int{}, until: noFrame})
	}
	for s := range f.steps(l.First, l.Last) {
		for i := range s.Seats {
			o.Seats[i].note(s.Frame, &s.Seats[i], limit)
		}
	}
	return o
}

func (a *attendance) note(frame int, seat *input.Seat, limit int) {
	if !seat.Present {
		return
	}
	switch stayed := a.until == frame; {
	case stayed && a.LeftOut == 0:
		a.Present[len(a.Present)-1][1]++
	case !stayed && len(a.Present) < limit:
		a.Present = append(a.Present, [2]int{frame, frame + 1})
	case !stayed:
		a.LeftOut++
	}
	a.until = frame + 1
	a.Commands += commandsIn(seat)
}

func commandsIn(seat *input.Seat) (n int) {
	for range seat.EachCommand() {
		n++
	}
	return n
}

// step returns the one from a frame, or nil if the file does not have it.
func (f *File) step(from int) *step {
	for s := range f.steps(from, from+1) {
		out := &step{From: from, Hash: known(desync.Hash(s.Hash))}
		for i := range s.Seats {
			out.Seats = append(out.Seats, f.given(i, &s.Seats[i]))
		}
		return out
	}
	return nil
}

func (f *File) given(number int, seat *input.Seat) given {
	g := given{Seat: number, Present: seat.Present, Input: brief(f.input(seat)), Commands: []string{}}
	for kind, payload := range seat.EachCommand() {
		if len(g.Commands) < maxCommands {
			g.Commands = append(g.Commands, clip(f.command(kind, payload)))
		} else {
			g.LeftOut++
		}
	}
	return g
}

func (f *File) input(seat *input.Seat) snapshot.Value {
	return snapshot.Value{Type: f.log.Manifest.Input.Type, Data: seat.Input}
}

func (f *File) command(kind int, payload []byte) string {
	commands := f.log.Manifest.Commands
	if kind < 0 || kind >= len(commands) {
		return fmt.Sprintf("unknown command %d (%x)", kind, payload)
	}
	text, err := commands[kind].Type.Format(payload)
	if err != nil {
		text = fmt.Sprintf("(malformed: %x)", payload)
	}
	return commands[kind].Name + " " + text
}

func (g given) String() string {
	if !g.Present {
		return snapshot.Absent
	}
	text := g.Input
	for _, command := range g.Commands {
		text += " + " + command
	}
	if g.LeftOut > 0 {
		text += " + " + count(g.LeftOut, "more command", "more commands")
	}
	return text
}

// seat returns what a seat gave, in words. The step may be nil.
func (s *step) seat(number int) string {
	if s == nil || number >= len(s.Seats) {
		return "-"
	}
	return s.Seats[number].String()
}
