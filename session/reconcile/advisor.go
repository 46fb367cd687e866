package reconcile

const (
	// warmUp is how many batches the host hears before it tells a client when to begin.
	warmUp = 10

	// maxMargin is the most frames that are allowed for jitter beyond what has been seen.
	maxMargin = 6
)

// An advisor sizes one client's buffer at the host. Each batch shows how the host's frame stands
// to the client's clock on arrival. That does not depend on which frames the client plays, so the
// advice is steady over any round trip. It is for the worst of the last few seconds, and a margin.
type advisor struct {
	size     int // of the client's batches
	tickRate int

	heard   int // batches
	clock   int // of the latest
	arrival int // the host's frame less that clock

	seconds [4]spread // the newest first
	began   int       // the clock when that one did
}

type spread struct {
	earliest, latest int // arrivals
	need             int // the offset with which no input would have been late
}

// note takes a batch that is no older than the last.
func (a *advisor) note(clock, frame int) {
	// After a loss, a batch brings older inputs for the first time.
	age := min(max(clock-a.clock, a.size), reach(a.size)) - 1
	if a.heard == 0 {
		age = a.size - 1
	}
	a.clock, a.arrival = clock, frame-clock
	now := spread{a.arrival, a.arrival, a.arrival + age}
	switch {
	case a.heard == 0:
		a.seconds, a.began = [...]spread{now, now, now, now}, clock
	case clock-a.began >= a.tickRate:
		copy(a.seconds[1:], a.seconds[:])
		a.seconds[0], a.began = now, clock
	default:
		a.seconds[0] = a.seconds[0].join(now)
	}
	a.heard = min(a.heard+1, warmUp)
}

func (s spread) join(t spread) spread {
	return spread{min(s.earliest, t.earliest), max(s.latest, t.latest), max(s.need, t.need)}
}

func (a *advisor) advise(r *result) {
	all := a.seconds[0]
	for _, second := range a.seconds[1:] {
		all = all.join(second)
	}
	margin := 1 + min(max(all.latest-all.earliest, 0)/2, maxMargin)
	r.buffer = max(min(all.need-a.arrival, a.size+a.tickRate/2), 0) + margin
	r.offset, r.advised = a.arrival+r.buffer, a.heard == warmUp
}
