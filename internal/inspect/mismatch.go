package inspect

import (
	"bytes"
	"iter"
	"reflect"
	"slices"

	"github.com/retick/retick/input"
	"github.com/retick/retick/session/desync"
)

// An inputMismatch is the first step to which two logs give different things.
type inputMismatch struct {
	Frame int      `json:"frame"` // that it starts from
	Seats []int    `json:"seats"` // that differ in it
	Steps [2]*step `json:"steps"`
	Count int      `json:"count"` // of all the steps that differ
}

// A hashMismatch is the first frame for which two files have different hashes.
type hashMismatch struct {
	Frame      int            `json:"frame"`
	Values     [2]desync.Hash `json:"values"`
	LastAgreed *int           `json:"last_agreed"` // the frame before it that both logs hashed
	AgreeAgain *int           `json:"agree_again"` // the first such frame after it, as after a recovery
}

// compareLogs finds the first mismatches in the frames that both logs hold.
func (c *Comparison) compareLogs() {
	a, b := c.files[0], c.files[1]
	if a.log == nil || b.log == nil {
		return
	}
	first, last := max(a.log.First, b.log.First), min(a.log.Last, b.log.Last)
	if first > last {
		return
	}
	c.Shared = &[2]int{first, last}

	agreed := noFrame
	compareHashes := func(frame int, hashes [2]desync.Hash) {
		if hashes[0] == 0 || hashes[1] == 0 {
			return
		}
		switch c.compared = true; {
		case c.Hashes == nil && hashes[0] == hashes[1]:
			agreed = frame
		case c.Hashes == nil:
			if c.Hashes = (&hashMismatch{Frame: frame, Values: hashes}); agreed != noFrame {
				c.Hashes.LastAgreed = &agreed
			}
		case c.Hashes.AgreeAgain == nil && hashes[0] == hashes[1]:
			c.Hashes.AgreeAgain = new(frame)
		}
	}
	compareHashes(first, c.hashesAt(first))

	same := sameGiven(a, b)
	next, stop := iter.Pull(b.steps(first, last))
	defer stop()
	for ours := range a.steps(first, last) {
		theirs, ok := next()
		if !ok {
			break
		}
		var seats []int
		for seat := range min(len(ours.Seats), len(theirs.Seats)) {
			if !same(&ours.Seats[seat], &theirs.Seats[seat]) {
				seats = append(seats, seat)
			}
		}
		if seats != nil && c.Inputs == nil {
			c.Inputs = &inputMismatch{Frame: ours.Frame, Seats: seats}
		}
		if c.compared = true; seats != nil {
			c.Inputs.Count++
		}
		compareHashes(ours.Frame+1, [2]desync.Hash{desync.Hash(ours.Hash), desync.Hash(theirs.Hash)})
	}
	if c.Inputs != nil {
		c.Inputs.Steps = [2]*step{a.step(c.Inputs.Frame), b.step(c.Inputs.Frame)}
	}
}

// sameGiven returns a test of whether a seat gave the same to a step of each log. Where
// the games' types differ, it goes by the names of fields and commands.
func sameGiven(a, b *File) func(x, y *input.Seat) bool {
	inputs := sameType(a.log.Manifest.Input.Type, b.log.Manifest.Input.Type)
	commands := reflect.DeepEqual(a.log.Manifest.Commands, b.log.Manifest.Commands)
	return func(x, y *input.Seat) bool {
		switch {
		case !x.Present || !y.Present:
			return x.Present == y.Present
		case commands && !bytes.Equal(x.Commands, y.Commands), !commands && !slices.Equal(a.commands(x), b.commands(y)):
			return false
		case inputs:
			return bytes.Equal(x.Input, y.Input)
		}
		for _, leaves := range (trio{a.input(x), b.input(y)}).leaves(0) {
			if leaves[1].Type != nil && !equal(leaves[0], leaves[1]) {
				return false
			}
		}
		return true
	}
}

func (f *File) commands(seat *input.Seat) (texts []string) {
	for kind, payload := range seat.EachCommand() {
		texts = append(texts, f.command(kind, payload))
	}
	return texts
}
