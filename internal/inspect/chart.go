package inspect

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/retick/retick/input"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
)

const (
	maxLogColumns  = 2048
	maxPeerCells   = 600_000 // in all the peers' charts; 16 players fit whole
	maxInputsBytes = 256 << 10

	away   = -1 // the value of a seat that is absent
	noMark = -1
)

// A chart is lanes of numbers over time, which lanes.js draws.
type chart struct {
	Title   string `json:"-"`
	Caption string `json:"-"`

	Unit  string  `json:"unit"`
	X     []int   `json:"x"`    // where each column begins
	Each  int     `json:"each"` // how many units a column covers
	End   int     `json:"end"`  // where the last one ends, if Each is more than 1
	Mark  int     `json:"mark"` // the column to jump to
	Label string  `json:"label"`
	Lanes []*lane `json:"lanes"`
}

type lane struct {
	Kind   string `json:"kind"`  // how it is drawn
	Label  string `json:"label"` // empty if it is drawn over the lane before, or not at all
	Say    string `json:"say"`   // what a value means, with # in its place; or whose arrivals they are
	Values []int  `json:"values"`

	// Texts are the distinct inputs of a seat, and Text says which each column ends with.
	Texts []string `json:"texts,omitempty"`
	Text  []int    `json:"text,omitempty"`
}

func (c *chart) lane(kind, label, say string) *lane {
	l := &lane{Kind: kind, Label: label, Say: say, Values: make([]int, len(c.X))}
	c.Lanes = append(c.Lanes, l)
	return l
}

// peerCharts draws each account that has a timeline. mismatch may be noFrame.
func peerCharts(r *desync.Report, prefix string, mismatch int) (charts []*chart) {
	const otherLanes = 6
	room := maxPeerCells / (len(r.Accounts) * (r.Manifest.Players + otherLanes))
	for i := range r.Accounts {
		a := &r.Accounts[i]
		if len(a.Timeline) == 0 {
			continue
		}
		skipped := max(0, len(a.Timeline)-room)
		c := peerChart(a, skipped, r.Manifest.Players)
		if c.Title, c.Caption = prefix+a.Name, peerOf(a).pace(); skipped > 0 {
			c.Caption += fmt.Sprintf("; the first %d are not drawn", skipped)
		}
		if mismatch != noFrame {
			c.Label = fmt.Sprintf("frame %d confirmed", mismatch)
			c.Mark = slices.IndexFunc(a.Timeline[skipped:], func(m session.Moment) bool { return m.Confirmed >= mismatch })
		}
		charts = append(charts, c)
	}
	return charts
}

func peerChart(a *desync.Account, skipped, players int) *chart {
	moments := a.Timeline[skipped:]
	c := &chart{Unit: "tick", Each: 1, Mark: noMark}
	for _, m := range moments {
		c.X = append(c.X, m.Tick)
	}
	frame, confirmed := c.lane("note", "", "frame #"), c.lane("note", "", "confirmed #")
	predicted, rollback := c.lane("prediction", "predicted", "predicted # ahead"), c.lane("rollback", "rollback", "rolled back #")
	stalled, skips := c.lane("stall", "stall, skip", "stalled"), c.lane("skip", "", "skipped")
	for i, m := range moments {
		frame.Values[i], confirmed.Values[i] = m.Frame, m.Confirmed
		predicted.Values[i], rollback.Values[i] = max(0, m.Frame-m.Confirmed), max(0, m.Rollback)
		stalled.Values[i], skips.Values[i] = one(m.Stalled), one(m.Skipped)
	}
	if !slices.ContainsFunc(moments, func(m session.Moment) bool { return len(m.Arrived) > 0 }) {
		return c // a spectator is sent whole frames
	}
	for seat := range players {
		name := fmt.Sprint("seat ", seat)
		l := c.lane("arrival", name, fmt.Sprint(seat))
		if slices.Contains(a.Seats, seat) {
			l.Kind = "own"
		}
		for i, m := range moments {
			if at := skipped + i; len(m.Arrived) > 0 && m.Arrived[seat] < 0 {
				l.Values[i] = away
			} else if len(m.Arrived) > 0 && at > 0 && len(a.Timeline[at-1].Arrived) > 0 && a.Timeline[at-1].Arrived[seat] >= 0 {
				l.Values[i] = max(0, m.Arrived[seat]-a.Timeline[at-1].Arrived[seat])
			}
		}
	}
	return c
}

// logChart draws who played when. It returns nil if the file has no steps.
func logChart(f *File, title string, mark int, label string) *chart {
	l := f.log
	if l == nil || l.Last == l.First {
		return nil
	}
	c := &chart{Title: title, Unit: "frame", Each: roundUp((l.Last-l.First-1)/maxLogColumns + 1), End: l.Last, Mark: noMark, Label: label}
	if c.Caption = fmt.Sprintf("frames %d to %d", l.First, l.Last); c.Each > 1 {
		c.Caption += fmt.Sprintf(", %d to a column, which tells of the last input in it", c.Each)
	}
	for i := range (l.Last-l.First-1)/c.Each + 1 {
		c.X = append(c.X, l.First+i*c.Each)
	}
	column := func(frame int) int { return min((frame-l.First)/c.Each, len(c.X)-1) }
	if l.First <= mark && mark <= l.Last {
		c.Mark = column(mark)
	}
	keyframes, recoveries := c.lane("keyframe", "stored", "keyframe"), c.lane("recovery", "", "recovery")
	for _, frame := range l.Keyframes {
		keyframes.Values[column(frame)] = 1
	}
	for _, frame := range l.Recoveries {
		recoveries.Values[column(frame)] = 1
	}

	seats := make([]seatLanes, l.Manifest.Players)
	for i := range seats {
		name := fmt.Sprint("seat ", i)
		seats[i] = seatLanes{
			changes: c.lane("input", name, name+" changed input ×#"), commands: c.lane("command", "", name+" commands ×#"),
			last: bytes.Clone(l.Manifest.Input.Data), places: map[string]int{}, room: maxInputsBytes / len(seats),
		}
		seats[i].changes.Values, seats[i].changes.Text = slices.Repeat([]int{away}, len(c.X)), slices.Repeat([]int{-1}, len(c.X))
	}
	for s := range f.steps(l.First, l.Last) {
		at := column(s.Frame)
		for i := range seats {
			if seats[i].note(at, &s.Seats[i]); s.Seats[i].Present && (s.Frame+1 == l.Last || column(s.Frame+1) != at) {
				seats[i].name(at, f, &s.Seats[i])
			}
		}
	}
	return c
}

// roundUp returns the least of 1, 2, 5, 10, 20 and so on that is not below n.
func roundUp(n int) int {
	for power := 1; ; power *= 10 {
		for _, digit := range []int{1, 2, 5} {
			if digit*power >= n {
				return digit * power
			}
		}
	}
}

// seatLanes are one seat's part of a log's chart.
type seatLanes struct {
	changes, commands *lane
	last              []byte
	places            map[string]int // in Texts, by packed input
	room              int            // for more Texts, in bytes
}

func (s *seatLanes) note(column int, seat *input.Seat) {
	if !seat.Present {
		return
	}
	s.changes.Values[column] = max(0, s.changes.Values[column]) + one(!bytes.Equal(s.last, seat.Input))
	s.commands.Values[column] += commandsIn(seat)
	copy(s.last, seat.Input)
}

func (s *seatLanes) name(column int, f *File, seat *input.Seat) {
	place, ok := s.places[string(seat.Input)]
	if !ok && s.room <= 0 {
		return
	}
	if !ok {
		text := brief(f.input(seat))
		place, s.room = len(s.changes.Texts), s.room-len(text)
		s.places[string(seat.Input)], s.changes.Texts = place, append(s.changes.Texts, text)
	}
	s.changes.Text[column] = place
}
