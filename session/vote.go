package session

import (
	"bytes"
	"math"
	"slices"
)

// Each change is one Paxos decision among the members. This file is a member's
// part as a voter; propose.go has its part as a proposer.

// A ballot numbers an attempt at a decision: a round, then the proposer's lowest
// seat. 0 is none.
type ballot int

func (b ballot) round() int { return int(b) / MaxPlayers }

func (b ballot) owner() int { return int(b) % MaxPlayers }

// maxBallot keeps the next ballot within an int of 32 bits. No honest vote gets near it.
const maxBallot = math.MaxInt32 / 2

// A voter is what a member has bound itself to since the last decision.
type voter struct {
	promised ballot
	accepted ballot
	value    []byte   // the change of that ballot
	offered  []member // joiners whom a decision that it has not heard of may have admitted
	reported []byte   // that decision, as one of them has told it

	// ceiling is the last state that may be confirmed. The decision may end a
	// member's inputs, or begin a joiner's, on any later frame.
	ceiling int
}

// A promise is a member's answer to a proposer.
type promise struct {
	accepted ballot
	value    []byte
	joiners  []member // that it can reach, with the first frame that it can give them
	tails    []tail   // of those who may depart; none from a member that is following
}

// promise binds this member to a ballot that may remove the named members. Play
// goes on meanwhile, as far as the inputs that it reports allow.
func (s *Session) promise(b ballot, named seatSet) *promise {
	v := &s.voter
	v.promised = b
	s.noteBallot(b)
	p := &promise{accepted: v.accepted, value: v.value}
	for _, m := range s.roster.members {
		switch {
		case !m.seats.overlaps(named):
		case s.following:
			v.ceiling = min(v.ceiling, s.until)
		default:
			p.tails = append(p.tails, s.tailOf(m))
			v.ceiling = min(v.ceiling, s.held(m.seats))
		}
	}
	if horizon := s.horizon(); horizon <= s.base()+maxJoinLead {
		for _, l := range s.links {
			if s.vouchesFor(l) {
				p.joiners = append(p.joiners, member{l.seats, l.ticket, horizon})
				v.ceiling = min(v.ceiling, horizon)
			}
		}
	}
	return p
}

// horizon returns a frame past every input held, and far enough on that a join
// there is decided before play reaches it.
func (s *Session) horizon() int {
	horizon := s.current + s.agreementTicks()
	for _, queue := range s.queues {
		horizon = max(horizon, queue.End())
	}
	return s.savedFrom(horizon)
}

// agreementTicks returns how long a decision takes to make and to hear of, with
// something to spare for a lost message.
func (s *Session) agreementTicks() int { return min(4*s.longestRoundTrip(), MaxDelay) }

// ballotMessage starts a message about a ballot of the present roster.
func (s *Session) ballotMessage(kind byte, b ballot) message {
	return s.newMessage(kind).word(s.roster.digest).numbers(int(b))
}

func (s *Session) readBallot(p *peer, kind byte, r *reader) verdict {
	digest, b := r.Word(), ballot(r.UpTo(maxBallot))
	asks := kind == kindPrepare || kind == kindAccept
	switch {
	case r.Failed, b.round() == 0, asks && b.owner() != p.seats.lowest():
		return malformed
	case digest != s.roster.digest, asks && p.expelled != nil:
		return stale
	case asks && b < s.voter.promised:
		p.post(s.ballotMessage(kindOutbid, s.voter.promised))
		return accepted
	case kind == kindPrepare:
		return s.readPrepare(p, b, r)
	case kind == kindAccept:
		return s.readAccept(p, b, r)
	}
	p.asked = 0
	return s.readVote(p, kind, b, r)
}

func (s *Session) readPrepare(from *peer, b ballot, r *reader) verdict {
	named := r.seats()
	if !r.Done() {
		return malformed
	}
	p := s.promise(b, named)
	s.offer(p.joiners)
	m := s.ballotMessage(kindPromise, b).numbers(int(p.accepted)).bytes(p.value).members(p.joiners).numbers(len(p.tails))
	for i := range p.tails {
		m = m.tail(&p.tails[i])
	}
	from.post(m)
	return accepted
}

func (s *Session) parsePromise(r *reader) (*promise, bool) {
	r.Rest = bytes.Clone(r.Rest)
	p := &promise{accepted: ballot(r.UpTo(maxBallot)), value: r.Bytes(), joiners: r.members(s.allSeats &^ s.roster.seats())}
	for range r.UpTo(MaxPlayers) {
		p.tails = append(p.tails, s.readTail(r))
	}
	if !r.Done() || slices.ContainsFunc(p.tails, func(t tail) bool { return !s.meets(&t) }) {
		return nil, false
	}
	if p.accepted != 0 {
		_, err := s.parseChange(p.value)
		return p, err == nil
	}
	return p, true
}

func (s *Session) readAccept(from *peer, b ballot, r *reader) verdict {
	c, err := s.parseChange(r.Rest)
	if err != nil {
		return s.convict(from, err)
	}
	s.acceptValue(b, c.encoded)
	from.post(s.ballotMessage(kindAccepted, b))
	return accepted
}

func (s *Session) acceptValue(b ballot, value []byte) {
	s.voter.promised, s.voter.accepted, s.voter.value = b, b, value
	s.noteBallot(b)
}
