package anim

import "github.com/retick/retick/fixed"

// A Playhead is where a player is in its clip, and the way that it came in its
// last Advance. It is a copy: a later change to the player does not move it.
type Playhead struct {
	timeline
	phase, moved     fixed.Num
	landed, finished bool
}

// playhead makes sense of any bits in the player.
func (p *Player) playhead(l timeline) Playhead {
	h := Playhead{timeline: l, phase: l.confine(p.phase), moved: limited(p.moved), landed: p.landed}
	if l.mode == Once && p.begun {
		end := fixed.Int(l.length)
		if p.Speed().Sign() < 0 {
			end = fixed.Num{}
		}
		h.finished = h.phase == end
	}
	return h
}

// Time returns the time in ticks at which to sample the clip's tracks.
func (h Playhead) Time() fixed.Num { return h.time(h.phase) }

// Between returns a time for drawing between two steps: the one before the last
// Advance at a fraction of 0, and Time at 1. It follows the clip round a loop or
// a turn, and does not blend across Play or Seek.
func (h Playhead) Between(fraction fixed.Num) fixed.Num {
	return h.time(h.phase.Sub(h.moved).Lerp(h.phase, unit(fraction)))
}

// Finished reports whether a Once clip is at its end, which is its start if the
// speed is negative.
func (h Playhead) Finished() bool { return h.finished }

// reached returns the whole phases that the last Advance came to or went past:
// count of them, from first, each direction after the one before.
func (h Playhead) reached() (first, count, direction int) {
	from, to := h.phase.Sub(h.moved), h.phase
	switch {
	case h.landed && to.Frac().IsZero():
		return to.Int(), 1, 1
	case h.moved.Sign() < 0:
		return from.Ceil().Int() - 1, from.Ceil().Sub(to.Ceil()).Int(), -1
	default:
		return from.Floor().Int() + 1, to.Floor().Sub(from.Floor()).Int(), 1
	}
}

// visit calls at for each tick that the last Advance reached, in order, until it
// returns false.
func (h Playhead) visit(at func(tick int32) bool) {
	first, count, direction := h.reached()
	for i := range count {
		tick := int32(h.time(fixed.Int(first + i*direction)).Int())
		if tick == 0 && h.mode == Loop && !h.landed {
			// The seam of a loop is both of its ends.
			leaving := h.length
			if direction < 0 {
				leaving, tick = 0, h.length
			}
			if !at(leaving) {
				return
			}
		}
		if !at(tick) {
			return
		}
	}
}
