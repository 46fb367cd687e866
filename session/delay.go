package session

// toleratedRollback is how many frames of latency automatic delay leaves to
// prediction. A correction of that many is seldom seen.
const toleratedRollback = 2

// SetDelay changes Config.Delay. Inputs that were taken stand: a longer delay
// repeats the next input, and a shorter one takes none for as many ticks.
func (s *Session) SetDelay(frames int) error {
	if err := checkDelay("input delay", frames); err != nil {
		return err
	}
	s.config.Delay, s.delay = frames, frames
	return nil
}

// SetAutoDelay changes Config.AutoDelay.
func (s *Session) SetAutoDelay(most int) error {
	if err := checkDelay("automatic delay", most); err != nil {
		return err
	}
	s.config.AutoDelay, s.delay = most, max(min(s.delay, most), s.config.Delay)
	return nil
}

// adaptDelay moves the delay one frame towards what the slowest link calls for. It
// comes down only with a tick of the round trip to spare, so that it does not waver.
func (s *Session) adaptDelay() {
	suited := func(roundTrip int) int {
		frames := (roundTrip+1)/2 - min(toleratedRollback, s.config.Window)
		return max(min(frames, s.config.AutoDelay), s.config.Delay)
	}
	switch roundTrip := s.longestRoundTrip(); {
	case suited(roundTrip) > s.delay:
		s.delay++
	case suited(roundTrip+min(roundTrip, 1)) < s.delay:
		s.delay--
	}
}
