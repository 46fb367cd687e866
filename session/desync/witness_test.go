package desync_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/examples/kickabout"
	"github.com/retick/retick/examples/mixed"
	"github.com/retick/retick/examples/swarm"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

const trim = "desync_test.sailor.trim"

func requireGust(t *testing.T, p *desync.Place) {
	t.Helper()
	require.Equal(t, []any{101, "1#2", "Boat", "Speed"}, []any{p.Frame, p.Entity, p.Component, p.Field}, p.Describe())
}

// verify plays a report's log in a game without a gust.
func verify(t *testing.T, report *desync.Report) (*replay.Log, error) {
	log, err := replay.Open(bytes.NewReader(report.Log), int64(len(report.Log)))
	require.NoError(t, err)
	calm := &sailor{gustAt: -1}
	world, err := sim.NewWorld(&sim.Game{Rules: rules, Systems: []sim.System{calm.trim, sail}}, sim.ConfigOf(log.Manifest))
	require.NoError(t, err)
	_, err = log.Verify(world)
	return log, err
}

func TestEveryPeerNamesTheSystemAndTheFieldThatItWrote(t *testing.T) {
	for name, adjust := range map[string]func(int, *sailor){
		"to an end":          nil,
		"with recovery":      func(_ int, s *sailor) { s.config.Recover = true },
		"with sparse saving": func(_ int, s *sailor) { s.config.SaveEvery = 16 },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRegatta(t, 3, adjust).finish()
			for seat, s := range r.sailors {
				report := s.report(t)
				requireGust(t, report.Place)
				require.Equal(t, trim, report.Place.System)
				require.Equal(t, []string{"seat 0", "seat 2"}, report.Place.Sides)
				require.Equal(t, seat, report.Author)
				require.NotNil(t, report.Before)
				require.Len(t, report.Accounts, 3)
				for _, a := range report.Accounts {
					require.Equal(t, runtime.GOOS+"/"+runtime.GOARCH, a.Build.Platform)
					require.NotNil(t, a.State)
					require.True(t, slices.ContainsFunc(a.Timeline, func(m session.Moment) bool { return m.Rollback > 0 && m.Arrived[0] > 0 }))
				}
				log, err := verify(t, report)
				require.Equal(t, report.Accounts[0].Frame, log.Last)
				require.Equal(t, seat == 2, err != nil, "only the log of the peer with the gust diverges")
			}
		})
	}
}

func TestAMatchWithoutADesyncHasNoReport(t *testing.T) {
	r := newRegatta(t, 2, func(_ int, s *sailor) { s.gustAt = -1 }).finish()
	assert.Equal(t, session.Finished, r.sailors[0].Status())
	assert.Nil(t, r.sailors[0].witness.Report())
}

func TestWithoutATraceThereAreOnlyCandidates(t *testing.T) {
	place := newRegatta(t, 2, func(seat int, s *sailor) { s.budget, s.gustAt = 0, s.gustAt+3*seat }).finish().sailors[0].report(t).Place
	assert.Equal(t, []any{104, "1#2", "Boat", ""}, []any{place.Frame, place.Entity, place.Component, place.System})
	assert.Equal(t, []string{"desync_test.sail", trim}, place.Candidates, "the culprit wrote nothing on this side")
}

func TestAPeerWithoutAWitnessHoldsNobodyUp(t *testing.T) {
	r := newRegatta(t, 2, func(seat int, s *sailor) { s.budget -= seat * 2 * s.budget }).finish()
	assert.Less(t, r.ticks, 150)
	report := r.sailors[0].report(t)
	assert.Equal(t, 101, report.Place.Frame)
	assert.Equal(t, []string{trim, "desync_test.sail"}, report.Place.Candidates)
	assert.Nil(t, report.Accounts[1].State)
}

func TestAStateThatIsTooLargeToSendStaysInItsOwnReport(t *testing.T) {
	r := newRegatta(t, 2, func(_ int, s *sailor) { s.cargo, s.config.Recover = 140_000, true }).finish()
	report := r.sailors[0].report(t)
	assert.Equal(t, session.Finished, r.sailors[1].Status())
	assert.NotNil(t, report.Accounts[0].State)
	assert.Nil(t, report.Accounts[1].State)
	assert.NotEmpty(t, report.Accounts[1].Timeline)
}

func TestASpectatorReportsItsOwnDesync(t *testing.T) {
	r := newRegatta(t, 2, func(_ int, s *sailor) { s.gustAt = -1 })
	report := r.watch(100, false).report(t)
	assert.Equal(t, 101, report.Place.Frame)
	assert.Equal(t, "a spectator", report.Accounts[report.Author].Name)
	assert.Nil(t, r.sailors[0].witness.Report())
}

func TestARematchFollowsTheTestimonies(t *testing.T) {
	r := newRegatta(t, 3, nil).finish()
	for _, s := range r.sailors {
		s.config.Match, s.gustAt = 1, -1
		r.launch(s, session.New)
	}
	for seat, s := range r.finish().sailors {
		require.Equal(t, session.Finished, s.Status(), "%v", s.Err())
		assert.Zero(t, s.PeerStats((seat+1)%3).Malformed)
	}
}

func TestTheLogOfALongMatchKeepsTenToTwentyMinutes(t *testing.T) {
	const minute = 60 * 60
	r := newRegatta(t, 2, func(seat int, s *sailor) { s.config.LastFrame, s.gustAt, s.budget = 0, seat*(25*minute+1)-1, 0 }).finish()
	log, err := verify(t, r.sailors[0].report(t))
	require.NoError(t, err)
	assert.Equal(t, []int{10 * minute, 25*minute + 1}, []int{log.First, log.Last})
}

func TestATestimonyThatIsFalseOrBrokenIsLeftOut(t *testing.T) {
	r := newRegatta(t, 2, nil).finish()
	honest, liar := r.sailors[0], r.sailors[1].report(t)
	liar.Accounts, liar.Author = liar.Accounts[:1], 0 // that of seat 0, with another hash than it gave
	lie, err := liar.Encode()
	require.NoError(t, err)
	stranger := r.sailors[1].report(t)
	stranger.Accounts, stranger.Author = stranger.Accounts[1:], 0
	stranger.Manifest.Seed++
	foreign, err := stranger.Encode()
	require.NoError(t, err)
	for _, testimony := range [][]byte{nil, []byte("junk"), lie, lie[:len(lie)/2], foreign} {
		honest.witness.Hear([]int{1}, testimony)
		report := honest.report(t)
		require.Nil(t, report.Accounts[1].State)
		require.Empty(t, report.Place.System)
	}
}

func TestAReportNeverOverwritesAFile(t *testing.T) {
	report, folder := newRegatta(t, 2, nil).finish().sailors[1].report(t), t.TempDir()
	report.Manifest.Game = "../re: gatta"
	for _, want := range []string{"desync-re-gatta-frame-101-seat-1.zip", "desync-re-gatta-frame-101-seat-1-2.zip"} {
		path, err := report.Save(folder)
		require.NoError(t, err)
		require.Equal(t, filepath.Join(folder, want), path)
	}
	_, err := report.Save(filepath.Join(folder, "missing"))
	require.ErrorIs(t, err, os.ErrNotExist)
}

// BenchmarkTrace times a step of each game as it is, and under a witness with a budget for it.
func BenchmarkTrace(b *testing.B) {
	for _, game := range []*sim.Game{arena.Game, kickabout.Game, mixed.Game, swarm.Game} {
		for _, traced := range []bool{false, true} {
			b.Run(fmt.Sprint(game.Name(), "/traced=", traced), func(b *testing.B) {
				world, err := sim.NewWorld(game, sim.Config{Players: 2})
				require.NoError(b, err)
				if traced {
					desync.NewWitness(world, 2*desync.DefaultBudget)
				}
				seats := world.Input().NewSeats(2)
				for b.Loop() {
					world.Settle(max(world.Frame()-8, 0))
					world.Advance(seats)
				}
				require.True(b, !traced || backstage.Of(world).Traced(world.Frame()-1).Watched)
			})
		}
	}
}
