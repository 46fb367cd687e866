package physics_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// eachFigureAndRate is like eachFigure, at a slow, a usual and a fast tick rate.
func eachFigureAndRate(t *testing.T, test func(t *testing.T, rate int, fresh func() *hero)) {
	for _, rate := range []int{20, 60, 120} {
		t.Run(fmt.Sprint(rate, "Hz"), func(t *testing.T) {
			eachFigure(t, func(t *testing.T, fresh func() *hero) {
				test(t, rate, func() *hero {
					h := fresh()
					h.rig = newRigWith(t, rate, physics.Options{})
					return h
				})
			})
		})
	}
}

// own returns the contacts that the character is in, as seen from it.
func (h *hero) own(contacts []physics.Contact) (own []physics.Contact) {
	for _, c := range contacts {
		if c, ok := c.From(h.entity); ok {
			own = append(own, c)
		}
	}
	return own
}

// metOnce returns the one contact that the character has begun, which must be with some body.
func (h *hero) metOnce(body sim.Entity) physics.Contact {
	h.t.Helper()
	began := h.own(h.began)
	require.Len(h.t, began, 1)
	require.Equal(h.t, body, began[0].B)
	return began[0]
}

func TestACharacterThatRunsIntoABulletBeginsAContact(t *testing.T) {
	eachFigureAndRate(t, func(t *testing.T, rate int, fresh func() *hero) {
		for _, speed := range []float64{-8, 1} {
			for phase := range 10 {
				h, b := fresh(), thrown(3+0.07*float64(phase), halfGirth, speed, 0)
				b.Bullet = true
				bullet := h.gravity(0, 0).spawn(b, circle(0.05))
				h.enter(0, 0)
				h.pace = num(6)
				h.run(rate)
				c := h.metOnce(bullet)
				assert.InDelta(t, 6-speed, c.Speed.Float64(), 0.01)
				assert.InDelta(t, 1, c.Normal.X.Float64(), 0.001)
				assert.InDelta(t, halfGirth, c.Point.Y.Float64(), 0.001)
			}
		}
	})
}

func TestAContactLastsWhileACharacterPushes(t *testing.T) {
	eachFigureAndRate(t, func(t *testing.T, rate int, fresh func() *hero) {
		for _, friction := range []float64{0, 0.5} {
			h := fresh()
			h.ground()
			crate := h.spawn(physics.Dynamic(vec(1.5, 0.25)), made(box(1, 0.5), friction, 0))
			h.alight(0, 0.02)
			h.run(rate)
			h.pace = num(3)
			h.run(2 * rate)
			assert.InDelta(t, 3, h.metOnce(crate).Speed.Float64(), 0.01)
			assert.Empty(t, h.own(h.ended))
			assert.Len(t, slices.Collect(h.Contacts(h.world, h.entity)), 1)

			h.pace = num(-1)
			h.run(rate)
			h.metOnce(crate)
			assert.Len(t, h.own(h.ended), 1)
		}
	})
}

func TestAContactLastsWhileACharacterStandsOnABody(t *testing.T) {
	eachFigureAndRate(t, func(t *testing.T, rate int, fresh func() *hero) {
		h := fresh()
		h.ground()
		crate := h.spawn(physics.Dynamic(vec(0, 0.25)), box(1, 0.5))
		h.alight(0, 0.5+skin+3.2)
		c := h.metOnce(crate)
		assert.InDelta(t, 8, c.Speed.Float64(), 10/float64(rate))
		assert.InDelta(t, -1, c.Normal.Y.Float64(), 1e-6)

		h.run(2 * rate)
		assert.False(t, h.Awake(h.world, crate) || h.Awake(h.world, h.entity))
		assert.Len(t, slices.Collect(h.Contacts(h.world, h.entity)), 1)
		assert.Empty(t, h.own(h.ended))

		h.Velocity.Y = num(5)
		h.run(rate / 4)
		h.metOnce(crate)
		assert.Len(t, h.own(h.ended), 1)
	})
}

func TestASleepingCharacterBeginsAContactWithASleeper(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		h := fresh()
		h.Strength = num(0)
		h.ground()
		h.alight(0, 0.02)
		crate := h.spawn(physics.Dynamic(vec(halfGirth+skin/2+0.5, 0.5)), box(1, 1))
		h.run(60)
		require.Empty(t, h.own(h.began), "to be near is not to touch")
		require.False(t, h.Awake(h.world, crate) || h.Awake(h.world, h.entity))
		h.pace = num(1)
		h.run(60)
		h.metOnce(crate)
	})
}

func TestTheContactsOfACharacterComeInOrderAndCanBeVetoed(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for _, allowed := range []bool{true, false} {
			h := fresh()
			h.gravity(0, 0).allow = func(_ sim.View, c physics.Contact) bool {
				_, own := c.From(h.entity)
				return allowed || !own
			}
			overlap := func(x float64) sim.Entity {
				lower := h.spawn(physics.Dynamic(vec(x, 0)), circle(1))
				h.spawn(physics.Dynamic(vec(x, 1.9)), circle(1))
				return lower
			}
			want := []sim.Entity{overlap(-10)}
			h.enter(0, 0)
			h.spawn(physics.Dynamic(vec(0.4, halfGirth)), circle(0.1))
			if allowed {
				want = append(want, h.entity)
			}
			want = append(want, overlap(10))
			h.pace = num(6)
			h.run(1)
			var got []sim.Entity
			for _, c := range h.began {
				got = append(got, c.A)
			}
			assert.Equal(t, want, got)
		}
	})
}

func TestACharacterThatPushesAllocatesNothing(t *testing.T) {
	h := emptyFairground(t)
	h.ground()
	crate := h.spawn(physics.Dynamic(vec(1, 0.25)), box(1, 0.5))
	h.alight(0, 0.02)
	h.pace = num(3)
	h.run(60)
	assert.Zero(t, allocs.PerRun(1, func() { h.run(60) }))
	h.metOnce(crate)
}
