package cycles_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/cycles"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
)

var _ session.Ender = (*cycles.Game)(nil)

func newGame(t *testing.T, players int) (*cycles.Game, []input.Seat) {
	game, err := cycles.New(players)
	require.NoError(t, err)
	return game, game.Input().NewSeats(players)
}

// dodge rides on while it can, and now and then turns for no reason.
func dodge(s *cycles.State, seat int, rand *fixed.Rand) cycles.Input {
	r := s.Riders[seat]
	free := func(h cycles.Heading) bool {
		x, y := int(r.X)+[]int{0, 0, 1, 0, -1}[h], int(r.Y)+[]int{0, -1, 0, 1, 0}[h]
		return x >= 0 && x < cycles.Width && y >= 0 && y < cycles.Height && s.Walls[y][x] == 0
	}
	if !free(r.Next) || rand.Chance(1, 30) {
		for i, first := 0, rand.IntN(4); i < 4; i++ {
			if h := cycles.North + cycles.Heading((first+i)%4); free(h) {
				return cycles.Input{Steer: h}
			}
		}
	}
	return cycles.Input{}
}

func TestAMatchOverALossyLinkEndsAlikeAndItsLogVerifies(t *testing.T) {
	network, rand := simnet.New(1), fixed.NewRand(1, 0)
	left, right := network.Pair(simnet.Conditions{Delay: 50 * time.Millisecond, Loss: 0.1})
	var file bytes.Buffer
	a, _ := newGame(t, 2)
	b, _ := newGame(t, 2)
	writer := replay.NewWriter(&file, a, replay.Options{Keyframes: 100})
	first, err := session.New(a, session.Config{Links: []netpeer.Link{nil, left}, Recorder: writer})
	require.NoError(t, err)
	second, err := session.New(b, session.Config{Links: []netpeer.Link{right, nil}})
	require.NoError(t, err)

	for tick := 0; !first.Done() || !second.Done(); tick++ {
		require.Less(t, tick, 10_000, "the grid must fill up")
		network.AdvanceTo(time.Duration(tick) * time.Second / 60)
		cycles.Inputs.Set(first.Input(0), dodge(&a.Live, 0, &rand))
		cycles.Inputs.Set(second.Input(1), dodge(&b.Live, 1, &rand))
		first.Tick()
		second.Tick()
	}
	require.NoError(t, writer.Close())
	require.Equal(t, session.Finished, first.Status(), first.Err())
	require.Equal(t, session.Finished, second.Status(), second.Err())
	assert.Equal(t, a.Live, b.Live)
	assert.Greater(t, first.Stats().Rollbacks, 10)
	require.Greater(t, a.Frame(), 200, "past two keyframes")

	log, err := replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	require.NoError(t, err)
	fresh, _ := newGame(t, 2)
	_, err = log.Verify(fresh)
	require.NoError(t, err)
	assert.Equal(t, a.Live, fresh.Live)
	assert.Equal(t, a.Result().String(), log.Result.String())
	require.NoError(t, log.Seek(fresh, 150))
}

func playOut(game *cycles.Game, seats []input.Seat) string {
	for !game.Ended() {
		game.Advance(seats)
	}
	return game.Result().String()
}

func TestRidersWhoReachACellTogetherBothCrash(t *testing.T) {
	game, seats := newGame(t, 2)
	game.Live.Riders[1].X, game.Live.Riders[1].Y = 8, 12
	assert.Equal(t, "{Winner: -1}", playOut(game, seats))
	assert.Zero(t, game.Live.Walls[12][6])
}

func TestAnAbsentSeatForfeits(t *testing.T) {
	game, seats := newGame(t, 3)
	seats[0].Present = false
	game.Advance(seats)
	assert.Nil(t, game.Result().Type, "two still ride")
	seats[0].Present, seats[2].Present = true, false
	assert.Equal(t, "{Winner: 1}", playOut(game, seats))
	assert.Equal(t, 2, game.Frame())
}

func TestNoInputTurnsARiderBackOrOffTheCompass(t *testing.T) {
	game, seats := newGame(t, 2)
	cycles.Inputs.Set(&seats[0], cycles.Input{Steer: cycles.West})
	cycles.Inputs.Set(&seats[1], cycles.Input{Steer: 201})
	assert.Equal(t, "{Winner: -1}", playOut(game, seats))
	assert.Equal(t, []int8{cycles.Width - 1, 0}, []int8{game.Live.Riders[0].X, game.Live.Riders[1].X})
}

func TestDecodeRefusesWhatNoMatchCanReach(t *testing.T) {
	for cause, damage := range map[string]func(*cycles.State){
		"at frame -1":        func(s *cycles.State) { s.Frame = -1 },
		"rider 0 is off":     func(s *cycles.State) { s.Riders[0].Y = cycles.Height },
		"rider 1 is off":     func(s *cycles.State) { s.Riders[1].Next = 5 },
		"a rider for seat 2": func(s *cycles.State) { s.Riders[2].Riding = true },
		"a wall of seat 2":   func(s *cycles.State) { s.Walls[3][3] = 3 },
	} {
		game, _ := newGame(t, 2)
		damage(&game.Live)
		require.NoError(t, game.Save(0))
		require.ErrorContains(t, game.Decode(1, game.Encode(0)), cause)
		require.ErrorContains(t, game.Decode(1, game.Encode(0)[1:]), "bytes")
	}
	_, err := cycles.New(5)
	require.ErrorContains(t, err, "not 5")
}
