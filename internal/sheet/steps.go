package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

// Steps checks every row against a match, and returns its first frames, each with
// what the seats give to the step from it. The seats are valid until the next.
func (s *Sheet) Steps(match snapshot.Manifest, frames int) (iter.Seq2[int, []input.Seat], error) {
	b, err := s.bind(match)
	if err != nil {
		return nil, err
	}
	trial, commandBytes := b.newCast(), 0
	for _, r := range s.rows {
		if int(r.seat) >= match.Players {
			return nil, s.rowFault(r, seatColumn, fmt.Errorf("the match has seats 0 to %d, not %d", match.Players-1, r.seat))
		}
		trial[r.seat].reach(int(r.first))
		if err := b.apply(r, &trial[r.seat]); err != nil {
			return nil, err
		}
		if commandBytes += len(trial[r.seat].Commands); commandBytes > maxCommandBytes {
			return nil, s.rowFault(r, commandsColumn, fmt.Errorf("a sheet may have %d bytes of commands", maxCommandBytes))
		}
	}

	return func(yield func(int, []input.Seat) bool) {
		cast, seats, rows := b.newCast(), make([]input.Seat, match.Players), s.rows
		for frame := range frames {
			for i := range cast {
				cast[i].reach(frame)
			}
			for ; len(rows) > 0 && int(rows[0].first) == frame; rows = rows[1:] {
				_ = b.apply(rows[0], &cast[rows[0].seat]) // the trial has passed
			}
			for i := range cast {
				if seats[i].CopyFrom(&cast[i].Seat); !seats[i].Present {
					copy(seats[i].Input, match.Input.Data)
				}
			}
			if !yield(frame, seats) {
				return
			}
		}
	}, nil
}

// A player is what a seat's rows have set so far.
type player struct {
	input.Seat
	before input.Seat // the range that it is in
	back   int        // the frame after that range, or 0
}

func (p *player) reach(frame int) {
	if p.back > 0 && frame >= p.back {
		p.CopyFrom(&p.before)
		p.back = 0
	}
	p.ClearCommands()
}

// A binding is a sheet whose columns have been matched with a game's input.
type binding struct {
	*Sheet
	match    snapshot.Manifest
	fields   []boundField
	commands commandReader
	records  *splitter
}

type boundField struct {
	field
	column int
}

func (s *Sheet) bind(match snapshot.Manifest) (*binding, error) {
	b := &binding{Sheet: s, match: match, commands: newCommandReader(match.Commands), records: s.splitAt(place{})}
	fields := inputFields(match.Input)
	names := newDirectory(namesOf(fields))
	for column, heading := range s.header.cells {
		if heading == "" || roleOf(heading) != "" && !s.notes[column] {
			continue
		}
		if s.notes[column] {
			if _, ok := names.find("input." + heading); ok {
				return nil, s.fault(s.header, column, fmt.Errorf("write input.%s for the game's field, or #%[1]s for notes", heading))
			}
			continue
		}
		i, ok := names.find(unspell(heading))
		if !ok {
			err := names.unknown("input field", unspell(heading), frameColumn, seatColumn, presentColumn, commandsColumn)
			return nil, s.fault(s.header, column, fmt.Errorf("%w. To skip a column, begin its name with #", err))
		}
		if j := slices.IndexFunc(b.fields, func(f boundField) bool { return f.offset == fields[i].offset }); j >= 0 {
			return nil, s.twice(column, b.fields[j].column)
		}
		b.fields = append(b.fields, boundField{fields[i], column})
	}
	return b, nil
}

func (b *binding) newCast() []player {
	cast := make([]player, b.match.Players)
	for i := range cast {
		cast[i].Seat = input.Seat{Input: bytes.Clone(b.match.Input.Data), Present: true}
	}
	return cast
}

// apply sets what a row's cells give.
func (b *binding) apply(r row, to *player) error {
	b.records.place = r.place
	cells, err := b.records.next()
	if err != nil {
		return err
	}
	if r.ranged {
		to.before.CopyFrom(&to.Seat)
		to.back = int(r.last) + 1
	}
	if cell := cells.cell(b.columns[presentColumn]); cell != "" {
		if to.Present, err = parseTruth(cell); err != nil {
			return b.rowFault(r, presentColumn, err)
		}
	}
	for _, f := range b.fields {
		if cell := cells.cell(f.column); cell != "" {
			if err := parseValue(f.field, to.Input, cell, b.mark()); err != nil {
				return b.fault(cells, f.column, err)
			}
		}
	}

	switch cell := cells.cell(b.columns[commandsColumn]); {
	case cell == "":
	case r.last > r.first:
		err = errors.New("a command is given on one frame, not on a range")
	case !to.Present:
		err = errors.New("a seat that is not present can give no command")
	default:
		err = b.commands.read(&to.Seat, cell)
	}
	if err != nil {
		return b.rowFault(r, commandsColumn, err)
	}
	return nil
}
