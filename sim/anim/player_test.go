package anim_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/anim"
	"github.com/retick/retick/snapshot"
)

func playing(id anim.ID, speed string) *anim.Player {
	var p anim.Player
	p.Play(id)
	p.SetSpeed(fixed.Must(speed))
	return &p
}

func TestOneLongStepReachesEveryCueInTheOrderOfPlay(t *testing.T) {
	for p, want := range map[*anim.Player][]int32{
		playing(once, "9"):     {10, 11, 30, 40, 41},
		playing(loop, "5"):     {10, 11, 30, 40, 41, 0, 10, 11},
		playing(loop, "-5"):    {30, 10, 11, 0, 40, 41, 30},
		playing(pingPong, "9"): {10, 11, 30, 40, 41, 30, 10, 11, 0, 10, 11},
	} {
		pose, head := advance(newWorld(t), p, 2)
		assert.Equal(t, want, slices.Collect(pose.Cues.Reached(head)))

		for stop := range want {
			var got []int32
			for cue := range pose.Cues.Reached(head) {
				if got = append(got, cue); len(got) > stop {
					break
				}
			}
			assert.Equal(t, want[:stop+1], got)
		}
	}
}

func TestDrawingBetweenStepsFollowsTheClip(t *testing.T) {
	for _, c := range []struct {
		player         *anim.Player
		steps          int
		fraction, want string
	}{
		{playing(once, "3"), 1, "0", "0"},
		{playing(once, "3"), 2, "0.25", "0.75"},
		{playing(once, "3"), 2, "7", "3"},
		{playing(once, "3"), 3, "0.5", "3.5"},
		{playing(once, "3"), 4, "0", "4"},
		{playing(loop, "3"), 3, "0.25", "3.75"},
		{playing(loop, "3"), 3, "0.5", "0.5"},
		{playing(loop, "-1"), 2, "0.25", "3.75"},
		{playing(pingPong, "3"), 3, "0.5", "3.5"},
	} {
		_, head := advance(newWorld(t), c.player, c.steps)
		assert.Equal(t, c.want, head.Between(fixed.Must(c.fraction)).String(), c)
	}
}

func TestSpeedsAndSeeksAreKeptInRange(t *testing.T) {
	world, p := newWorld(t), playing(once, "-2147483648")
	assert.Equal(t, fixed.Int(-1024), p.Speed())
	p.SetSpeed(fixed.MaxNum())
	assert.Equal(t, fixed.Int(1024), p.Speed())

	for id, want := range map[anim.ID]int{once: 4, loop: 3, pingPong: 1} {
		p.Play(id)
		p.Seek(fixed.Int(15))
		_, head := advance(world, p, 1)
		assert.Equal(t, fixed.Int(want), head.Time())
	}
}

func TestAnIDWithNoClipPlaysAsOneEmptyTick(t *testing.T) {
	pose, head := advance(newWorld(t), playing(anim.ID(len(clips)), "1"), 2)
	assert.Equal(t, &tracks{}, pose)
	assert.True(t, head.Finished())
}

func TestAnyBitsAreAPlayerOfAnyClip(t *testing.T) {
	wild := tracks{
		Hand: anim.Curve[fixed.Vec]{{At: math.MinInt32, Ease: 99}, {At: math.MaxInt32, Value: fixed.V(1, 1)}},
		Cues: anim.Cues[int32]{{At: 3}, {At: -1}, {At: 0}},
	}
	world := newWorld(t, library.Value(append([]clip{
		{Length: 0, Mode: anim.Loop, Tracks: wild}, {Length: -5, Mode: 9, Tracks: wild},
		{Length: math.MaxInt32, Mode: anim.PingPong, Tracks: wild},
	}, clips[:3]...)))
	layout, err := snapshot.LayoutOf[anim.Player]()
	require.NoError(t, err)
	random, bits := rand.New(rand.NewPCG(1, 2)), layout.Value(anim.Player{}).Data
	for range 1000 {
		for i := range bits {
			bits[i] = []byte{0, 0, 0x7f, 0x80, 0xff}[random.IntN(5)]
		}
		copy(bits[len(bits)-5:], []byte{byte(random.IntN(7)), 0, bits[0] & 1, bits[1] & 1, bits[2] & 1})
		var p anim.Player
		layout.Unpack(&p, bits)
		for range 2 {
			pose, head := library.Read(world, p)
			time := head.Between(fixed.Half())
			require.Equal(t, time.Clamp(fixed.Num{}, fixed.Int(1<<24)), time)
			require.GreaterOrEqual(t, pose.Hand.At(time).X.Sign(), 0)
			require.LessOrEqual(t, len(slices.Collect(pose.Cues.Reached(head))), 2*1025)
			advance(world, &p, 1)
		}
	}
}

// busy returns a system that uses all of one player, and adds to sum.
func busy(sum *int32) sim.System {
	p := playing(7, "1.5")
	return func(f *sim.Frame) {
		pose, head := library.Advance(f, p)
		*sum += pose.Sprite.At(head.Time()) + int32(pose.Hand.At(head.Time()).X.Int())
		for cue := range pose.Cues.Reached(head) {
			*sum += cue
		}
	}
}

func TestPlayingAllocatesNothing(t *testing.T) {
	var sum int32
	system := busy(&sum)
	newWorld(t).Run(func(f *sim.Frame) { assert.Zero(t, allocs.PerRun(100, func() { system(f) })) })
	assert.Positive(t, sum)
}

func BenchmarkAdvanceAndSample(b *testing.B) {
	system := busy(new(int32))
	newWorld(b).Run(func(f *sim.Frame) {
		for b.Loop() {
			system(f)
		}
	})
}
