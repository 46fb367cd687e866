package replay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

type (
	settings struct{ EndAt int32 }
	shout    struct{ Text string }
)

// A sum is a game that adds up all that it is given, at 20 Hz.
type sum struct {
	*sim.Game
	rules  *sim.Rules
	shouts sim.CommandHandle[shout]
	setup  sim.SetupHandle[settings]
	bonus  sim.AssetHandle[[]int64]
	total  sim.ResourceHandle[int64]
}

func newSum(version int) *sum {
	r := sim.NewRules("sum", version)
	g := &sum{rules: r, shouts: sim.Command[shout](r), setup: sim.Setup(r, settings{}), bonus: sim.Asset(r, "bonus", []int64{1}), total: sim.Resource[int64](r)}
	inputs, ending := sim.Input[int16](r), sim.Ending[int64](r)
	g.Game = &sim.Game{Rules: r, TickRate: 20, Systems: []sim.System{func(f *sim.Frame) {
		total := g.total.Mut(f)
		for seat := range f.Seats() {
			*total += int64(inputs.Of(f, seat)) + (*g.bonus.Get(f))[0]
		}
		for _, s := range g.shouts.All(f) {
			*total += int64(len(s.Text))
		}
		if f.Frame()+1 == int(g.setup.Get(f).EndAt) {
			ending.End(f, *total)
		}
	}}}
	return g
}

func (g *sum) world(t testing.TB, config sim.Config) *sim.World {
	config.Players = 2
	world, err := sim.NewWorld(g.Game, config)
	require.NoError(t, err)
	return world
}

// A recording is a log, with what went into it.
type recording struct {
	data   []byte
	first  int
	hashes []uint64
	seats  [][]input.Seat
	chunks [][2]int // after each write: the length of the log, and the last frame given
}

func (r *recording) Write(data []byte) (int, error) {
	r.data = append(r.data, data...)
	r.chunks = append(r.chunks, [2]int{len(r.data), r.first + len(r.seats)})
	return len(data), nil
}

func (g *sum) record(t testing.TB, world *sim.World, steps int, options replay.Options) *recording {
	r := &recording{first: world.Frame()}
	writer := replay.NewWriter(r, world, options)
	require.NoError(t, world.Save(0))
	r.hashes = append(r.hashes, world.Hash(0))
	writer.Begin(world.Frame(), world.Hash(0), 0)
	for step := range steps {
		seats := world.Input().NewSeats(2)
		seats[0].Input[0], seats[1].Present = byte(step/7), step%50 != 0
		if step%30 == 9 {
			require.NoError(t, g.shouts.Send(&seats[1], shout{"hello"}))
		}
		world.Advance(seats)
		require.NoError(t, world.Save(0))
		r.hashes, r.seats = append(r.hashes, world.Hash(0)), append(r.seats, seats)
		writer.Record(seats, world.Hash(0), 0)
	}
	writer.Finish(world.Result())
	require.NoError(t, writer.Close())
	return r
}

func sample(t testing.TB) (*sum, *recording) {
	g := newSum(1)
	return g, g.record(t, g.world(t, sim.Config{Setup: g.setup.Value(settings{150})}), 150, replay.Options{Keyframes: 60})
}

func open(data []byte) (*replay.Log, error) {
	return replay.Open(bytes.NewReader(data), int64(len(data)))
}

func mustOpen(t testing.TB, data []byte) *replay.Log {
	log, err := open(data)
	require.NoError(t, err)
	return log
}

func (g *sum) verify(t testing.TB, log *replay.Log) (uint64, error) {
	return log.Verify(g.world(t, sim.ConfigOf(log.Manifest)))
}

func TestALogGivesBackWhatWasRecorded(t *testing.T) {
	g, r := sample(t)
	log := mustOpen(t, r.data)
	assert.Equal(t, []int{0, 150}, []int{log.First, log.Last})
	assert.True(t, log.Finished)
	assert.Equal(t, "{EndAt: 150}", log.Manifest.Setup.String())
	assert.Equal(t, fmt.Sprint(1533+2*150+5*len("hello")), log.Result.String(), "inputs, bonuses and shouts")
	assert.Equal(t, replay.Options{Keyframes: 60}, log.Options())

	next := 37
	for step, err := range log.Steps(next) {
		require.NoError(t, err)
		require.Equal(t, replay.Step{Frame: next, Seats: r.seats[next], Hash: r.hashes[next+1]}, step)
		next++
	}
	assert.Equal(t, 150, next)

	hash, err := g.verify(t, log)
	require.NoError(t, err)
	assert.Equal(t, r.hashes[150], hash)
}

func TestALogCutAtAnyByteGivesUpEveryWholeChunk(t *testing.T) {
	g, r := sample(t)
	require.Greater(t, len(r.chunks), 8)
	for size := 1; size < len(r.data); size++ {
		log, err := open(r.data[:size])
		require.ErrorIs(t, err, replay.ErrTruncated, "cut at %d", size)
		if size < r.chunks[1][0] {
			require.Nil(t, log)
			require.ErrorContains(t, err, "before the match is described")
			continue
		}
		whole := r.chunks[slices.IndexFunc(r.chunks, func(c [2]int) bool { return c[0] > size })-1]
		require.EqualError(t, err, fmt.Sprintf("the log is cut off after frame %d: it is whole up to byte %d", whole[1], whole[0]))
		require.False(t, log.Finished)
		hash, err := g.verify(t, log)
		require.NoError(t, err)
		require.Equal(t, r.hashes[whole[1]], hash)
	}
}

func TestAFlippedBitAnywhereIsFound(t *testing.T) {
	_, r := sample(t)
	for at := range r.data {
		data := bytes.Clone(r.data)
		data[at] ^= 1 << (at % 8)
		_, err := open(data)
		switch {
		case at < 8:
			require.ErrorIs(t, err, snapshot.ErrForeign)
		case at == 9:
			require.ErrorIs(t, err, snapshot.ErrNewer)
		default:
			require.ErrorIs(t, err, snapshot.ErrDamaged, "flipped at %d", at)
		}
	}
}

func TestEachKindOfBadFileIsNamed(t *testing.T) {
	_, r := sample(t)
	newer := bytes.Clone(r.data)
	newer[8] = 2
	for want, data := range map[string][]byte{
		"the file is empty":            nil,
		"the file is not a retick log": []byte("frames = 600\n"),
		"the log is in a newer format: version 2, and this build reads up to 1": newer,

		"after frame 150: bytes follow its end":   append(bytes.Clone(r.data), 0),
		"after frame 0: a chunk is out of order":  slices.Concat(r.data[:r.chunks[2][0]], r.data[r.chunks[3][0]:]),
		"after frame 40: a chunk is out of order": slices.Concat(r.data[:r.chunks[3][0]], r.data[r.chunks[2][0]:]),
	} {
		_, err := open(data)
		require.ErrorContains(t, err, want)
	}
	_, err := replay.Open(bytes.NewReader(r.data[:100]), int64(len(r.data)))
	require.ErrorIs(t, err, io.EOF, "a file that fails is not called damaged")
}

func TestAnotherGameIsRefusedByNameAndNotCalledADesync(t *testing.T) {
	g, r := sample(t)
	log := mustOpen(t, r.data)
	config := sim.ConfigOf(log.Manifest)
	wider := newSum(1)
	sim.Tag(wider.rules, "Ghost")

	for want, world := range map[string]*sim.World{
		"the game version is 2 here and 1 in the log":               newSum(2).world(t, config),
		"schema column Ghost is present here and absent in the log": wider.world(t, config),
		"setup.EndAt is 0 here and 150 in the log":                  g.world(t, sim.Config{}),
		"the content of asset bonus is":                             g.world(t, sim.Config{Setup: config.Setup, Assets: []snapshot.Asset{g.bonus.Value([]int64{2})}}),
	} {
		_, err := log.Verify(world)
		require.ErrorIs(t, err, snapshot.ErrMismatch)
		require.NotErrorIs(t, err, replay.ErrDiverged)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, log.Seek(world, 70), want)
	}
}

func TestChangedRulesDivergeAtTheFirstFrameThatDiffers(t *testing.T) {
	_, r := sample(t)
	changed := newSum(1)
	changed.Systems = append(changed.Systems, func(f *sim.Frame) {
		if f.Frame() == 99 {
			*changed.total.Mut(f)++
		}
	})
	_, err := changed.verify(t, mustOpen(t, r.data))
	divergence, ok := errors.AsType[*replay.Divergence](err)
	require.True(t, ok)
	assert.Equal(t, 100, divergence.Frame)
	assert.Equal(t, r.hashes[100], divergence.Recorded)
}

func TestEmbeddedAssetsTravelWithTheLog(t *testing.T) {
	g := newSum(1)
	modded := sim.Config{Assets: []snapshot.Asset{g.bonus.Value([]int64{5, 6})}}
	_, err := g.verify(t, mustOpen(t, g.record(t, g.world(t, modded), 10, replay.Options{EmbedAssets: true}).data))
	require.NoError(t, err)
	_, err = g.verify(t, mustOpen(t, g.record(t, g.world(t, modded), 10, replay.Options{}).data))
	require.ErrorContains(t, err, "the content of asset bonus")
}

func TestALogMayStartFromAnySnapshot(t *testing.T) {
	g := newSum(1)
	world := g.world(t, sim.Config{})
	g.record(t, world, 33, replay.Options{})
	r := g.record(t, world, 50, replay.Options{Keyframes: replay.NoKeyframes})

	log := mustOpen(t, r.data)
	assert.Equal(t, []int{33, 83}, []int{log.First, log.Last})
	hash, err := g.verify(t, log)
	require.NoError(t, err)
	assert.Equal(t, r.hashes[50], hash)
}

// stepCounter counts the steps that a seek takes.
type stepCounter struct {
	*sim.World
	steps int
}

func (c *stepCounter) Advance(seats []input.Seat) {
	c.steps++
	c.World.Advance(seats)
}

func TestSeekReachesAnyFrameFromTheNearestKeyframe(t *testing.T) {
	g, r := sample(t)
	log := mustOpen(t, r.data)
	game := &stepCounter{World: g.world(t, sim.ConfigOf(log.Manifest))}
	for _, frame := range rand.New(rand.NewPCG(1, 1)).Perm(151) {
		game.steps = 0
		require.NoError(t, log.Seek(game, frame))
		require.NoError(t, game.Save(1))
		require.Equal(t, r.hashes[frame], game.Hash(1))
		require.LessOrEqual(t, game.steps, frame%60)
	}
	require.EqualError(t, log.Seek(game, 151), "the log holds frames 0 to 150, not 151")

	bare := mustOpen(t, g.record(t, g.world(t, sim.Config{}), 20, replay.Options{Keyframes: replay.NoKeyframes}).data)
	world := g.world(t, sim.Config{})
	require.NoError(t, bare.Seek(world, 15))
	require.ErrorContains(t, bare.Seek(world, 5), "no keyframe")
}

// forgetful is a game whose every keyframe is its first state.
type forgetful struct {
	*sim.World
	first []byte
}

func (f forgetful) Encode(int) []byte { return f.first }

func TestAKeyframeThatIsNotItsFramesStateIsFound(t *testing.T) {
	g := newSum(1)
	world := g.world(t, sim.Config{})
	require.NoError(t, world.Save(0))
	var file bytes.Buffer
	writer, seats := replay.NewWriter(&file, forgetful{world, world.Encode(0)}, replay.Options{Keyframes: 10}), world.Input().NewSeats(2)
	writer.Begin(0, world.Hash(0), 0)
	for range 15 {
		world.Advance(seats)
		require.NoError(t, world.Save(0))
		writer.Record(seats, world.Hash(0), 0)
	}
	require.NoError(t, writer.Close())

	log := mustOpen(t, file.Bytes())
	_, err := g.verify(t, log)
	require.ErrorContains(t, err, "after frame 10: a keyframe is not the state of its frame")
	require.ErrorIs(t, log.Seek(g.world(t, sim.Config{}), 10), snapshot.ErrDamaged)
	_, err = log.Verify(world)
	require.EqualError(t, err, "the game is at frame 15: verify a log on a fresh one")
}

func TestRecordingAllocatesNothingBetweenKeyframes(t *testing.T) {
	world := newSum(1).world(t, sim.Config{})
	writer, seats := replay.NewWriter(io.Discard, world, replay.Options{Keyframes: replay.NoKeyframes}), world.Input().NewSeats(2)
	writer.Begin(0, 0, 0)
	assert.Zero(t, allocs.PerRun(1, func() {
		for step := range 1000 {
			writer.Record(seats, uint64(step)*0x9e3779b97f4a7c15, 0)
		}
	}))
}

type fullDisk struct{ room int }

func (d *fullDisk) Write(data []byte) (int, error) {
	if d.room -= len(data); d.room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(data), nil
}

func TestAFailedWriteIsReportedByClose(t *testing.T) {
	world := newSum(1).world(t, sim.Config{})
	require.NoError(t, world.Save(0))
	writer := replay.NewWriter(&fullDisk{2000}, world, replay.Options{})
	writer.Begin(0, 0, 0)
	for step := range 1000 {
		writer.Record(world.Input().NewSeats(2), uint64(step)*0x9e3779b97f4a7c15, 0)
	}
	require.ErrorIs(t, writer.Err(), io.ErrShortWrite)
	require.ErrorIs(t, writer.Close(), io.ErrShortWrite)
}

// forgeChunk writes a chunk at frame 0 as docs/formats.md lays it out, with sound checksums.
func forgeChunk(t testing.TB, kind byte, steps, size uint32, payload []byte) []byte {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	require.NoError(t, err)
	stored, table := encoder.EncodeAll(payload, nil), crc32.MakeTable(crc32.Castagnoli)
	header := []byte{kind}
	for _, n := range []uint32{0, steps, size, uint32(len(stored)), crc32.Checksum(stored, table)} {
		header = binary.LittleEndian.AppendUint32(header, n)
	}
	return append(binary.LittleEndian.AppendUint32(header, crc32.Checksum(header, table)), stored...)
}

// readAll does all that can be done with a log, and returns the first error.
func readAll(g *sum, data []byte) error {
	log, err := open(data)
	if log == nil {
		return err
	}
	world, err := sim.NewWorld(g.Game, sim.ConfigOf(log.Manifest))
	if err != nil {
		return err
	}
	if _, err := log.Verify(world); err != nil {
		return err
	}
	return log.Seek(world, log.First)
}

func TestNoLengthInALogIsTrusted(t *testing.T) {
	g, r := sample(t)
	start := r.data[:r.chunks[1][0]]
	hash := binary.LittleEndian.AppendUint64(nil, r.hashes[1])
	for what, chunk := range map[string][]byte{
		"a huge size":          forgeChunk(t, 'F', 1, 1<<31, hash),
		"an impossible ratio":  forgeChunk(t, 'K', 0, 200<<20, hash),
		"a bomb":               forgeChunk(t, 'F', 1, 100, make([]byte, 64<<20)),
		"too many steps":       forgeChunk(t, 'F', 8, 8, hash),
		"huge commands":        forgeChunk(t, 'F', 1, 16, append(hash, 3, 0, 0, 0xff, 0xff, 0xff, 0xff, 0x7f)),
		"unknown flags":        forgeChunk(t, 'F', 1, 10, append(hash, 8, 0)),
		"a keyframe of noise":  forgeChunk(t, 'K', 0, 8, hash),
		"an unknown kind":      forgeChunk(t, 'Z', 0, 8, hash),
		"a result of any size": forgeChunk(t, 'E', 0, 17, []byte(`{"result":"AA=="}`)),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		data := slices.Concat(start, chunk)
		_, opening := open(data)
		err := errors.Join(opening, readAll(g, data))
		runtime.ReadMemStats(&after)
		require.ErrorIs(t, err, snapshot.ErrDamaged, what)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(2<<20), what)
	}
}

func FuzzChunks(f *testing.F) {
	g, r := sample(f)
	for _, payload := range mutate.Of(20, []byte{0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 3, 0, 0, 2, 0, 0}) {
		f.Add(byte('F'), uint8(1), payload)
	}
	for _, payload := range mutate.Of(20, []byte(`{"finished":true}`)) {
		f.Add(byte('E'), uint8(0), payload)
	}
	for _, payload := range mutate.Of(20, []byte(`{"manifest":{"game":"sum","tick_rate":1,"players":1,"input":{"type":{"kind":"int8"},"data":"AA=="}},"asset_sizes":[1]}x`)) {
		f.Add(byte('H'), uint8(0), payload)
	}
	f.Fuzz(func(t *testing.T, kind, steps uint8, payload []byte) {
		start := r.data[:r.chunks[1][0]]
		if kind == 'H' {
			start = r.data[:r.chunks[0][0]]
		}
		data := slices.Concat(start, forgeChunk(t, kind, uint32(steps), uint32(len(payload)), payload))
		if _, err := open(data); kind != 'E' {
			require.Error(t, err, "it has no end")
		}
		_ = readAll(g, data) // any error will do, but no panic
	})
}
