package authority

import (
	"slices"
	"time"
)

const (
	trackSamples = 12

	// A sample that comes more than longGap after the last ends a rest.
	longGap = 8 * moveInterval

	// maxDelay is how much longer than the latest sample took a track may wait for the next.
	maxDelay = 400 * time.Millisecond
)

// A track plays the moves of another's object a little late, so that it has one on each side of
// the time on show. No clocks are compared: it keeps to the slowest of the recent arrivals.
type track struct {
	samples []sample      // oldest first
	delay   time.Duration // from a time on the owner's clock to when it is shown on ours
	shown   time.Duration // the time on show never goes back past this
}

type sample struct {
	at        time.Duration
	transform Transform
	jumps     bool
}

// restart has it show a transform until the next sample, which may be on another clock.
func (t *track) restart(from Transform) {
	*t = track{samples: append(t.samples[:0], sample{at: -longGap - 1, transform: from})}
}

func (t *track) add(m move, now time.Duration) {
	at := time.Duration(m.stamp) * time.Millisecond
	last, needed := t.samples[len(t.samples)-1], now-at+2*moveInterval
	switch {
	case at <= last.at:
		return
	case at-last.at > longGap:
		t.samples, t.delay = append(t.samples[:0], sample{at: at - moveInterval, transform: last.transform}), needed
		t.shown = at - 2*moveInterval
	default:
		t.shown = t.time(now)
		t.delay = min(max(t.delay-time.Millisecond, needed-moveInterval/2), needed+maxDelay)
	}
	t.samples = append(slices.Delete(t.samples, 0, max(len(t.samples)-trackSamples+1, 0)), sample{at, m.transform, m.jumps})
}

func (t *track) time(now time.Duration) time.Duration {
	return min(max(now-t.delay, t.shown), t.samples[len(t.samples)-1].at)
}

// at returns the transform to show, and its velocity.
func (t *track) at(now time.Duration) (Transform, Vec) {
	at := t.time(now)
	next := slices.IndexFunc(t.samples, func(s sample) bool { return s.at > at })
	if next < 0 {
		return t.samples[len(t.samples)-1].transform, Vec{}
	}
	from, to := t.samples[max(next-1, 0)], t.samples[next]
	if next == 0 || to.jumps {
		return from.transform, Vec{}
	}
	span := float32((to.at - from.at).Seconds())
	return from.transform.toward(to.transform, float32((at-from.at).Seconds())/span), to.transform.Position.minus(from.transform.Position).times(1 / span)
}
