package replay_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// recordSparsely records 100 steps as a session does that saves every so many
// frames, and that recovers to states which no input leads to.
func (g *sum) recordSparsely(t *testing.T, every, keyframes int, recoveries ...int) *recording {
	world, r := g.world(t, sim.Config{}), new(recording)
	writer := replay.NewWriter(r, world, replay.Options{Keyframes: keyframes})
	require.NoError(t, world.Save(0))
	r.hashes = append(r.hashes, world.Hash(0))
	writer.Begin(0, world.Hash(0), 0)
	for frame := 1; frame <= 100; frame++ {
		seats := world.Input().NewSeats(2)
		seats[0].Input[0] = byte(frame)
		world.Advance(seats)
		recovered := slices.Contains(recoveries, frame)
		if recovered {
			world.Run(func(f *sim.Frame) { *g.total.Mut(f) += 1000 })
		}
		require.NoError(t, world.Save(0))
		if recovered {
			writer.Recover(0)
		}
		r.hashes, r.seats = append(r.hashes, world.Hash(0)), append(r.seats, seats)
		if frame%every == 0 {
			writer.Record(seats, world.Hash(0), 0)
		} else {
			writer.Record(seats, 0, -1)
		}
	}
	require.NoError(t, writer.Close())
	return r
}

func TestRecoveriesAndUnhashedStepsVerifyAndSeek(t *testing.T) {
	g := newSum(1)
	for every, recoveries := range map[int][]int{1: {1, 2, 30, 100}, 7: {14, 35, 42}, 16: nil} {
		r := g.recordSparsely(t, every, 30, recoveries...)
		log, world := mustOpen(t, r.data), g.world(t, sim.Config{})
		assert.Equal(t, recoveries, log.Recoveries)
		assert.Equal(t, (30+every-1)/every*every, log.Options().Keyframes, "a keyframe waits for a state")
		hash, err := log.Verify(world)
		require.NoError(t, err)
		assert.Equal(t, r.hashes[100], hash)

		for _, frame := range rand.New(rand.NewPCG(1, 1)).Perm(101) {
			require.NoError(t, log.Seek(world, frame))
			require.NoError(t, world.Save(1))
			require.Equal(t, r.hashes[frame], world.Hash(1), "frame %d", frame)
		}
	}
}

func TestASparseLogDivergesAtItsNextHash(t *testing.T) {
	changed := newSum(1)
	changed.Systems = append(changed.Systems, func(f *sim.Frame) { *changed.total.Mut(f) += int64(f.Frame() / 50) })
	_, err := changed.verify(t, mustOpen(t, newSum(1).recordSparsely(t, 8, replay.NoKeyframes).data))
	require.ErrorContains(t, err, "diverges at frame 56")
}

func TestALogCutAroundARecoveryStillVerifies(t *testing.T) {
	g := newSum(1)
	r := g.recordSparsely(t, 1, replay.NoKeyframes, 50)
	for _, chunk := range r.chunks[1:] {
		log, _ := open(r.data[:chunk[0]])
		assert.Equal(t, log.Last >= 50, len(log.Recoveries) == 1)
		hash, err := g.verify(t, log)
		require.NoError(t, err)
		require.Equal(t, r.hashes[log.Last], hash)
	}
}

func TestABadRecoveryIsDamage(t *testing.T) {
	g := newSum(1)
	r := g.recordSparsely(t, 1, replay.NoKeyframes, 1)
	head, recovery, rest := r.data[:r.chunks[1][0]], r.data[r.chunks[1][0]:r.chunks[2][0]], r.data[r.chunks[2][0]:]
	_, err := open(slices.Concat(head, recovery, recovery, rest))
	require.ErrorContains(t, err, "a recovery has no step")

	world := g.world(t, sim.Config{})
	require.NoError(t, world.Save(0))
	other := world.Encode(0)
	require.ErrorIs(t, readAll(g, slices.Concat(head, forgeChunk(t, 'R', 0, uint32(len(other)), other), rest)), snapshot.ErrDamaged)
}
