package anim

import "github.com/retick/retick/fixed"

const (
	// maxSpeed bounds the ticks that one step has to search for cues.
	maxSpeed = 1024

	// snapRaw is 2^-20: a player that comes so near to a whole tick is put on it.
	// Otherwise three steps at a speed of 1/3 would fall short of a tick.
	snapRaw = 1 << 12
)

// A Player is the state of one animation. It is plain data, to keep in a component
// or a resource. The zero value is about to play clip 0 at a speed of 1.
type Player struct {
	phase      fixed.Num
	moved      fixed.Num // by the last Advance
	extraSpeed fixed.Num // the speed less 1
	clip       ID
	paused     bool
	begun      bool // it has advanced since Play or Seek
	landed     bool // the last Advance was the first since then
}

// Clip returns the clip that the player is on.
func (p Player) Clip() ID { return p.clip }

// Play goes to the start of a clip, unless the player is on that clip already,
// so a system may call it in every step. The speed and a pause carry over.
func (p *Player) Play(clip ID) {
	if p.clip != clip {
		p.clip = clip
		p.Restart()
	}
}

// Restart goes to the start of the clip.
func (p *Player) Restart() { p.Seek(fixed.Num{}) }

// Seek goes to a time in ticks, past any cues on the way. The next Advance stays
// at that time, and reaches the cues that are exactly there.
func (p *Player) Seek(time fixed.Num) {
	p.phase, p.moved, p.begun, p.landed = time, fixed.Num{}, false, false
}

// Pause makes Advance stand still and reach no cue, until Resume.
func (p *Player) Pause() { p.paused = true }

// Resume ends a pause.
func (p *Player) Resume() { p.paused = false }

// Paused reports whether the player waits for Resume.
func (p Player) Paused() bool { return p.paused }

// SetSpeed sets the ticks that pass in a step, up to 1024 either way. A negative
// speed plays backward.
func (p *Player) SetSpeed(speed fixed.Num) { p.extraSpeed = limited(speed).Sub(fixed.One()) }

// Speed returns the ticks that pass in a step.
func (p Player) Speed() fixed.Num {
	return p.extraSpeed.Clamp(fixed.Int(-maxSpeed-1), fixed.Int(maxSpeed-1)).Add(fixed.One())
}

func limited(ticks fixed.Num) fixed.Num {
	return ticks.Clamp(fixed.Int(-maxSpeed), fixed.Int(maxSpeed))
}

func (p *Player) advance(l timeline) {
	p.moved, p.landed = fixed.Num{}, false
	switch {
	case p.paused:
	case !p.begun:
		p.begun, p.landed = true, true
	default:
		from := l.confine(p.phase)
		to := from.Add(p.Speed())
		if whole := to.Round(); to.Sub(whole).Abs().Raw() <= snapRaw {
			to = whole
		}
		p.phase = l.confine(to)
		if l.mode == Once {
			to = p.phase
		}
		p.moved = to.Sub(from)
	}
}
