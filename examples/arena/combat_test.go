package arena_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

func (m *match) setHealth(seat int, health int16) {
	m.edit(seat, func(p *arena.Fighter, _ *arena.Body) { p.Health = health })
}

func (m *match) lost(seat int) int { return arena.MaxHealth - int(m.fighter(seat).Health) }

func TestAttackWindsUpHitsOnceAndStuns(t *testing.T) {
	atEachRate(t, arena.Setup{}, 2, func(t *testing.T, m *match) {
		m.place(1, "0", "0.8")
		m.tap(arena.Attack, 0)
		assert.Equal(t, arena.WindUp, m.fighter(0).Phase)
		assert.Zero(t, m.lost(1))

		m.until("it hits", func() bool { return m.lost(1) > 0 })
		look, _ := arena.Looks.Get(m, m.fighters[1])
		assert.EqualValues(t, m.Frame()-1, look.HurtAt)
		m.hold(1, arena.Input{Move: -1, Buttons: arena.Attack})
		m.until("it recovers", func() bool { return m.fighter(0).Phase == arena.Recovery })
		assert.Equal(t, 12, m.lost(1))
		assert.Equal(t, arena.Stunned, m.fighter(1).Phase)
		assert.Positive(t, m.body(1).Vel.X.Sign(), "the victim flies away, whatever it holds")
	})
}

func TestSkillIsRefusedDuringCooldown(t *testing.T) {
	atEachRate(t, arena.Setup{}, 2, func(t *testing.T, m *match) {
		m.place(1, "6", "0.8")
		m.tap(arena.Skill, 0)
		m.wait(1000)
		assert.Equal(t, 14, m.lost(1), "the shot hit")
		assert.Zero(t, arena.Shots.Count(m))

		m.tap(arena.Skill, 0)
		assert.Equal(t, arena.Free, m.fighter(0).Phase)
		m.wait(600)
		assert.Equal(t, arena.Free, m.fighter(0).Phase, "the refused press is forgotten")
		m.tap(arena.Skill, 0)
		assert.Equal(t, arena.WindUp, m.fighter(0).Phase)
	})
}

func TestSlamThrowsBothWays(t *testing.T) {
	var setup arena.Setup
	setup.Classes[1] = arena.Brute
	atEachRate(t, setup, 3, func(t *testing.T, m *match) {
		m.tap(arena.Skill, 1)
		m.until("it hits", func() bool { return m.lost(0) > 0 })
		assert.Negative(t, m.body(0).Vel.X.Sign())
		assert.Equal(t, m.body(0).Vel.X.Neg(), m.body(2).Vel.X)
	})
}

func TestKillScoresAndTheVictimRespawns(t *testing.T) {
	atEachRate(t, arena.Setup{}, 2, func(t *testing.T, m *match) {
		m.place(1, "0", "0.8")
		m.setHealth(1, 5)
		require.NoError(t, arena.Switches.Send(&m.seats[1], arena.Switch{Class: arena.Rogue}))
		require.NoError(t, arena.Switches.Send(&m.seats[1], arena.Switch{Class: 200}))
		m.tap(arena.Attack, 0)
		assert.Equal(t, arena.Ranger, m.fighter(1).Class, "a switch waits for the respawn")

		m.until("it is knocked out", func() bool { return !m.inPlay(1) })
		assert.EqualValues(t, 1, m.fighter(0).Score)
		from := m.Frame()
		m.until("it respawns", func() bool { return m.inPlay(1) })
		assert.InDelta(t, 1.5, float64(m.Frame()-from)/float64(m.TickRate()), 0.03)
		assert.Equal(t, arena.Rogue, m.fighter(1).Class)

		m.edit(1, func(_ *arena.Fighter, body *arena.Body) { body.Pos = m.body(0).Pos.Add(fixed.V(1, 0)) })
		m.tap(arena.Attack, 0)
		m.wait(2000)
		assert.Zero(t, m.lost(1), "it comes back whole, and shielded")
		m.tap(arena.Attack, 0)
		m.until("the shield has gone", func() bool { return m.lost(1) > 0 })
	})
}

func TestAFallScoresOnlyIfPushed(t *testing.T) {
	atEachRate(t, arena.Setup{}, 2, func(t *testing.T, m *match) {
		m.place(1, "0", "0.8")
		m.tap(arena.Attack, 0)
		m.wait(1000)
		require.Positive(t, m.lost(1))
		m.place(1, "17", "0")
		m.until("it falls", func() bool { return !m.inPlay(1) })
		assert.Zero(t, m.fighter(0).Score, "it had recovered from the hit")

		m.until("it respawns", func() bool { return m.inPlay(1) })
		m.place(0, "-14", "2.05")
		m.place(1, "-14.3", "2.05")
		m.edit(0, func(p *arena.Fighter, _ *arena.Body) { p.Facing = arena.Left })
		m.tap(arena.Attack, 0)
		m.until("it falls", func() bool { return !m.inPlay(1) })
		assert.EqualValues(t, 1, m.fighter(0).Score)
	})
}

func TestSimultaneousBlowsFavourNoSeat(t *testing.T) {
	atEachRate(t, arena.Setup{ScoreLimit: 1}, 2, func(t *testing.T, m *match) {
		m.place(0, "-0.5", "0.8")
		m.place(1, "0.5", "0.8")
		m.setHealth(0, 1)
		m.setHealth(1, 1)
		m.tap(arena.Attack, 0, 1)
		m.wait(500)
		assert.EqualValues(t, 1, m.fighter(0).Score)
		assert.EqualValues(t, 1, m.fighter(1).Score)
		assert.False(t, m.Ended(), "a tie plays on")
	})
	atEachRate(t, arena.Setup{}, 3, func(t *testing.T, m *match) {
		m.place(1, "0", "0.8")
		m.place(2, "1", "0.8")
		m.tap(arena.Attack, 0, 2)
		m.until("they hit", func() bool { return m.lost(1) > 0 })
		assert.Equal(t, 24, m.lost(1))
		assert.Zero(t, m.body(1).Vel.X, "the pushes cancel")
		assert.EqualValues(t, 0b101, m.fighter(1).Blame)
	})
}

func TestScoreLimitEndsTheMatch(t *testing.T) {
	atEachRate(t, arena.Setup{ScoreLimit: 2}, 2, func(t *testing.T, m *match) {
		for range 2 {
			assert.False(t, m.Ended())
			m.until("it is in play", func() bool { return m.inPlay(0) })
			m.place(0, "0", "0.8")
			m.setHealth(0, 1)
			m.tap(arena.Attack, 1)
			m.until("it is knocked out", func() bool { return !m.inPlay(0) })
		}
		result, ended := arena.Ending.Result(m)
		assert.True(t, ended)
		assert.Equal(t, arena.Result{Winner: 1}, result)
	})
}

func TestPickups(t *testing.T) {
	atEachRate(t, arena.Setup{}, 2, func(t *testing.T, m *match) {
		m.noPickups = false
		m.place(0, "-0.5", "0.8")
		m.place(1, "0.5", "0.8")
		m.edit(0, func(p *arena.Fighter, _ *arena.Body) { p.Health, p.Cooldown = 10, 20 })
		m.setHealth(1, 90)
		m.Run(func(f *sim.Frame) {
			for _, gift := range []arena.Gift{arena.Heart, arena.Star, arena.Battery} {
				arena.Pickups.Set(f, f.Spawn(), arena.Pickup{Gift: gift, Pos: fixed.V(0, 1), Life: 10})
			}
		})
		m.step()
		assert.Zero(t, arena.Pickups.Count(m))
		assert.EqualValues(t, 45, m.fighter(0).Health)
		assert.Zero(t, m.lost(1), "both reached the heart, and health has a limit")
		assert.Zero(t, m.fighter(0).Cooldown)

		m.noPickups = true
		m.tap(arena.Attack, 0)
		m.wait(300)
		assert.Equal(t, 24, m.lost(1), "the star doubles a hit")
		assert.False(t, arena.Empowered.Has(m, m.fighters[0]))
	})
}
