package session

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A member is one peer's place in the match, from its join to its departure.
type member struct {
	seats  seatSet
	ticket uint64 // tells it from others who have played those seats; 0 for a founder
	since  int    // the first frame with its input
}

// is reports whether two members are one incarnation, whatever their first frames.
func (m member) is(other member) bool { return m.seats == other.seats && m.ticket == other.ticket }

// A roster says who is in the match. Each decision makes a new one.
type roster struct {
	members []member // by lowest seat
	epoch   int      // the number of decisions so far
	digest  uint64   // of them all

	recoveries int
	recovered  int // the frame of the last recovery
	relapses   int // how many recoveries in a row came soon after the one before
}

func (r *roster) seats() (all seatSet) {
	for _, m := range r.members {
		all |= m.seats
	}
	return all
}

func (r *roster) find(seats seatSet) (member, bool) {
	i := slices.IndexFunc(r.members, func(m member) bool { return m.seats == seats })
	if i < 0 {
		return member{}, false
	}
	return r.members[i], true
}

func (r *roster) holds(seats seatSet, ticket uint64) bool {
	m, ok := r.find(seats)
	return ok && m.ticket == ticket
}

func (r *roster) add(m member) {
	r.members = append(r.members, m)
	slices.SortFunc(r.members, func(a, b member) int { return a.seats.lowest() - b.seats.lowest() })
}

// isQuorum reports whether the members among voters are a majority, or exactly
// half with the lowest seat. Any two quorums have a member in common.
func (r *roster) isQuorum(voters seatSet) bool {
	votes := 0
	for _, m := range r.members {
		if m.seats.overlaps(voters) {
			votes++
		}
	}
	return 2*votes > len(r.members) || votes > 0 && 2*votes == len(r.members) && r.members[0].seats.overlaps(voters)
}

// after returns the roster that a change leads to. A recovery within calm frames
// of the one before is a relapse.
func (r *roster) after(c *change, calm int) roster {
	next := *r
	next.epoch, next.digest = r.epoch+1, chained(r.digest, xxhash.Sum64(c.encoded))
	next.members = slices.DeleteFunc(slices.Clone(r.members), func(m member) bool { return c.removes(m.seats) != nil })
	for _, m := range c.joins {
		next.add(m)
	}
	if c.recovery != nil {
		next.recoveries, next.recovered, next.relapses = r.recoveries+1, c.recovery.frame, r.relapsesAt(c.recovery.frame, calm)
	}
	return next
}

func (r *roster) relapsesAt(frame, calm int) int {
	if r.recoveries == 0 || frame-r.recovered > calm {
		return 0
	}
	return r.relapses + 1
}

func (m message) members(members []member) message {
	m = m.numbers(len(members))
	for _, each := range members {
		m = m.numbers(int(each.seats), each.since).word(each.ticket)
	}
	return m
}

// members reads members that play only free seats, and none of them twice.
func (r *reader) members(free seatSet) (members []member) {
	for range r.UpTo(MaxPlayers) {
		m := member{seats: r.seats(), since: r.frame(), ticket: r.Word()}
		r.Require(m.seats != 0 && m.seats&^free == 0)
		members, free = append(members, m), free&^m.seats
	}
	return members
}

func (m message) roster(r *roster) message {
	return m.numbers(r.epoch, r.recoveries, r.recovered, r.relapses).word(r.digest).members(r.members)
}

func (r *reader) roster(all seatSet) roster {
	read := roster{epoch: r.Number(), recoveries: r.Number(), recovered: r.frame(), relapses: r.Number(), digest: r.Word()}
	for _, m := range r.members(all) {
		read.add(m)
	}
	return read
}
