package session

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/input"
)

// A change is what one decision does: departures, or joins, or a recovery. It may
// also do nothing, when its cause has passed.
type change struct {
	departures []departure
	joins      []member
	recovery   *recovery

	encoded []byte // as it was decided
}

// A departure removes a member, at the end of its tail.
type departure struct {
	grounds
	tail
}

// A tail is the last inputs of a member, which some survivors may lack.
type tail struct {
	seats seatSet
	first int
	steps [][]input.Seat // by frame, then by seat of the member's
}

func (t *tail) end() int { return t.first + len(t.steps) }

// A cause is why a member departs. Each but the first has an error.
type cause uint8

const (
	left cause = iota
	kicked
	timedOut
	disconnected
	refused
	misbehaved
)

func (c cause) err() error {
	return [...]error{nil, ErrKicked, ErrTimeout, ErrDisconnected, ErrRefused, ErrProtocol}[c]
}

// Grounds are a cause, and the words of the peer that saw it.
type grounds struct {
	cause cause
	text  string
}

// against returns the error that says why a peer has gone, or nil if it chose to.
func (g *grounds) against(seats seatSet) error {
	switch {
	case g.cause == left:
		return nil
	case g.text == "":
		return fmt.Errorf("%v %w", seats, g.cause.err())
	}
	return fmt.Errorf("%v %w: %s", seats, g.cause.err(), g.text)
}

func (c *change) removes(seats seatSet) *departure {
	if i := slices.IndexFunc(c.departures, func(d departure) bool { return d.seats == seats }); i >= 0 {
		return &c.departures[i]
	}
	return nil
}

func (c *change) isEmpty() bool { return len(c.departures)+len(c.joins) == 0 && c.recovery == nil }

func (c *change) encode() []byte {
	m := message(nil).numbers(len(c.departures))
	for i := range c.departures {
		d := &c.departures[i]
		m = m.numbers(int(d.cause)).text(d.text).tail(&d.tail)
	}
	if m = m.members(c.joins).flag(c.recovery != nil); c.recovery != nil {
		m = m.numbers(c.recovery.frame)
		for _, hash := range c.recovery.hashes {
			m = m.word(hash)
		}
	}
	return m
}

var errBadChange = errors.New("its change of the roster is not a possible one")

// parseChange reads a copy of a change, and checks it against the roster.
func (s *Session) parseChange(data []byte) (*change, error) {
	c := &change{encoded: bytes.Clone(data)}
	r := readerOf(c.encoded)
	for range r.UpTo(MaxPlayers) {
		d := departure{grounds{cause(r.UpTo(int(misbehaved))), r.Text()}, s.readTail(&r)}
		r.Require(c.removes(d.seats) == nil)
		c.departures = append(c.departures, d)
	}
	c.joins = r.members(s.allSeats &^ s.roster.seats())
	if r.Flag() {
		c.recovery = &recovery{frame: r.frame()}
		for range s.allSeats.count() {
			c.recovery.hashes = append(c.recovery.hashes, r.Word())
		}
		r.Require(s.config.Recover && len(c.departures)+len(c.joins) == 0 && s.isSaved(c.recovery.frame))
	}
	r.Require(len(c.departures) == 0 || len(c.joins) == 0)
	if !r.Done() || s.playing && c.removes(s.local) == nil && !s.canApply(c) {
		return nil, errBadChange
	}
	return c, nil
}

// canApply reports whether a change leaves alone all that this member has
// confirmed, and stays within its rings. Any that its promise led to does.
func (s *Session) canApply(c *change) bool {
	for i := range c.departures {
		if t := &c.departures[i].tail; !s.meets(t) || t.end() < s.confirmed && !s.following {
			return false
		}
	}
	for _, m := range c.joins {
		if m.ticket == 0 || m.since < s.base() || m.since > s.base()+maxJoinLead+maxLead || !s.isSaved(m.since) {
			return false
		}
		for seat := range m.seats.all() {
			if m.since < s.queues[seat].End() {
				return false
			}
		}
	}
	return c.recovery == nil || s.status == Running && c.recovery.frame > s.final && c.recovery.frame <= s.sampled()
}

// meets reports whether a tail carries on from the inputs held here.
func (s *Session) meets(t *tail) bool {
	return t.first <= s.held(t.seats) && t.end() <= s.base()+maxJoinLead+2*maxLead
}

// tailOf returns a copy of the inputs held of a member that are not yet final.
func (s *Session) tailOf(m member) tail {
	t := tail{seats: m.seats, first: max(s.final, m.since)}
	for frame := t.first; frame < s.held(m.seats); frame++ {
		var step []input.Seat
		for seat := range m.seats.all() {
			step = append(step, input.Seat{})
			step[len(step)-1].CopyFrom(new(s.queues[seat].Use(frame)))
		}
		t.steps = append(t.steps, step)
	}
	return t
}

func (m message) tail(t *tail) message {
	m = m.numbers(int(t.seats), t.first, len(t.steps))
	for _, step := range t.steps {
		for i := range step {
			m = m.seat(&step[i])
		}
	}
	return m
}

func (s *Session) readTail(r *reader) tail {
	t := tail{seats: r.seats(), first: r.frame()}
	m, ok := s.roster.find(t.seats)
	r.Require(ok && t.first >= m.since)
	for range r.UpTo(ringFrames) {
		step := make([]input.Seat, t.seats.count())
		for i := range step {
			step[i] = r.seat(s.neutral)
			r.Require(step[i].Present)
		}
		t.steps = append(t.steps, step)
	}
	return t
}
