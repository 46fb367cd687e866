package anim_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/anim"
	"github.com/retick/retick/snapshot"
)

func TestBadClipsAreRefusedWithTheirFault(t *testing.T) {
	with := func(t tracks) []clip { return []clip{{Length: 4, Tracks: t}} }
	for want, bad := range map[string][]clip{
		"it has 0 clips, and must have 1 to 65536":     nil,
		"it has 65537 clips":                           make([]clip, 65537),
		`clip 1 ("jab"): its Length is 0, and must be`: {{Length: 1}, {Name: "jab"}},
		"clip 0: its Length is 16777217":               {{Length: 1<<24 + 1}},
		"clip 0: its Mode is 3":                        {{Length: 1, Mode: 3}},

		"Tracks.Sprite[0] is at tick 5, outside the clip's 0 to 4": with(tracks{Sprite: anim.Track[int32]{{At: 5}}}),
		"Tracks.Sprite[1] is a second key at tick 0":               with(tracks{Sprite: anim.Track[int32]{{}, {}}}),
		"Tracks.Cues[0] is at tick -1, outside":                    with(tracks{Cues: anim.Cues[int32]{{At: -1}}}),
		"Tracks.Cues[1] is at tick 0, after a key at 2":            with(tracks{Cues: anim.Cues[int32]{{At: 2}, {}}}),
		"Tracks.Hand[1] is a second key at tick 0":                 with(tracks{Hand: anim.Curve[fixed.Vec]{{}, {}}}),
		"Tracks.Hand[0] has Ease 5":                                with(tracks{Hand: anim.Curve[fixed.Vec]{{Ease: 5}}}),
	} {
		config := sim.Config{Players: 1, Assets: []snapshot.Asset{library.Value(bad)}}
		_, err := sim.NewWorld(&sim.Game{Rules: rules, Accept: library.Accept}, config)
		require.ErrorContains(t, err, want)
	}
}

func TestDeclareChecksTracksAtAnyDepth(t *testing.T) {
	type limb struct{ anim.Track[bool] }
	type body struct{ limbs [2][]limb }
	bad := body{[2][]limb{1: {{anim.Track[bool]{{At: 2}}}}}}
	assert.PanicsWithValue(t, "anim: asset rig: clip 0: its Tracks.limbs[1][0].Track[0] is at tick 2, outside the clip's 0 to 1", func() {
		anim.Declare(sim.NewRules("test", 1), "rig", []anim.Clip[body]{{Length: 1, Tracks: bad}})
	})
}

func TestOtherClipsArePlayedAndChangeTheManifest(t *testing.T) {
	other := slices.Clone(clips)
	other[once].Tracks.Sprite = anim.Track[int32]{{Value: 77}}
	world := newWorld(t, library.Value(other))
	pose, head := library.Read(world, anim.Player{})
	assert.EqualValues(t, 77, pose.Sprite.At(head.Time()))
	assert.NotEqual(t, newWorld(t).Manifest().Assets[0].Hash, world.Manifest().Assets[0].Hash)
}
