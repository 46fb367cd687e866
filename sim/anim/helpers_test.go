package anim_test

import (
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/anim"
	"github.com/retick/retick/snapshot"
)

type tracks struct {
	Sprite anim.Track[int32]
	Hand   anim.Curve[fixed.Vec]
	Cues   anim.Cues[int32]
}

type clip = anim.Clip[tracks]

// full returns a clip with a sprite on each tick, and none, one or two cues.
func full(length int32, mode anim.Mode) clip {
	c := clip{Length: length, Mode: mode}
	for tick := range length + 1 {
		c.Tracks.Sprite = append(c.Tracks.Sprite, anim.Key[int32]{At: tick, Value: tick})
		for i := range (tick + 1) % 3 {
			c.Tracks.Cues = append(c.Tracks.Cues, anim.Key[int32]{At: tick, Value: 10*tick + i})
		}
		if tick%3 == 0 {
			hand := fixed.V(int(tick*tick), int(7-tick))
			c.Tracks.Hand = append(c.Tracks.Hand, anim.Knot[fixed.Vec]{At: tick, Value: hand, Ease: anim.Ease(tick % 5)})
		}
	}
	return c
}

const (
	once anim.ID = iota
	loop
	pingPong
)

var (
	clips = []clip{
		full(4, anim.Once), full(4, anim.Loop), full(4, anim.PingPong),
		full(1, anim.Once), full(1, anim.Loop), full(1, anim.PingPong),
		full(16, anim.Once), full(16, anim.Loop), full(16, anim.PingPong),
	}
	rules     = sim.NewRules("test", 1)
	_         = sim.Input[struct{}](rules)
	thePlayer = sim.Resource[anim.Player](rules)
	library   = anim.Declare(rules, "moves", clips)
)

// newWorld returns a world that does not check its clips.
func newWorld(t require.TestingT, assets ...snapshot.Asset) *sim.World {
	world, err := sim.NewWorld(&sim.Game{Rules: rules}, sim.Config{Players: 1, Assets: assets})
	require.NoError(t, err)
	return world
}

func advance(world *sim.World, p *anim.Player, steps int) (pose *tracks, head anim.Playhead) {
	world.Run(func(f *sim.Frame) {
		for range steps {
			pose, head = library.Advance(f, p)
		}
	})
	return pose, head
}
