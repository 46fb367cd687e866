package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/retick/retick/internal/typed"
	"github.com/retick/retick/snapshot"
)

// A row says when a record applies, and to whom. Its other cells stay in the text.
type row struct {
	place
	first, last int32
	seat        uint8
	ranged      bool // what it sets ends with its last frame
}

var (
	frameRange = regexp.MustCompile(`^(\d+) ?(?:-|\.\.\.?|…|to) ?(\d+)$`)
	// Such as Oct-20, 20. Okt, 10/20, 2026-10-20 and 20.10.26.
	date = regexp.MustCompile(`^(?:\pL{3,4}[ ./-]+\d+|\d+[./-] ?\pL{3,}|\d+/\d+|\d+-\d+-\d+|\d\d?\.\d\d?\.|\d+月)`)
)

// readRows reads the frame and the seat of each row, and puts the rows in order.
func (s *Sheet) readRows(records *splitter) error {
	for {
		r, err := records.next()
		if err != nil {
			return err
		}
		if r.cells == nil {
			break
		}
		if err := s.readRow(r); err != nil {
			return err
		}
	}

	slices.SortFunc(s.rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.seat, b.seat), cmp.Compare(a.line, b.line))
	})
	var latest [snapshot.MaxSeats]row
	for _, r := range s.rows {
		if before := latest[r.seat]; before.line > 0 && before.last >= r.first {
			return s.rowFault(r, frameColumn, fmt.Errorf("line %d has frame %d of seat %d too: merge the two", before.line, r.first, r.seat))
		}
		latest[r.seat] = r
	}
	return nil
}

func (s *Sheet) rowFault(r row, role string, cause error) error {
	return s.fault(record{place: r.place}, s.columns[role], cause)
}

func (s *Sheet) readRow(r record) error {
	filled := false
	for i, cell := range r.cells {
		switch heading := s.header.cell(i); {
		case cell == "" || s.notes[i]:
		case heading == "":
			return s.fault(r, i, fmt.Errorf("%.40q is under no heading: name its column, or put a number with a decimal comma in quotes", cell))
		default:
			filled = true
			s.noteMark(cell)
		}
	}
	if !filled {
		return nil
	}
	if len(s.rows) == maxRows {
		return fmt.Errorf("line %d: a sheet may have %d rows", r.line, maxRows)
	}

	var next row
	if len(s.rows) > 0 {
		next = s.rows[len(s.rows)-1] // an empty frame or seat is that of the row above
	}
	next.place = r.place
	for _, role := range []string{frameColumn, seatColumn} {
		var err error
		switch cell := r.cell(s.columns[role]); {
		case cell == "" && len(s.rows) == 0 && s.columns[role] >= 0:
			err = errors.New("the first row needs one")
		case cell == "":
		case role == frameColumn:
			err = next.setFrames(cell)
		default:
			var seat uint64
			seat, err = parseCount(cell, 0, snapshot.MaxSeats-1)
			next.seat = uint8(seat)
		}
		if err != nil {
			return s.rowFault(next, role, err)
		}
	}
	s.rows, s.Seats = append(s.rows, next), max(s.Seats, int(next.seat)+1)
	return nil
}

func (r *row) setFrames(cell string) error {
	first, last := strings.TrimPrefix(typed.Plain(cell), "'"), ""
	if ends := frameRange.FindStringSubmatch(first); ends != nil {
		first, last = ends[1], ends[2]
	}
	from, err := parseCount(first, 0, MaxFrames-1)
	if err != nil && date.MatchString(first) {
		return fmt.Errorf("%.40q looks like a date, which a spreadsheet makes of a range such as 10-20: write 10..20", cell)
	}
	to := from
	if r.ranged = last != ""; r.ranged && err == nil {
		to, err = parseCount(last, from, MaxFrames-1)
	}
	r.first, r.last = int32(from), int32(to)
	return err
}

// settleFrames ends the match with its last row, unless its length was given.
func (s *Sheet) settleFrames() error {
	given := s.Frames
	for _, r := range s.rows {
		if given >= 0 && int(r.last) >= given {
			return s.rowFault(r, frameColumn, fmt.Errorf("frame %d is past the end: frames, above the header, is %d, and they count from 0", r.last, given))
		}
		s.Frames = max(s.Frames, int(r.last)+1)
	}
	return nil
}
