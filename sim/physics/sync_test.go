package physics_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
	"github.com/retick/retick/snapshot"
)

// order returns the input that the mayhem of a seed has on a frame. Calm spells let things sleep.
func order(seed uint64, frame int) uint32 {
	random := fixed.NewRand(seed, uint64(frame))
	if frame%200 >= 80 || random.IntN(3) > 0 {
		return 0
	}
	return random.Uint32()
}

type player struct {
	*sim.World
	seats []input.Seat
}

func newPlayer(t testing.TB, seed uint64) player {
	world, err := sim.NewWorld(mayhem, sim.Config{Players: 1, Seed: seed})
	require.NoError(t, err)
	return player{world, world.Input().NewSeats(1)}
}

// play takes a step, saves it in the slot of its frame, and returns the hash.
func (p player) play(t testing.TB, order uint32) uint64 {
	orders.Set(&p.seats[0], mayhemInput{order})
	p.Advance(p.seats)
	require.NoError(t, p.Save(p.Frame()%10))
	return p.Hash(p.Frame() % 10)
}

func TestRandomScenesRollBackAndRestoreExactly(t *testing.T) {
	var total tally
	for seed := range uint64(seeds(6)) {
		straight, rolling, fresh := newPlayer(t, seed), newPlayer(t, seed), newPlayer(t, seed)
		require.NoError(t, rolling.Save(0))
		depths := fixed.NewRand(seed, 1<<40)
		for frame := range 400 {
			at := fmt.Sprintf("seed %d, frame %d", seed, frame)
			want := straight.play(t, order(seed, frame))
			require.NoError(t, straight.Check(), at)

			// It guesses wrong for up to 8 frames, and then rolls back.
			if frame%4 == 0 {
				for range 1 + depths.IntN(8) {
					rolling.play(t, depths.Uint32())
				}
				rolling.Load(frame % 10)
			}
			require.Equal(t, want, rolling.play(t, order(seed, frame)), "%s, rolled back", at)

			require.Equal(t, want, fresh.play(t, order(seed, frame)), "%s, restored", at)
			if frame%16 == 0 {
				fresh = newPlayer(t, seed+1)
				require.NoError(t, fresh.Decode(0, straight.Encode((frame+1)%10)))
				fresh.Load(0)
			}
		}
		total.add(tallies.Get(straight))
	}
	t.Logf("%+v", total)
	assert.Positive(t, min(total.Sensed, total.Ended, total.Broken, total.Asleep, total.Found, total.Refused), "the scenes are too tame: %+v", total)
}

// The hash must be the same on every platform, with the vector path and without.
func TestMayhemHasOneOutcome(t *testing.T) {
	var chain uint64
	for seed := range uint64(3) {
		p := newPlayer(t, seed)
		for frame := range 400 {
			chain = chain*31 + p.play(t, order(seed, frame))
		}
	}
	assert.Equal(t, "0baca9862e9afb03", fmt.Sprintf("%016x", chain))
}

// A snapshot may come from a file or a peer.
func TestADamagedStateNeitherPanicsNorHangs(t *testing.T) {
	if checkedBuild() {
		t.Skip("this build panics on overflow by design")
	}
	for seed := range uint64(seeds(4)) {
		p, random := newPlayer(t, seed), fixed.NewRand(seed, 1<<41)
		for frame := range 205 {
			p.play(t, order(seed, frame))
		}
		sound := p.Encode(5)
		for range 40 {
			image, err := snapshot.Parse(slices.Clone(sound))
			require.NoError(t, err)
			for range 1 + random.IntN(30) {
				damage(image, &random)
			}
			require.NoError(t, p.Decode(0, image.Encode()))
			p.Load(0)
			for range 4 {
				p.play(t, random.Uint32())
			}
		}
	}
}

func checkedBuild() (checked bool) {
	defer func() { checked = recover() != nil }()
	return fixed.MaxNum().Add(fixed.One()).IsZero()
}

func damage(image *snapshot.Image, random *fixed.Rand) {
	column := image.Schema()[random.IntN(len(image.Schema()))]
	var leaves []snapshot.Value
	if !strings.HasPrefix(column.Name, "physics.") {
		return
	}
	for row := range image.Rows(column.Name) {
		if len(leaves) == 0 || random.IntN(8) == 0 {
			leaves = leaves[:0]
			for _, leaf := range row.Value.Leaves() {
				leaves = append(leaves, leaf)
			}
		}
	}
	if len(leaves) == 0 {
		return
	}
	switch leaf := leaves[random.IntN(len(leaves))]; {
	case len(leaf.Data) == 0:
	case leaf.Type.Kind == snapshot.Bool:
		leaf.Data[0] ^= 1
	case random.IntN(4) == 0:
		clear(leaf.Data)
		leaf.Data[len(leaf.Data)-1] = byte(random.IntN(2) << 7)
	default:
		leaf.Data[random.IntN(len(leaf.Data))] ^= 1 << random.IntN(8)
	}
}

func TestARollbackBringsBackABodyWithItsShapesOnOtherPages(t *testing.T) {
	r := newRig(t)
	e := r.spawn(physics.Static(vec(0, 0)), circle(1))
	r.do(func(f *sim.Frame) {
		for range packed.PageRows {
			f.Spawn()
		}
		physics.Must(r.Attach(f, e, circle(1).Moved(vec(5, 0))))
	})
	require.NoError(t, r.world.Save(0))
	r.do(func(f *sim.Frame) { f.Despawn(e) })
	require.NoError(t, r.world.Save(1))
	for _, slot := range []int{1, 0, 1, 1, 0} {
		r.world.Load(slot)
		_, found := r.Ray(r.world, vec(5, 9), vec(5, 0), physics.Filter{})
		assert.Equal(t, slot == 0, found)
	}
}
