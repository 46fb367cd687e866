package session

// A peer that runs ahead of the others does all the predicting, and so gets all
// the rollbacks. Each peer therefore compares its lead, which is how far its own
// inputs reach past those that it holds of the other's, with the lead that the
// other reports. Latency is in both, and cancels. Half the difference is how far
// it is ahead, and it gives that up by skipping ticks.
const (
	measureTicks = 16 // over which leads are averaged
	minSamples   = 6  // with fewer in that time, the link says too little
	maxStreak    = 3  // such times, for which a noisy link is doubted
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
	ours, theirs gauge // since the last evaluation
	streak       int   // evaluations in a row that found us ahead
}

// A gauge sums up samples.
type gauge struct{ count, sum, least, most int }

func (g *gauge) add(sample int) {
	if g.count == 0 {
		g.least, g.most = sample, sample
	}
	g.count, g.sum, g.least, g.most = g.count+1, g.sum+sample, min(g.least, sample), max(g.most, sample)
}

// quarters returns the mean, in quarters of a frame.
func (g *gauge) quarters() int { return 4 * g.sum / g.count }

// evaluate returns how many ticks to skip for the peer's sake.
func (l *lead) evaluate() int {
	if l.ours.count == 0 || l.theirs.count < minSamples {
		return 0
	}
	// Rounding alone can make the leads differ by one frame, so it takes more.
	difference := l.ours.quarters() - l.theirs.quarters()
	if difference < 7 {
		l.streak = 0
		return 0
	}
	// Loss and jitter make the leads wander. The more they do, the longer we must
	// be ahead before it is believed, or peers would wait for each other in turn.
	spread := max(l.ours.most-l.ours.least, l.theirs.most-l.theirs.least)
	if l.streak++; l.streak <= min(spread, maxStreak) {
		return 0
	}
	l.streak = 0
	if spread == 0 {
		// Half a frame ahead or behind is all the same now, but a clock that runs
		// fast will put us ahead again.
		difference += 4
	}
	return min(max(difference/8, 1), MaxWindow)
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
			s.owed = max(s.owed, p.evaluate())
		}
		s.measureFrom(now)
		fallthrough
	case now <= s.measuring:
		for _, p := range s.peers {
			p.ours, p.theirs = gauge{}, gauge{}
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
