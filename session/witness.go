package session

// The most bytes of a testimony. In a match that goes on, the recovery queues behind it.
const (
	MaxTestimony     = 8 << 20
	maxLiveTestimony = 1 << 20
)

// A Witness is a Recorder that also gathers what explains a desync. Only a session's
// first desync has testimony.
type Witness interface {
	Recorder

	// Observe is told what each tick did.
	Observe(Moment)

	// Testify returns what the other players' witnesses should hear of a desync, in at
	// most limit bytes. slots hold the states from the last one recorded up to that of
	// the desync, or as far as this peer confirmed. One that was not saved is negative.
	Testify(d *Desync, seats, slots []int, limit int) []byte

	// Hear gives the testimony of the peer that plays some seats, before or after Testify.
	// It may be any bytes, and they last only for the call.
	Hear(seats []int, testimony []byte)
}

// A Moment is where a tick left a session.
type Moment struct {
	Tick      int  `json:"tick"`
	Frame     int  `json:"frame"` // the live state; those past Confirmed are predicted
	Confirmed int  `json:"confirmed"`
	Rollback  int  `json:"rollback,omitempty"` // how many steps it ran again
	Stalled   bool `json:"stalled,omitempty"`
	Skipped   bool `json:"skipped,omitempty"`

	// Arrived has for each seat the first frame whose input is missing, or -1 if the seat
	// is absent. It is empty unless this peer is a player, and lasts only for the call.
	Arrived []int `json:"arrived,omitempty"`
}

// testifying is a session's side of its witness.
type testifying struct {
	testimony message // nil until the first desync
	observed  Stats   // as of the last tick
	arrived   []int
}

func (s *Session) observe() {
	s.arrived = s.arrived[:0]
	for _, queue := range s.queues {
		end := queue.End()
		if queue.Closed() {
			end = -1
		}
		s.arrived = append(s.arrived, end)
	}
	s.config.Witness.Observe(Moment{
		Tick: s.now, Frame: s.current, Confirmed: s.confirmed, Arrived: s.arrived,
		Rollback: s.stats.Resimulated - s.observed.Resimulated,
		Stalled:  s.stats.StalledTicks > s.observed.StalledTicks, Skipped: s.stats.SkippedTicks > s.observed.SkippedTicks,
	})
	s.observed = s.stats
}

func (s *Session) testify(d *Desync) {
	if s.config.Witness == nil || s.testimony != nil {
		return
	}
	var slots []int
	for frame := s.final; frame <= min(d.Frame, s.confirmed) && s.status == Running; frame++ {
		slots = append(slots, s.at(frame).slot)
	}
	limit := MaxTestimony
	if s.config.Recover {
		limit = maxLiveTestimony
	}
	s.testimony = append(s.newMessage(kindTestimony), s.config.Witness.Testify(d, s.local.list(), slots, limit)...)
	for _, p := range s.peers {
		if p.link != nil && p.link.witnessed {
			p.post(s.testimony)
		}
	}
}

func (s *Session) readTestimony(l *link, r *reader) verdict {
	switch {
	case len(r.Rest) > MaxTestimony:
		l.testified = true
		return oversized
	case !l.owesTestimony():
		return repeated
	case l.peer == nil:
		return stale
	}
	l.testified = true
	s.config.Witness.Hear(l.seats.list(), r.Rest)
	return accepted
}

func (l *link) owesTestimony() bool { return l.witnessed && !l.testified }

func (s *Session) awaitsTestimony(l *link) bool {
	return s.status == Desynced && s.comparison != nil && l.owesTestimony() && l.peer != nil && s.comparison.answered.overlaps(l.seats)
}
