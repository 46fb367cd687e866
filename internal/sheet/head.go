package sheet

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/retick/retick/internal/typed"
	"github.com/retick/retick/snapshot"
)

// A Match is what a sheet says of its match, above its header and by its rows.
type Match struct {
	Game    string  // or ""
	Players int     // or 0
	Seats   int     // one more than the highest seat that has a row
	Seed    *uint64 // or nil
	Frames  int     // as given, or else up to the last row; -1 with neither

	Unfinished bool // the match was broken off
	Recoveries int  // how many its log held, which a sheet cannot
}

// An entry is a row above the header that has a key and a value. Most others are notes.
type entry struct {
	place
	column     int // of the value
	key, value string
	more       string // the cell after the value
}

func (e entry) fault(cause error) error { return record{place: e.place}.fault(e.column, e.key, cause) }

func nearestKey(text string) (key string, slips int) {
	return typed.Nearest(text, []string{gameKey, playersKey, seedKey, framesKey, finishedKey, snapshotKey, recoveriesKey})
}

func isKey(text string) bool {
	group, _, dotted := strings.Cut(strings.ToLower(text), ".")
	_, slips := nearestKey(text)
	return slips == 0 || dotted && (group == setupKey || group == assetKey)
}

// sole refuses a number that the separator may have cut in two.
func (e entry) sole() error {
	if startsAsNumber.MatchString(e.more) {
		return e.fault(fmt.Errorf("%.20q is followed by %.20q: write one value, in quotes if it has a comma", e.value, e.more))
	}
	return nil
}

var (
	startsAsNumber = regexp.MustCompile(`^'?[+-]?\d`)
	keyAndValue    = regexp.MustCompile(`^([^:=,;\t]+?)(?:\s*[:=,;\t]\s*(.+)|\s+('?\d+))$`)
)

// entryOf reads "seed,7" from two cells, or "seed: 7" from one.
func entryOf(r record) (e entry, ok bool) {
	var filled []int
	for i, cell := range r.cells {
		if cell != "" {
			filled = append(filled, i)
		}
	}
	first := filled[0]
	if parts := keyAndValue.FindStringSubmatch(r.cells[first]); parts != nil && r.cells[first][0] != '"' {
		return entry{r.place, first, parts[1], parts[2] + parts[3], r.cell(first + 1)}, true
	}
	if len(filled) == 1 {
		return entry{place: r.place, column: first + 1, key: r.cells[first]}, isKey(r.cells[first])
	}
	key, value := first, filled[1]
	if len(filled) == 2 && isKey(r.cells[value]) && !isKey(r.cells[key]) { // the columns have been moved about
		key, value = value, key
	}
	name := strings.TrimSpace(strings.TrimRight(r.cells[key], ":="))
	return entry{r.place, value, unspell(name), r.cells[value], r.cell(value + 1)}, true
}

// readHead reads up to the header, and past it.
func (s *Sheet) readHead(records *splitter) error {
	s.Frames = -1
	given := map[string]int32{}
	for {
		r, err := records.next()
		if err != nil || r.place == s.header.place {
			return err
		}
		if frame := s.columns[frameColumn]; startsAsNumber.MatchString(r.cell(frame)) && isCount(r.cell(s.columns[seatColumn])) {
			return s.fault(r, frame, fmt.Errorf("this row is above the header, which is on line %d", s.header.line))
		}
		e, ok := entryOf(r)
		if !ok {
			continue
		}
		key, slips := nearestKey(e.key)
		switch {
		case e.value == "":
			return e.fault(errors.New("its value is missing: give one, or begin the line with # if it is a note"))
		case slips > 0:
			s.entries = append(s.entries, e)
			if strings.HasPrefix(typed.Name(e.key), setupKey) {
				s.noteMark(e.value)
			}
			continue
		case given[key] > 0:
			return e.fault(fmt.Errorf("line %d gives it too", given[key]))
		}
		given[key] = e.line
		if err := s.set(key, e.value); err != nil {
			return e.fault(err)
		}
		if err := e.sole(); err != nil {
			return err
		}
	}
}

func isCount(cell string) bool {
	_, err := typed.Whole(cell)
	return err == nil
}

func (m *Match) set(key, value string) (err error) {
	count := func(to *int, least, most uint64) error {
		n, err := parseCount(value, least, most)
		*to = int(n)
		return err
	}
	switch key {
	case gameKey:
		m.Game = unspell(value)
	case playersKey:
		err = count(&m.Players, 1, snapshot.MaxSeats)
	case framesKey:
		err = count(&m.Frames, 0, MaxFrames)
	case recoveriesKey:
		err = count(&m.Recoveries, 0, MaxFrames)
	case seedKey:
		m.Seed = new(uint64)
		*m.Seed, err = parseCount(value, 0, math.MaxUint64)
	case finishedKey:
		var finished bool
		finished, err = parseTruth(value)
		m.Unfinished = !finished
	case snapshotKey:
		err = errors.New("its log began at a stored state, which a sheet does not hold: export the log of a peer that played from the start, or delete this line to play these inputs from frame 0")
	}
	return err
}

// Setup returns a game's default setup, changed as the sheet says. A key that is
// neither the match's nor the setup's is a note, unless it looks like a slip.
func (s *Sheet) Setup(defaults snapshot.Value) (snapshot.Value, error) {
	setup, fields := defaults.Clone(), setupFields(defaults, false)
	for _, f := range setupFields(defaults, true) {
		if strings.Contains(f.name, "[") {
			fields = append(fields, f)
		}
	}
	names, given := newDirectory(namesOf(fields)), map[int]int32{}
	for _, e := range s.entries {
		i, ok := names.find(e.key)
		if !ok {
			i, ok = names.find(setupKey + "." + e.key)
		}
		switch key, slips := nearestKey(e.key); {
		case !ok && slips == 1 && startsAsNumber.MatchString(e.value):
			return setup, e.fault(fmt.Errorf("this is nearly %q: correct it, or begin the line with # if it is a note", key))
		case !ok && strings.HasPrefix(typed.Name(e.key), setupKey):
			return setup, e.fault(names.unknown("setting", e.key))
		case !ok:
			continue
		case given[i] > 0:
			return setup, e.fault(fmt.Errorf("line %d gives it too", given[i]))
		}
		given[i] = e.line
		if err := parseValue(fields[i], setup.Data, e.value, s.mark()); err != nil {
			return setup, e.fault(err)
		}
		if err := e.sole(); err != nil {
			return setup, err
		}
	}
	return setup, nil
}

// OtherAssets returns the names of the assets whose content was not the same in
// the log that the sheet came from.
func (s *Sheet) OtherAssets(assets []snapshot.Asset) (names []string) {
	for _, asset := range assets {
		if slices.ContainsFunc(s.entries, func(e entry) bool {
			return strings.EqualFold(e.key, assetKey+"."+asset.Name) && !strings.EqualFold(e.value, formatHash(asset.Hash))
		}) {
			names = append(names, asset.Name)
		}
	}
	return names
}
