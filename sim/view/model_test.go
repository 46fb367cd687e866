package view_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/view"
)

// A storm drives a stage as a session would, and worse.
type storm struct {
	*stage
	rand   fixed.Rand
	played []order
	final  int
}

func (s *storm) order() order {
	o := order{Reap: uint8(s.rand.IntN(3)), Wind: int8(s.rand.IntN(2))}
	for i := range o.Spawn {
		o.Spawn[i] = uint8(max(s.rand.IntN(7)-4, 0))
	}
	return o
}

// tick reports whether the state jumped.
func (s *storm) tick(mayJump bool) (jumped bool) {
	for range s.rand.IntN(3) {
		if s.final == s.Frame() {
			break // there is nothing to correct
		}
		from := max(s.final-2, 0)
		from += s.rand.IntN(s.Frame() - from + 1)
		if mayJump && s.rand.Chance(1, 8) {
			jumped = true
			require.NoError(s.t, s.Decode(from, s.Encode(from)))
		}
		s.played = s.played[:s.Frame()-s.rand.IntN(2)]
		from = min(from, len(s.played))
		for frame := max(from, s.final); frame < len(s.played); frame++ {
			switch o := &s.played[frame]; s.rand.IntN(8) {
			case 0:
				*o = s.order()
			case 1:
				o.Wind = 1 - o.Wind
			case 2:
				o.Spawn[0], o.Reap = s.order().Spawn[0], s.order().Reap
			}
		}
		s.Load(from)
		s.play(s.played[from:]...)
	}
	for range s.rand.IntN(4) {
		s.played = append(s.played, s.order())
		s.play(s.played[len(s.played)-1])
	}
	s.final = max(s.final, s.Frame()-s.rand.IntN(12))
	s.Settle(s.final)
	return jumped
}

type identity struct {
	kind uint8
	pedigree
}

func (s *stage) identify(e sim.Entity, keyed bool) identity {
	b, _ := breeds.Get(s, e)
	p, alive := pedigrees.Get(s, e)
	require.True(s.t, alive)
	if keyed {
		p.Wind = 0
	}
	return identity{b.Kind, p}
}

type image struct {
	identity
	entity sim.Entity
}

func TestAMirrorKeptFromChangesEqualsTheWorldAndNeverFlickers(t *testing.T) {
	kinds := map[view.ChangeKind]int{}
	for seed := range uint64(48) {
		keyed, mayJump := seed%2 == 0, seed%3 == 0
		s := storm{stage: newStage(t, keyed, view.Options[mote]{}), rand: fixed.NewRand(seed, 0)}
		mirror, jumped := map[view.ID]image{}, false
		for range 60 {
			if jumped = s.tick(mayJump) || jumped; s.rand.Chance(1, 3) {
				continue // no draw
			}
			vanished := map[identity]bool{}
			for c := range s.layer.Changes() {
				kinds[c.Kind]++
				old, known := mirror[c.ID]
				require.Equal(t, c.Kind != view.Appeared, known, "seed %d", seed)
				switch c.Kind {
				case view.Vanished:
					require.Equal(t, old.entity, c.Entity)
					vanished[old.identity] = true
					delete(mirror, c.ID)
				case view.Appeared:
					mirror[c.ID] = image{s.identify(c.Entity, keyed), c.Entity}
					require.True(t, jumped || !vanished[mirror[c.ID].identity], "seed %d: a flicker", seed)
				case view.Renumbered:
					mirror[c.ID] = image{old.identity, c.Entity}
				}
			}
			require.Len(t, mirror, motes.Count(s), "seed %d", seed)
			sprites := slices.Collect(s.layer.All(1))
			require.Len(t, sprites, len(mirror))
			for _, sprite := range sprites {
				want, got := image{s.identify(sprite.Entity, keyed), sprite.Entity}, mirror[sprite.ID]
				if jumped { // ordinals are not known across a jump
					got.pedigree = want.pedigree
				}
				require.Equal(t, want, got, "seed %d", seed)
			}
		}
	}
	assert.Greater(t, min(kinds[view.Vanished], kinds[view.Appeared], kinds[view.Renumbered]), 100)
}

func TestEachTickIsDrawnFromWhereTheLastOneEnded(t *testing.T) {
	for seed := range uint64(20) {
		s := storm{stage: newStage(t, true, view.Options[mote]{}), rand: fixed.NewRand(seed, 0)}
		ended := map[view.ID]float64{}
		for range 60 {
			s.tick(false)
			for sprite := range s.layer.All(0) {
				if x, ok := ended[sprite.ID]; ok {
					require.InDelta(t, x, sprite.X, 1e-5, "seed %d", seed)
				}
			}
			clear(ended)
			for sprite := range s.layer.All(1) {
				ended[sprite.ID] = sprite.X
			}
		}
		for range 80 {
			s.Settle(s.final)
		}
		for e, m := range motes.All(s) {
			sprite, _ := s.layer.Find(e, 0.3)
			require.Equal(t, view.Pose{X: float64(m.X), Y: float64(-m.X)}, sprite.Pose, "at rest it is exactly in place")
		}
	}
}
