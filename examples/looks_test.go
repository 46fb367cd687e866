package examples_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/examples/kickabout"
	"github.com/retick/retick/examples/mixed"
	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

func TestAHitShowsAtOnceAndGoesIfItIsCancelled(t *testing.T) {
	s := newShow(t, arena.Game, snapshot.Value{})
	s.playUntil(t, func() (hurt bool) {
		for _, p := range arena.Fighters.All(s) {
			hurt = hurt || p.Health < arena.MaxHealth
		}
		return hurt
	})
	const digits = `\b[1-9]\d?\b` // the damage; every score is 0
	assert.Regexp(t, digits, s.texts())
	s.takeBack()
	assert.NotRegexp(t, digits, s.texts())
}

func TestAKnockOutAndItsWinnerWaitUntilTheyAreFinal(t *testing.T) {
	s := newShow(t, arena.Game, arena.TheSetup.Value(arena.Setup{ScoreLimit: 1}))
	s.playUntil(t, s.Ended)
	news := []string{"KO", "WINS", "1"}
	for _, text := range news {
		assert.NotContains(t, s.texts(), text)
	}
	s.Settle(s.Frame())
	assert.Subset(t, s.texts(), news)
}

func TestTheWinnerOfAnOnlineMatchIsShownOnceItIsDone(t *testing.T) {
	network := simnet.New(1)
	a, b := network.Pair(poorLink)
	var shows []*show
	var matches []*session.Session
	for seat, links := range [][]netpeer.Link{{nil, a}, {b, nil}} {
		s := newShow(t, arena.Game, arena.TheSetup.Value(arena.Setup{ScoreLimit: 1}))
		match, err := session.New(s.World, session.Config{Links: append(links, nil, nil), Local: []int{seat}})
		require.NoError(t, err)
		s.bots = []*sim.Bot{s.NewBot(seat, 1, match.Input(seat))}
		shows, matches = append(shows, s), append(matches, match)
	}
	for tick := 0; !matches[0].Done(); tick++ {
		require.Less(t, tick, 20_000)
		network.AdvanceTo(time.Duration(tick) * time.Second / 60)
		for seat, match := range matches {
			shows[seat].bots[0].Play()
			match.Tick()
		}
	}
	require.NoError(t, matches[0].Err())
	assert.Contains(t, shows[0].texts(), "WINS")
}

func TestAKickShowsAtOnceAndGoesIfItIsCancelled(t *testing.T) {
	s := newShow(t, kickabout.Game, snapshot.Value{})
	s.playUntil(t, func() (kicked bool) {
		for _, p := range kickabout.Players.All(s) {
			kicked = kicked || p.KickWait > 0
		}
		return kicked
	})
	const gold = 0xffd95e
	assert.Equal(t, 1, s.count(screen.Glow, gold))
	s.takeBack()
	assert.Zero(t, s.count(screen.Glow, gold))
}

func TestAGoalWaitsUntilItIsFinal(t *testing.T) {
	s := newShow(t, kickabout.Game, kickabout.TheSetup.Value(kickabout.Setup{ScoreLimit: 1}))
	s.playUntil(t, func() bool { return kickabout.TheMatch.Get(s).Score != kickabout.Score{} })
	assert.NotContains(t, s.texts(), "GOAL!")
	assert.NotContains(t, s.texts(), "1")
	s.Settle(s.Frame())
	assert.Subset(t, s.texts(), []string{"GOAL!", "1"})

	s.playUntil(t, s.Ended)
	assert.NotContains(t, s.texts(), "wins")
	s.Settle(s.Frame())
	assert.Contains(t, s.texts(), "wins")
}

func TestAPadSteersEachGame(t *testing.T) {
	steered := func(game *sim.Game, width float64, pad screen.Reading) *input.Seat {
		s := newShow(t, game, snapshot.Value{})
		s.shot.Width = width
		s.draw()
		s.screen.Feed(pad)
		s.screen.Steer(0, &s.seats[0])
		return &s.seats[0]
	}
	pad := screen.Reading{X: -0.5, Y: -1, Buttons: screen.Buttons{true}}
	assert.Equal(t, arena.Input{Move: -1, Buttons: arena.Jump | arena.Down}, arena.Inputs.Get(steered(arena.Game, 1280, pad)))
	assert.Equal(t, pong.Input{Move: -1}, pong.Inputs.Get(steered(pong.Game, 1280, pad)))
	assert.Equal(t, kickabout.Input{X: -50, Y: -100, Kick: true}, kickabout.Inputs.Get(steered(kickabout.Game, 1280, pad)))
	assert.Equal(t, kickabout.Input{X: -100, Y: 50, Kick: true}, kickabout.Inputs.Get(steered(kickabout.Game, 400, pad)), "with the pitch on end")
}

func TestDrawingChangesNoStateAndAllocatesNothing(t *testing.T) {
	for _, game := range lookers {
		s, unseen := newShow(t, game, snapshot.Value{}), newShow(t, game, snapshot.Value{})
		rounds := 100
		if game == mixed.Game {
			rounds = 3
		}
		for range rounds {
			s.play(20)
			unseen.play(20)
			// The first of the two runs may grow the picture, and is not counted.
			require.Zero(t, allocs.PerRun(1, func() { s.draw() }), "%s at frame %d", game.Name(), s.Frame())
		}
		require.NoError(t, s.Save(0))
		require.NoError(t, unseen.Save(0))
		assert.Equal(t, unseen.Encode(0), s.Encode(0), game.Name())
	}
}

// Each damaged state comes as a jump, as a late joiner's does.
func TestLooksSurviveFlippedBitsOnAnyScreen(t *testing.T) {
	rand := fixed.NewRand(1, 0)
	sizes := []float64{0, 3, 400, 1280, 1e9}
	for _, game := range lookers {
		source, s, shown := newShow(t, game, snapshot.Value{}), newShow(t, game, snapshot.Value{}), 0
		for range 5 {
			source.play(map[bool]int{false: 130, true: 2}[game == mixed.Game])
			require.NoError(t, source.Save(0))
			image, err := snapshot.Parse(source.Encode(0))
			require.NoError(t, err)
			for range 100 {
				var rows [][]byte
				for row := range image.Rows(image.Schema()[rand.IntN(len(image.Schema()))].Name) {
					rows = append(rows, row.Value.Data)
				}
				if len(rows) == 0 || len(rows[0]) == 0 {
					continue
				}
				row := rows[rand.IntN(len(rows))]
				at, bit := rand.IntN(len(row)), byte(1)<<min(rand.IntN(12), 7) // the sign does the most harm
				row[at] ^= bit
				err := s.Decode(0, image.Encode())
				if row[at] ^= bit; err != nil {
					continue
				}
				s.Load(0)
				s.Settle(s.Frame())
				s.shot.Width, s.shot.Height, s.shot.Seat = sizes[rand.IntN(len(sizes))], sizes[rand.IntN(len(sizes))], rand.IntN(7)-1
				s.shot.Time += time.Second / 60
				require.NotPanics(t, func() {
					if s.draw(); game == arena.Game || game == kickabout.Game { // whose rules survive damage too
						s.play(2)
						s.draw()
					}
				}, game.Name())
				shown++
			}
		}
		assert.Greater(t, shown, 200, game.Name())
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, game := range lookers {
		b.Run(game.Name(), func(b *testing.B) {
			s := newShow(b, game, snapshot.Value{})
			s.play(185)
			for b.Loop() {
				s.draw()
			}
			b.ReportMetric(float64(len(s.draw().Bytes())), "bytes")
		})
	}
}
