package sim_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

type (
	oldKnight struct {
		HP     int16
		Rival  sim.Entity
		Height int32
	}
	oldPurse struct{ Coins int32 }

	knight struct {
		Rival  sim.Entity
		Height fixed.Num
		Health int16
	}
	purse struct{ Coins [2]int32 }
)

// oldSave returns a save of version 1 at frame 5, and its second knight.
func oldSave(t testing.TB) (saved []byte, second sim.Entity) {
	rules := sim.NewRules("joust", 1)
	sim.Input[int8](rules)
	sim.Setup(rules, struct{ Rounds int8 }{7})
	knights, purses := sim.Component[oldKnight](rules, sim.Named("Knight")), sim.Resource[oldPurse](rules, sim.Named("Purse"))
	sim.Tag(rules, "Abandoned")
	match, err := session.New(newWorld(t, &sim.Game{Rules: rules, Start: func(f *sim.Frame) {
		first := f.Spawn()
		second = f.Spawn()
		knights.Set(f, second, oldKnight{HP: 30, Rival: first, Height: 2})
		purses.Mut(f).Coins = 12
	}}, 1), session.Config{})
	require.NoError(t, err)
	for range 5 {
		match.Tick()
	}
	saved, err = match.Save()
	require.NoError(t, err)
	return saved, second
}

type joustSetup struct{ Rounds, Lances int16 }

type joust struct {
	*sim.World
	match   *session.Session
	setup   sim.SetupHandle[joustSetup]
	knights *sim.ComponentHandle[knight]
	purses  sim.ResourceHandle[purse]
}

func newJoust(t testing.TB, version int, migrate func(*joust, *sim.Frame, *sim.Save) error) *joust {
	rules := sim.NewRules("joust", version)
	sim.Input[int16](rules)
	sim.Resource[tick](rules)
	j := &joust{setup: sim.Setup(rules, joustSetup{3, 2}), knights: sim.Component[knight](rules, sim.Named("Knight")), purses: sim.Resource[purse](rules, sim.Named("Purse"))}
	game := &sim.Game{Rules: rules}
	if migrate != nil {
		game.Migrate = func(f *sim.Frame, save *sim.Save) error { return migrate(j, f, save) }
	}
	j.World = newWorld(t, game, 1)
	var err error
	j.match, err = session.New(j.World, session.Config{})
	require.NoError(t, err)
	return j
}

func TestAnOlderSaveLoadsByNameAndThroughTheHook(t *testing.T) {
	saved, second := oldSave(t)
	j := newJoust(t, 2, func(j *joust, f *sim.Frame, save *sim.Save) error {
		require.Equal(t, 1, save.Manifest.Version)
		for e, old := range sim.Stored[struct{ HP int16 }](save, "Knight") {
			j.knights.Mut(f, e).Health = old.HP
		}
		for _, old := range sim.Stored[oldPurse](save, "Purse") {
			j.purses.Mut(f).Coins[0] = old.Coins
		}
		return nil
	})
	require.NoError(t, j.match.Load(saved))
	k, _ := j.knights.Get(j, second)
	assert.Equal(t, knight{k.Rival, fixed.Int(2), 30}, k)
	assert.True(t, j.Alive(k.Rival))
	assert.Equal(t, purse{[2]int32{12}}, j.purses.Get(j))
	assert.Equal(t, joustSetup{Rounds: 7, Lances: 2}, j.setup.Get(j), "a new setting has its default")
	j.match.Tick()
	assert.Equal(t, 6, j.Frame())
}

func TestASaveThatCannotBeMigratedChangesNothing(t *testing.T) {
	saved, _ := oldSave(t)
	reading := func(name string) func(*joust, *sim.Frame, *sim.Save) error {
		return func(j *joust, f *sim.Frame, save *sim.Save) error {
			for _, p := range sim.Stored[purse](save, name) {
				*j.purses.Mut(f) = p
			}
			return nil
		}
	}
	for want, j := range map[string]*joust{
		"Purse.Coins was stored as int32 and is now [2]int32: read Purse with sim.Stored": newJoust(t, 2, nil),
		"Purse: Coins was stored as int32":                                                newJoust(t, 2, reading("Purse")),
		"the save has no Wallet":                                                          newJoust(t, 2, reading("Wallet")),
		"a save of version 1: too old":                                                    newJoust(t, 2, func(*joust, *sim.Frame, *sim.Save) error { return errors.New("too old") }),
		"the save is of version 1 of the game, and this is only version 0":                newJoust(t, 0, nil),
	} {
		require.ErrorContains(t, j.match.Load(saved), want)
		assert.Zero(t, j.Frame()+j.Population())
	}

	match, err := session.New(newWorld(t, traceGame, 1), session.Config{})
	require.NoError(t, err)
	require.ErrorIs(t, match.Load(saved), snapshot.ErrMismatch)
}
