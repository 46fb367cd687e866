package anim

import "github.com/retick/retick/fixed"

// maxLength is three days at 60 ticks a second, and leaves a Num room to spare.
const maxLength = 1 << 24

// An ID is the index of a clip in its library.
type ID uint16

// A Mode says what a clip does at its end.
type Mode uint8

// The modes.
const (
	Once     Mode = iota // stays at the end
	Loop                 // goes on from the start
	PingPong             // plays backward to the start, and so on
)

// A Clip is one animation. T is the game's struct of tracks. It may hold any
// other data that an asset can, and tracks in arrays, slices and inner structs.
type Clip[T any] struct {
	Name   string // for errors and tools; it may be empty
	Length int32  // in ticks, from 1 to 16,777,216; keys lie from 0 to Length
	Mode   Mode
	Tracks T
}

// A timeline is a clip without its tracks. A phase is a place on it that counts
// the way back of a PingPong clip as the ticks from length to twice the length.
type timeline struct {
	length int32
	mode   Mode
}

// timeline is safe to play even if the clip was never checked.
func (c *Clip[T]) timeline() timeline { return timeline{min(max(c.Length, 1), maxLength), c.Mode} }

// confine brings a phase into the first cycle, or to the nearer end.
func (l timeline) confine(phase fixed.Num) fixed.Num {
	cycle := fixed.Int(l.length)
	switch l.mode {
	case Loop:
	case PingPong:
		cycle = cycle.Add(cycle)
	default:
		return phase.Clamp(fixed.Num{}, cycle)
	}
	if phase.Sign() >= 0 && phase.Less(cycle) {
		return phase // as in most steps, which so need no division
	}
	return phase.Mod(cycle).Add(cycle).Mod(cycle)
}

// time returns the clip's time at any phase.
func (l timeline) time(phase fixed.Num) fixed.Num {
	phase = l.confine(phase)
	return phase.Min(fixed.Int(2 * l.length).Sub(phase))
}
