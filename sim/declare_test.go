package sim_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// newRules returns rules with an input that the test does not care about.
func newRules() *sim.Rules {
	rules := sim.NewRules("test", 1)
	sim.Input[int8](rules)
	return rules
}

func idle(world *sim.World, steps int) {
	seats := world.Input().NewSeats(int(world.Seats()))
	for range steps {
		world.Advance(seats)
	}
}

func hashOf(t *testing.T, world *sim.World) uint64 {
	require.NoError(t, world.Save(9))
	return world.Hash(9)
}

func TestMistakenDeclarationsPanicWithTheRemedy(t *testing.T) {
	type ship struct{ Speed float64 }
	late := func(r *sim.Rules) *sim.Rules {
		newWorld(t, &sim.Game{Rules: r}, 1)
		return r
	}
	for want, declare := range map[string]func(r *sim.Rules){
		"ship.Speed has type float64, whose results depend on the platform: use fixed.Num": func(r *sim.Rules) { sim.Component[ship](r) },

		"beta is declared twice":          func(r *sim.Rules) { sim.Component[beta](r); sim.Table[beta](r) },
		"command beta is declared twice":  func(r *sim.Rules) { sim.Command[beta](r); sim.Command[beta](r) },
		"asset map is declared twice":     func(r *sim.Rules) { sim.Asset(r, "map", ""); sim.Asset(r, "map", "") },
		"the input is declared twice":     func(r *sim.Rules) { sim.Input[bool](r) },
		"the setup is declared twice":     func(r *sim.Rules) { sim.Setup(r, true); sim.Setup(r, true) },
		"[2]int8 has no name":             func(r *sim.Rules) { sim.Resource[[2]int8](r) },
		"Late is declared after":          func(r *sim.Rules) { sim.Tag(late(r), "Late") },
		"command beta is declared after":  func(r *sim.Rules) { sim.Command[beta](late(r)) },
		"scratch memory is declared afte": func(r *sim.Rules) { sim.Scratch[int](late(r)) },
		"beta belongs to another game":    func(r *sim.Rules) { betas.Count(newWorld(t, &sim.Game{Rules: r}, 1)) },
	} {
		func() {
			defer func() { assert.Contains(t, fmt.Sprint(recover()), want) }()
			declare(newRules())
		}()
	}
}

func TestAWorldThatCannotBeIsRefused(t *testing.T) {
	refused := func(want string, game sim.Game, config sim.Config) {
		t.Helper()
		_, err := sim.NewWorld(&game, config)
		require.ErrorContains(t, err, want)
	}
	one := sim.Config{Players: 1}
	refused("no Rules", sim.Game{}, one)
	refused("is for 1 to 64 players, not 65", sim.Game{Rules: newRules()}, sim.Config{Players: 65})
	refused("is for 2 players, not 1", sim.Game{Rules: newRules(), MinPlayers: 2, MaxPlayers: 2}, one)
	refused("results version 2, and this build has up to 1", sim.Game{Rules: newRules(), Results: 2}, one)
	refused("tick rate -5", sim.Game{Rules: newRules(), TickRate: -5}, one)
	refused(`no asset "map"`, sim.Game{Rules: newRules()}, sim.Config{Players: 1, Assets: []snapshot.Asset{{Name: "map"}}})
	refused("too steep", sim.Game{Rules: newRules(), Accept: func(sim.View) error { return errors.New("too steep") }}, one)
}

func TestTheOrderOfDeclarationsDecidesNothing(t *testing.T) {
	build := func(order ...int) *sim.World {
		rules := newRules()
		var a *sim.ComponentHandle[alpha]
		var b *sim.ComponentHandle[beta]
		for _, i := range order {
			[]func(){
				func() { a = sim.Component[alpha](rules) }, func() { b = sim.Component[beta](rules) },
				func() { sim.Command[gamma](rules) }, func() { sim.Command[delta](rules) },
				func() { sim.Asset(rules, "x", "") }, func() { sim.Asset(rules, "y", "") },
			}[i]()
		}
		return newWorld(t, &sim.Game{Rules: rules, Start: func(f *sim.Frame) {
			a.Set(f, f.Spawn(), alpha{N: 1})
			b.Set(f, f.Spawn(), beta{2})
		}}, 1)
	}
	forward, backward := build(0, 1, 2, 3, 4, 5), build(5, 4, 3, 2, 1, 0)
	assert.Equal(t, hashOf(t, forward), hashOf(t, backward))
	require.NoError(t, forward.Manifest().Compare(backward.Manifest(), "there"))
}

func TestASecondIsASecondAtAnyTickRate(t *testing.T) {
	rules := newRules()
	elapsed := sim.Resource[fixed.Num](rules)
	for _, rate := range []int{20, 45, 60, 120} {
		world := newWorld(t, &sim.Game{Rules: rules, TickRate: rate, Systems: []sim.System{func(f *sim.Frame) {
			*elapsed.Mut(f) = elapsed.Get(f).Add(f.Dt())
		}}}, 1)
		idle(world, rate)
		assert.Equal(t, rate, world.Frame())
		assert.Equal(t, rate, world.Manifest().TickRate)
		assert.InDelta(t, 1, elapsed.Get(world).Float64(), 1e-7)
	}
}

func TestSystemsSeeValidatedOrNeutralInput(t *testing.T) {
	rules := sim.NewRules("test", 1)
	inputs := sim.Input(rules, input.Options[uint8]{Neutral: 5, Validate: func(in uint8) uint8 { return min(in, 9) }})
	var seen []string
	world := newWorld(t, &sim.Game{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
		for seat := range f.Seats() + 1 {
			seen = append(seen, fmt.Sprint(inputs.Of(f, seat), f.Present(seat)))
		}
	}}}, 3)
	seats := world.Input().NewSeats(3)
	inputs.Set(&seats[1], 200)
	inputs.Set(&seats[2], 1)
	seats[2].Present = false
	world.Advance(seats)
	assert.Equal(t, []string{"5 true", "9 true", "5 false", "5 false"}, seen)
}

func TestCommandsComeBySeatThenAsSent(t *testing.T) {
	type march struct {
		Units []uint16
		Cry   string
	}
	rules := newRules()
	marches, others := sim.Command[march](rules), sim.Command[beta](rules)
	var seen []string
	world := newWorld(t, &sim.Game{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
		for seat, m := range marches.All(f) {
			seen = append(seen, fmt.Sprint(seat, m))
		}
	}}}, 2)
	seats := world.Input().NewSeats(2)
	require.NoError(t, marches.Send(&seats[1], march{[]uint16{1, 2, 3}, "go"}))
	require.NoError(t, others.Send(&seats[1], beta{}))
	require.NoError(t, seats[1].AddCommand(1, []byte{200}), "not a march, so skipped")
	require.NoError(t, marches.Send(&seats[1], march{Cry: "halt"}))
	require.NoError(t, marches.Send(&seats[0], march{Units: []uint16{9}}))
	require.ErrorIs(t, marches.Send(&seats[0], march{Units: make([]uint16, 40_000)}), input.ErrFull)
	world.Advance(seats)
	assert.Equal(t, []string{"0 {[9] }", "1 {[1 2 3] go}", "1 {[] halt}"}, seen)
}

func TestSetupAndAssetsBuildTheWorld(t *testing.T) {
	type settings struct{ Lives [2]int64 }
	type level struct{ Bonus []int64 }
	rules := newRules()
	builtIn := level{[]int64{10}}
	setup, stage, sum := sim.Setup(rules, settings{[2]int64{1, 2}}), sim.Asset(rules, "stage", builtIn), sim.Resource[int64](rules)
	builtIn.Bonus[0] = 99
	game := &sim.Game{Rules: rules, Start: func(f *sim.Frame) { *sum.Mut(f) = setup.Get(f).Lives[1] + stage.Get(f).Bonus[0] }}

	usual := newWorld(t, game, 2)
	assert.Equal(t, int64(12), sum.Get(usual))

	chosen, err := sim.NewWorld(game, sim.Config{Players: 2, Seed: 1, Setup: setup.Value(settings{[2]int64{1, 7}})})
	require.NoError(t, err)
	assert.Equal(t, int64(17), sum.Get(chosen))
	require.ErrorContains(t, usual.Manifest().Compare(chosen.Manifest(), "there"), "setup.Lives[1] is 2 here and 7 there")

	modded, err := sim.NewWorld(game, sim.Config{Players: 2, Seed: 1, Assets: []snapshot.Asset{stage.Value(level{[]int64{30}})}})
	require.NoError(t, err)
	assert.Equal(t, int64(32), sum.Get(modded))
	require.ErrorContains(t, usual.Manifest().Compare(modded.Manifest(), "there"), "the content of asset stage")

	again, err := sim.NewWorld(game, sim.ConfigOf(modded.Manifest()))
	require.NoError(t, err)
	assert.Equal(t, hashOf(t, modded), hashOf(t, again))
	require.ErrorContains(t, newWorld(t, game, 1).Decode(0, again.Encode(9)), "players is 1 here and 2 in the snapshot")
}

func TestAnEndingStopsTheSystemsAndRollsBack(t *testing.T) {
	rules := newRules()
	ending, steps := sim.Ending[beta](rules), sim.Resource[int64](rules)
	world := newWorld(t, &sim.Game{Rules: rules, Systems: []sim.System{
		func(f *sim.Frame) {
			if f.Frame() == 2 {
				ending.End(f, beta{1})
				ending.End(f, beta{2})
			}
		},
		func(f *sim.Frame) { *steps.Mut(f)++ },
	}}, 1)
	require.NoError(t, world.Save(0))
	idle(world, 10)
	result, ended := ending.Result(world)
	assert.True(t, ended)
	assert.Equal(t, beta{1}, result)
	assert.Equal(t, "{N: 1}", world.Result().String())
	assert.Equal(t, int64(3), steps.Get(world))

	world.Load(0)
	assert.False(t, world.Ended())
	assert.Nil(t, world.Result().Type)
}

func TestScratchBehavesAlikeColdAndWarm(t *testing.T) {
	rules := newRules()
	scratch := sim.Scratch[int](rules)
	world := newWorld(t, &sim.Game{Rules: rules, Systems: []sim.System{
		func(f *sim.Frame) {
			assert.Nil(t, scratch.Take(f))
			small := scratch.Make(f, 2)
			large := scratch.Make(f, 400)
			small[0]++
			large[0] += 2
			assert.Equal(t, []int{1, 0, 2, 2}, []int{small[0], small[1], large[0], cap(small)})
			scratch.Append(f, 3)
		},
		func(f *sim.Frame) {
			for n := range scratch.All(f) {
				if n > 1 {
					scratch.Append(f, n-1)
				}
			}
			taken := scratch.Take(f)
			scratch.Append(f, 9)
			assert.Equal(t, []int{3, 2, 1}, taken)
			assert.Equal(t, []int{9}, slices.Collect(scratch.All(f)))
		},
	}}, 1)
	idle(world, 3)
}

func TestACommandOwesNothingToTheOneBefore(t *testing.T) {
	rules := newRules()
	orders := sim.Command[[]int8](rules, sim.Named("Order"))
	var kept [][]int8
	world := newWorld(t, &sim.Game{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
		for _, order := range orders.All(f) {
			kept = append(kept, order)
		}
	}}}, 1)
	seats, sent := world.Input().NewSeats(1), [][]int8{{1, 2, 3}, {4}, nil}
	for _, order := range sent {
		require.NoError(t, orders.Send(&seats[0], order))
	}
	world.Advance(seats)
	assert.Equal(t, sent, kept)
	assert.Equal(t, 1, cap(kept[1]))
}

func TestACacheMayRelyOnWhatStartMakes(t *testing.T) {
	rules := newRules()
	tiles := sim.Table[beta](rules)
	first := sim.Cache(rules, func(v sim.View, n *int64) { *n = tiles.Get(v, 0).N })
	world := newWorld(t, &sim.Game{Rules: rules, Start: func(f *sim.Frame) { tiles.Append(f, beta{4}) }}, 1)
	assert.Equal(t, int64(4), *first.Get(world))
}

func TestAnEntityFromAPeerReadsAlikeOnEveryPlatform(t *testing.T) {
	rules := sim.NewRules("test", 1)
	targets := sim.Input[sim.Entity](rules)
	forged := targets.Get(&input.Seat{Input: bytes.Repeat([]byte{0xff}, 8), Present: true})
	assert.Equal(t, snapshot.MaxEntities, forged.Index())
	assert.False(t, newWorld(t, &sim.Game{Rules: rules}, 1).Alive(forged))
}

func TestACacheIsRebuiltAfterEachRestoreAndOnlyThen(t *testing.T) {
	rules, builds := newRules(), 0
	census := sim.Cache(rules, func(v sim.View, count *int) { builds, *count = builds+1, v.Population() })
	game := &sim.Game{Rules: rules, Systems: []sim.System{func(f *sim.Frame) {
		f.Spawn()
		*census.Get(f)++
	}}}
	world, other := newWorld(t, game, 1), newWorld(t, game, 1)
	idle(world, 2)
	require.NoError(t, world.Save(0))
	idle(world, 3)
	assert.Equal(t, []int{5, 1}, []int{*census.Get(world), builds})

	world.Load(0)
	idle(world, 1)
	assert.Equal(t, []int{3, 2}, []int{*census.Get(world), builds})
	world.Load(0)
	assert.Equal(t, 2, *census.Get(world))
	assert.Zero(t, *census.Get(other))

	world.Run(func(f *sim.Frame) {
		f.Spawn()
		census.Rebuild(f)
		assert.Equal(t, 3, *census.Get(f))
	})
}

func TestCosmeticsRollBackUnhashed(t *testing.T) {
	rules := newRules()
	sparks := sim.Cosmetic[beta](rules)
	var e sim.Entity
	world := newWorld(t, &sim.Game{Rules: rules, Start: func(f *sim.Frame) { e = f.Spawn() }}, 1)
	require.NoError(t, world.Save(0))
	world.Run(func(f *sim.Frame) { sparks.Set(f, e, beta{1}) })
	assert.Equal(t, world.Hash(0), hashOf(t, world))
	world.Load(0)
	assert.False(t, sparks.Has(world, e))
}

func TestABrokenInvariantIsNamedWithItsFrame(t *testing.T) {
	world := newWorld(t, &sim.Game{Rules: newRules(), Invariants: []func(sim.View) error{func(v sim.View) error {
		if v.Frame() > 1 {
			return errors.New("too late")
		}
		return nil
	}}}, 1)
	require.NoError(t, world.Check())
	idle(world, 2)
	require.EqualError(t, world.Check(), "an invariant fails at frame 2: too late")
}

func TestTheDefaultBotIsSeededAndLeavesTheWorldAlone(t *testing.T) {
	type pad struct {
		Fire bool
		Aim  int16
	}
	rules := sim.NewRules("test", 1)
	inputs := sim.Input[pad](rules)
	world := newWorld(t, &sim.Game{Rules: rules}, 2)
	before := hashOf(t, world)
	play := func(seat int, seed uint64) (played []pad) {
		bot := world.NewBot(seat, seed, &world.Input().NewSeats(1)[0])
		for range 200 {
			bot.Play()
			played = append(played, inputs.Get(bot.Out))
		}
		return played
	}
	first := play(0, 1)
	assert.Equal(t, first, play(0, 1))
	assert.NotEqual(t, first, play(1, 1))
	assert.NotEqual(t, first, play(0, 2))
	assert.Equal(t, before, hashOf(t, world))
}

func TestACacheLearnsWhichPagesARestoreReplaced(t *testing.T) {
	rules := newRules()
	betas := sim.Component[beta](rules)
	stale := sim.Cache(rules, func(v sim.View, pages *[3]bool) {
		for page := range pages {
			pages[page] = betas.Stale(v, 512*page+7)
		}
	})
	var all []sim.Entity
	world := newWorld(t, &sim.Game{
		Rules: rules,
		Start: func(f *sim.Frame) {
			for range 3 * 512 {
				all = append(all, f.Spawn())
				betas.Set(f, all[len(all)-1], beta{})
			}
		},
		Systems: []sim.System{func(f *sim.Frame) { betas.Mut(f, all[512*f.Frame()]).N++ }},
	}, 1)
	assert.Equal(t, [3]bool{true, true, true}, *stale.Get(world), "at first")
	for slot := range 3 {
		require.NoError(t, world.Save(slot))
		idle(world, 1)
	}

	world.Load(2)
	assert.Equal(t, [3]bool{false, false, true}, *stale.Get(world))
	world.Load(0)
	world.Load(1)
	assert.Equal(t, [3]bool{true, true, false}, *stale.Get(world), "two restores add up")
	assert.True(t, betas.Stale(world, 1024), "outside a build")
	world.Run(func(*sim.Frame) {})
	world.Load(1)
	assert.Equal(t, [3]bool{true, true, true}, *stale.Get(world), "Run may have changed anything")
}
