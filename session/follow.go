package session

// progressFrames is how often a follower tells its source how far it has played.
const progressFrames = 64

// playback is the pace of a spectator. Its frames come in bursts, so it lets some
// gather whenever it runs dry, and gives up that cushion slowly.
type playback struct {
	hurrying bool
	least    int // the fewest frames in hand during this second
	surplus  bool
	finalTo  int // the offset in the buffer of the step from the final state
	unpaid   int // bytes played since the last report
}

// follow does the simulating part of a tick for a peer that takes its frames from a feed.
func (s *Session) follow() {
	if s.playing {
		s.keepUp()
	}
	if s.status == Running {
		for range s.stepsDue() {
			if s.current < s.playable() && s.status == Running {
				s.playStep()
			}
		}
		s.reportProgress()
		if !s.astray {
			s.finishIfOver()
		}
	}

	switch {
	case !s.live():
	case s.playing && s.final >= s.until && !s.astray:
		s.setSource(nil)
		s.following, s.catchingUp, s.wrong = false, true, s.current
	case s.current >= s.playable() || s.status == Connecting:
		s.seekSource()
		s.watchFeed()
	}
}

// playable returns the last state that can be reached, and checked, with the steps in hand.
func (s *Session) playable() int {
	end := min(s.savedBy(s.received), s.last)
	if s.playing {
		end = min(end, s.until)
	}
	return end
}

func (s *Session) stepsDue() int {
	inHand, rate := s.playable()-s.current, s.manifest.TickRate
	cushion := s.delay + s.config.SaveEvery
	if s.least = min(s.least, inHand); s.now%rate == 0 {
		s.surplus, s.least = s.least > cushion, inHand
	}
	fresh := s.now-s.enteredAt < rate // so it has the frames played since its snapshot to make up
	s.hurrying = inHand > cushion+rate || (s.hurrying || fresh) && inHand > cushion+maxStepsBehind
	orphaned := s.source != nil && s.source.retired // it seeks another once it has played what it has
	if s.hurrying || orphaned || s.local != 0 {
		return maxStepsBehind
	}
	return 1
}

// playStep plays the next step of the feed, and checks the state that it leads to.
func (s *Session) playStep() {
	r := readerOf(s.buffer[s.playedTo:])
	hash := s.readStep(&r)
	s.playedTo = len(s.buffer) - len(r.Rest)
	s.advance(s.seats)

	before, state := s.at(s.current-1).chain, s.at(s.current)
	var adopted *parcel
	switch p := s.arriving; {
	case state.slot == noSlot:
		state.seal(before, 0)
		return
	case p != nil && p.frame == s.current:
		s.releaseSlot(state.slot)
		s.game.Load(p.slot)
		*state = heldState{slot: p.slot, ended: s.hasEnded()}
		adopted, before, hash = p, p.before, p.hash
		s.arriving, s.astray, s.unpaid = nil, false, feedBytes
	case !s.astray:
		if ours := s.game.Hash(state.slot); ours != hash {
			s.goAstray(ours, hash)
			return
		}
	}
	state.seal(before, hash)
	s.finalizeFed(adopted)
	if state.ended && !s.astray {
		s.last = s.current
	}
}

// finalizeFed makes the live state final, with the unsaved ones before it.
func (s *Session) finalizeFed(adopted *parcel) {
	r := readerOf(s.buffer[s.finalTo:s.playedTo])
	for s.confirmed = s.current; s.final < s.current; {
		if s.final+1 == s.current && adopted != nil && adopted.recovered {
			s.recordRecovery(adopted.state)
		}
		s.readStep(&r)
		s.finalizeStep(s.seats, !s.astray)
	}
	s.unpaid, s.finalTo = s.unpaid+s.playedTo-s.finalTo, s.playedTo
	if 2*s.finalTo >= len(s.buffer) {
		s.buffer = s.buffer[:copy(s.buffer, s.buffer[s.finalTo:])]
		s.finalTo, s.playedTo = 0, 0
	}
}

// goAstray handles a state that is not the players'. That is no concern of theirs:
// the follower ends, or with recovery plays on until it is sent a true state.
func (s *Session) goAstray(ours, theirs uint64) {
	hashes := make([]uint64, len(s.seats))
	for seat := range s.roster.seats().all() {
		hashes[seat] = theirs
	}
	for seat := range s.local.all() {
		hashes[seat] = ours
	}
	s.confirmed = s.current
	d := s.describeDesync(s.current, true, hashes)
	if s.testify(d); !s.config.Recover {
		s.end(Desynced, Event{Kind: MatchDesynced, Frame: d.Frame, Err: d}, d.Error())
		return
	}
	s.announce(Event{Kind: MatchRecovered, Frame: d.Frame, Err: d})
	s.astray = true
	s.setSource(s.source)
}

func (s *Session) reportProgress() {
	if s.source != nil && s.final > s.reported && (s.final-s.reported >= progressFrames || s.unpaid >= feedBytes/4) {
		s.scratch = append(s.scratch[:0], kindProgress).numbers(s.config.Match, s.feedID, s.final)
		s.source.post(s.scratch)
		s.reported, s.unpaid = s.final, 0
	}
}
