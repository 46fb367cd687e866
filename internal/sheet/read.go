package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/retick/retick/internal/typed"
)

// A Sheet is a CSV file that has been read, as far as it can be without the game.
type Sheet struct {
	Match

	text      string
	separator byte
	marks     map[typed.Mark]bool // that its numbers show
	entries   []entry
	header    record
	columns   map[string]int // the fixed ones, by role; -1 if missing
	notes     map[int]bool   // the columns that are not read
	rows      []row          // by frame, then by seat
}

// Read reads a sheet, however it was saved. An error names the line, the column
// and the cause.
func Read(file io.Reader) (*Sheet, error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("a sheet may have %d bytes, and this has more", MaxBytes)
	}
	s := &Sheet{marks: map[typed.Mark]bool{}, notes: map[int]bool{}}
	if s.text, err = typed.Decode(data); err != nil {
		return nil, err
	}
	if err := s.findHeader(); err != nil {
		return nil, err
	}
	if err := s.findColumns(); err != nil {
		return nil, err
	}

	records := s.splitAt(place{line: 1})
	if err := s.readHead(records); err != nil {
		return nil, err
	}
	if err := s.readRows(records); err != nil {
		return nil, err
	}
	if err := s.settleFrames(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Sheet) splitAt(start place) *splitter {
	return &splitter{text: s.text, separator: s.separator, place: start}
}

// findHeader picks the separator by which some row looks most like a header. That
// is surer than a line such as "sep=;", which outlives the saving of its file.
func (s *Sheet) findHeader() error {
	best, fault := 0, error(nil)
	for _, separator := range []byte(",;\t|") {
		records := splitter{text: s.text, separator: separator, place: place{line: 1}}
		for n := 0; n <= maxHeadRows && best < sureHeader; n++ {
			r, err := records.next()
			if fault = cmp.Or(fault, err); r.cells == nil {
				break
			}
			if score := headerScore(r); score > best {
				best, s.separator, s.header = score, separator, record{r.place, slices.Clone(r.cells)}
			}
		}
	}
	switch {
	case best > 0:
		return nil
	case strings.TrimSpace(s.text) == "":
		return errors.New("the file is empty")
	}
	return cmp.Or(fault, errors.New(`no line is a header with a column called "frame", such as frame,seat,move`))
}

const sureHeader = 2

func headerScore(r record) int {
	has := func(role string) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool { return roleOf(cell) == role })
	}
	hasNumber := func() bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool { return startsAsNumber.MatchString(cell) })
	}
	switch {
	case !has(frameColumn):
		return 0
	case has(seatColumn):
		return sureHeader
	case len(r.cells) > 1 && !hasNumber(): // not "frames,600"
		return 1
	}
	return 0
}

func (s *Sheet) findColumns() error {
	s.columns = map[string]int{frameColumn: -1, seatColumn: -1, presentColumn: -1, commandsColumn: -1}
	for i, heading := range s.header.cells {
		role := roleOf(heading)
		switch earlier, fixed := s.columns[role]; {
		case fixed && earlier >= 0:
			return s.twice(i, earlier)
		case fixed:
			s.columns[role] = i
		case role == notesColumn:
			s.notes[i] = true
		}
	}
	return nil
}

func (s *Sheet) twice(column, earlier int) error {
	return s.fault(s.header, column, fmt.Errorf("column %d is the same one", earlier+1))
}

// fault says in which cell below the header an error is.
func (s *Sheet) fault(r record, column int, cause error) error {
	return r.fault(column, unspell(s.header.cell(column)), cause)
}

// mark returns the decimal mark that settles a number such as 1,234: the only one
// that the other numbers use, or else a point between commas.
func (s *Sheet) mark() typed.Mark {
	switch point, comma := s.marks[typed.Point], s.marks[typed.Comma]; {
	case comma && !point:
		return typed.Comma
	case !comma && (point || s.separator == ','):
		return typed.Point
	}
	return typed.Unknown
}

func (s *Sheet) noteMark(cell string) { s.marks[typed.MarkOf(cell)] = true }
