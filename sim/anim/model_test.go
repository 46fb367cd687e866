package anim_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/anim"
)

// parts is how finely the model divides a tick. Most sixtieths are not exact in a Num.
const parts = 60

// A model is a player done the obvious way: it walks a part of a tick at a time.
type model struct {
	clip                     anim.ID
	at, speed                int
	begun, paused, returning bool
	cues                     []int32
}

func (m *model) end() int { return int(clips[m.clip].Length) * parts }

func (m *model) touch() {
	for _, cue := range clips[m.clip].Tracks.Cues {
		if int(cue.At)*parts == m.at {
			m.cues = append(m.cues, cue.Value)
		}
	}
}

func (m *model) advance() {
	switch m.cues = nil; {
	case m.paused:
	case !m.begun:
		m.begun = true
		m.touch()
	default:
		for range m.speed {
			m.walk(1)
		}
		for range -m.speed {
			m.walk(-1)
		}
	}
}

func (m *model) walk(by int) {
	outside := func(at int) bool { return at < 0 || at > m.end() }
	switch clips[m.clip].Mode {
	case anim.Once:
		if !outside(m.at + by) {
			m.at += by
			m.touch()
		}
	case anim.Loop:
		if outside(m.at + by) {
			m.at = m.end() - m.at
		}
		m.at += by
		if m.touch(); outside(m.at + by) {
			m.at = m.end() - m.at
			m.touch()
		}
	case anim.PingPong:
		if m.returning {
			by = -by
		}
		if outside(m.at + by) {
			m.returning, by = !m.returning, -by
		}
		m.at += by
		m.touch()
	}
}

func (m *model) seek(at int) { m.at, m.begun, m.returning, m.cues = at, false, false, nil }

// meddle does the same thing to both, or nothing.
func (m *model) meddle(p *anim.Player, random *fixed.Rand) {
	switch random.IntN(60) {
	case 0, 1:
		id := anim.ID(random.IntN(len(clips)))
		if p.Play(id); id != m.clip {
			m.clip = id
			m.seek(0)
		}
	case 2:
		p.Restart()
		m.seek(0)
	case 3:
		m.seek(random.IntN(m.end()/20) * 20)
		p.Seek(fixed.Ratio(m.at, parts))
	case 4:
		p.Pause()
		m.paused = true
	case 5, 6, 7, 8:
		p.Resume()
		m.paused = false
	case 9, 10, 11, 12:
		m.speed = []int{0, 1, 20, 24, 60, 60, 90, 700}[random.IntN(8)] * []int{1, 1, -1}[random.IntN(3)]
		p.SetSpeed(fixed.Ratio(m.speed, parts))
	}
}

func (m *model) match(t *testing.T, v sim.View) {
	p, at, mode := thePlayer.Get(v), m.at, clips[m.clip].Mode
	if mode == anim.Loop {
		at %= m.end()
	}
	finished := mode == anim.Once && m.begun && (m.speed >= 0 && at == m.end() || m.speed < 0 && at == 0)
	pose, head := library.Read(v, p)
	cues := slices.Collect(pose.Cues.Reached(head))
	if p.Clip() != m.clip || p.Paused() != m.paused || p.Speed() != fixed.Ratio(m.speed, parts) ||
		head.Finished() != finished || !slices.Equal(cues, m.cues) || int(pose.Sprite.At(head.Time())) != at/parts ||
		head.Time().Sub(fixed.Ratio(at, parts)).Abs().Greater(fixed.Ratio(1, 1e7)) {
		t.Fatalf("at frame %d, %+v gives %+v and cues %v, and the model is %+v", v.Frame(), p, head, cues, *m)
	}
}

func TestAPlayerAgreesWithAWalkThroughRollbacks(t *testing.T) {
	m, random := model{speed: parts}, fixed.NewRand(1, 2)
	meddle := func(f *sim.Frame) {
		m.meddle(thePlayer.Mut(f), &random)
		m.match(t, f)
	}
	animate := func(f *sim.Frame) {
		library.Advance(f, thePlayer.Mut(f))
		m.advance()
		m.match(t, f)
	}
	world, err := sim.NewWorld(&sim.Game{Rules: rules, Systems: []sim.System{meddle, animate, meddle}}, sim.Config{Players: 1})
	require.NoError(t, err)
	seats, saved, digest := world.Input().NewSeats(1), map[int]model{}, uint64(0)
	for range 30000 {
		slot := random.IntN(3)
		switch earlier, ok := saved[slot]; {
		case random.Chance(1, 10):
			require.NoError(t, world.Save(slot))
			saved[slot] = m
			digest = digest*31 + world.Hash(slot)
		case ok && random.Chance(1, 20):
			world.Load(slot)
			m = earlier
		default:
			world.Advance(seats)
		}
		m.match(t, world)
		pose, head := library.Read(world, thePlayer.Get(world))
		hand := pose.Hand.At(head.Between(random.Unit()))
		digest = digest*31 + uint64(hand.X.Raw()^hand.Y.Raw())
	}
	assert.Equal(t, uint64(0x2e3b89e6acfb0c38), digest, "recorded matches depend on these bits")
}
