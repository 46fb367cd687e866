package session

// A peer that runs ahead of the others does all the predicting, and so gets all
// the rollbacks. Each peer therefore compares its lead, which is how far its own
// inputs reach past those that it holds of the other's, with the lead that the
// other reports. Latency is in both, and cancels. Half the difference is how far
// it is ahead, and it gives that up by skipping ticks.
const (
	measureTicks = 16 // over which leads are averaged
	minSamples   = 6  // with fewer in that time, the link says too little
	skipInterval = 4  // ticks, so that a wait is spread out

	roundTripScale = 16
)

// pacing is a session's side of time sync.
type pacing struct {
	owed       int // ticks to skip
	nextSkip   int // the earliest tick for the next of them
	measuring  int // the tick from which leads show every skip so far
	evaluateAt int
}

// lead is a peer's side of time sync.
type lead struct {
	ours    int // as of our last datagram
	sum     int // of ours less theirs
	samples int
}

func (l *lead) measureLead(theirs int) {
	l.sum += l.ours - theirs
	l.samples++
}

// excess returns how many ticks to skip for the peer's sake. Rounding alone can
// make the leads differ by one, so it takes more than that.
func (l *lead) excess() int {
	if l.samples < minSamples || 4*l.sum <= 7*l.samples {
		return 0
	}
	return min((2*l.sum+3*l.samples)/(4*l.samples), MaxWindow)
}

// skips reports whether to let this tick pass without a step.
func (s *Session) skips() bool {
	now := s.stats.Ticks
	switch {
	case s.owed > 0 && now >= s.nextSkip:
		s.stats.SkippedTicks++
		s.owed--
		s.nextSkip = now + skipInterval
		s.rest()
		return true
	case s.owed > 0:
	case now >= s.evaluateAt:
		for _, p := range s.peers {
			s.owed = max(s.owed, p.excess())
		}
		s.measureFrom(now)
		fallthrough
	case now <= s.measuring:
		for _, p := range s.peers {
			p.sum, p.samples = 0, 0
		}
	}
	return false
}

// stalled notes a tick on which the window did what a skip would have.
func (s *Session) stalled() {
	s.owed = max(s.owed-1, 0)
	s.rest()
}

// rest puts off measuring until the peers' reports show the present pace.
func (s *Session) rest() {
	longest := 0
	for _, p := range s.peers {
		longest = max(longest, p.roundTripTicks())
	}
	s.measureFrom(s.stats.Ticks + longest)
}

func (p *pacing) measureFrom(tick int) { p.measuring, p.evaluateAt = tick, tick+measureTicks }

// measureRoundTrip takes a sample in ticks. One that a freeze has stretched
// counts for no more than the longest that a match can be played over.
func (p *peer) measureRoundTrip(ticks int) {
	sample := min(ticks, 2*maxLead) * roundTripScale
	if p.roundTrip == 0 {
		p.roundTrip = sample
	}
	p.roundTrip += (min(sample, 2*p.roundTrip+roundTripScale) - p.roundTrip) / 4
}

func (p *peer) roundTripTicks() int { return (p.roundTrip + roundTripScale/2) / roundTripScale }
