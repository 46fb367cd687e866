package session

import (
	"math"
	"time"
)

// A peer that runs ahead of the others does all the predicting, and so gets all
// the rollbacks. Each peer therefore compares its lead, which is how far its own
// inputs reach past those that it holds of the other's, with the lead that the
// other reports. Latency is in both, and cancels. Half the difference is how far
// it is ahead. It makes its ticks that much longer, and the other its own shorter.
const (
	frameScale   = 1 << 12 // of an advantage
	maxAdvantage = 4 * frameScale
	smoothing    = 16 // ticks

	// Rounding alone makes peers that are level seem this far apart. That much is
	// answered gently, or each stall would make the pace overshoot. Only if it lasts
	// is it taken for the drift of a clock.
	rounding       = frameScale / 2
	driftSmoothing = 1024

	// Changes of a tick's length, in thousandths.
	perFrameRounded = 4
	perFrameAhead   = 24
	perFrameDrift   = 60
	maxStretch      = 50
	spectatorRush   = 20

	// A session that cannot change its pace skips a tick when it has been most of a
	// frame ahead for long enough.
	skipAdvantage = frameScale * 7 / 8
	skipDoubt     = 2 * smoothing
	skipInterval  = 4

	roundTripScale = 16
)

// pacing is a session's side of time sync.
type pacing struct {
	paced     bool // the caller asks for TickLength
	advantage int  // over the peers, midway between the most and the least
	drift     int  // its lasting part, times driftSmoothing

	aheadFor int // ticks
	restTill int // the tick from which the peers' reports show the last skip
}

// lead is a peer's side of time sync.
type lead struct {
	ours, theirs int // in frames, as last sent and received
	advantage    int // ours over the peer
}

// TickRate returns the game's number of steps a second.
func (s *Session) TickRate() int { return s.manifest.TickRate }

// TickLength returns how long after the last tick the next should come: one step's
// time, give or take up to 5%, by which the peers keep level. A Driver follows it.
// A session that is never asked for it skips a whole tick now and then instead.
func (s *Session) TickLength() time.Duration {
	s.paced = true
	slight := clamp(s.advantage, rounding)
	stretch := perFrameRounded*slight + perFrameAhead*(s.advantage-slight) + perFrameDrift*s.drift/driftSmoothing
	if s.following && s.surplus {
		stretch = -spectatorRush * frameScale
	}
	return s.tickLength + s.tickLength*time.Duration(clamp(stretch, maxStretch*frameScale))/(1000*frameScale)
}

func clamp(value, limit int) int { return min(max(value, -limit), limit) }

// measurePace takes this tick's sample of every lead that means something.
func (s *Session) measurePace() {
	if s.now < s.restTill {
		return
	}
	least, most := math.MaxInt32, math.MinInt32
	moving := s.status == Running && !s.adrift() && s.current < s.stop()
	for _, p := range s.peers {
		if !moving || p.link == nil || p.link.adrift || p.interrupted || p.claimed == p.start {
			p.advantage = 0
			continue
		}
		sample := clamp((p.ours-p.theirs)*frameScale/2, maxAdvantage)
		p.advantage += (sample - p.advantage) / smoothing
		least, most = min(least, p.advantage), max(most, p.advantage)
	}
	if least > most {
		least, most = 0, 0
	}
	s.advantage = (least + most) / 2
	s.drift += clamp(s.advantage, rounding) - s.drift/driftSmoothing
	if s.aheadFor++; most < skipAdvantage {
		s.aheadFor = 0
	}
}

// skips reports whether to let this tick pass without a step.
func (s *Session) skips() bool {
	if s.paced || s.aheadFor < skipDoubt || s.now%skipInterval != 0 {
		return false
	}
	s.stats.SkippedTicks++
	s.restTill = s.now + s.longestRoundTrip() + skipInterval
	most := 0
	for _, p := range s.peers {
		p.advantage -= frameScale
		most = max(most, p.advantage)
	}
	if most < skipAdvantage {
		s.aheadFor = 0
	}
	return true
}

// measureRoundTrip takes a sample in ticks. One that a freeze has stretched
// counts for no more than the longest that a match can be played over.
func (l *link) measureRoundTrip(ticks int) {
	sample := min(max(ticks, 1), 2*maxLead) * roundTripScale
	if l.roundTrip == 0 {
		l.roundTrip = sample
	}
	l.roundTrip += (min(sample, 2*l.roundTrip+roundTripScale) - l.roundTrip) / 4
}

func (l *link) roundTripTicks() int { return (l.roundTrip + roundTripScale/2) / roundTripScale }

func (p *peer) roundTripTicks() int {
	if p.link == nil {
		return 0
	}
	return p.link.roundTripTicks()
}

func (s *Session) longestRoundTrip() (ticks int) {
	for _, p := range s.peers {
		ticks = max(ticks, p.roundTripTicks())
	}
	return ticks
}
