package desync_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

// A duel takes one step on each of two sides. Its fault reaches a wound by the way named.
type duel struct {
	way  string
	side int64

	inputs sim.InputHandle[int8]
	wound  sim.ResourceHandle[Wake]
	glow   *sim.ComponentHandle[Cargo]
	shots  sim.ScratchHandle[int64]
	hits   sim.ScratchHandle[int64]
	rumour sim.ScratchHandle[*int64]
	armour sim.CacheHandle[int64]
}

func (d *duel) fault(way string) int64 {
	if d.way == way {
		return d.side
	}
	return 0
}

func (d *duel) aim(f *sim.Frame) {
	d.shots.Append(f, d.fault("scratch"))
	d.glow.Set(f, f.Spawn(), Cargo{uint64(d.side)})
	if d.way == "pointer" {
		d.rumour.Append(f, &d.side)
	}
}

func (d *duel) fly(f *sim.Frame) {
	for shot := range d.shots.All(f) {
		d.hits.Append(f, shot)
	}
}

func (d *duel) hurt(f *sim.Frame) {
	wound := &d.wound.Mut(f).Length
	*wound += 1 + int64(d.inputs.Of(f, 0)) + d.fault("itself") + d.hits.Take(f)[0]
	for rumour := range d.rumour.All(f) {
		*wound += *rumour
	}
	if d.way == "cache" {
		*wound += *d.armour.Get(f)
	}
}

func (d *duel) account(t *testing.T, r *desync.Report) {
	rules := sim.NewRules("duel", 1)
	d.inputs = sim.Input(rules, input.Options[int8]{Validate: func(int8) int8 { return int8(d.fault("validation")) }})
	d.wound, d.glow = sim.Resource[Wake](rules), sim.Cosmetic[Cargo](rules)
	d.shots, d.hits, d.rumour = sim.Scratch[int64](rules), sim.Scratch[int64](rules), sim.Scratch[*int64](rules)
	d.armour = sim.Cache(rules, func(_ sim.View, armour *int64) { *armour = d.side })
	world, err := sim.NewWorld(&sim.Game{Rules: rules, Systems: []sim.System{d.aim, d.fly, d.hurt}}, sim.Config{Players: 1})
	require.NoError(t, err)

	tamper := func(way string) { world.Run(func(f *sim.Frame) { d.wound.Mut(f).Length += d.fault(way) }) }
	tamper("before the trace")
	backstage.Of(world).Trace(trace.Options{Budget: desync.DefaultBudget})
	if d.way == "between steps" {
		world.Advance(world.Input().NewSeats(1))
		tamper(d.way)
	}
	world.Advance(world.Input().NewSeats(1))
	require.NoError(t, world.Save(0))
	r.Manifest, r.Accounts = world.Manifest(), append(r.Accounts, desync.AccountOf(fmt.Sprint(d.side), world, world.Frame()-1, world.Frame(), 0))
}

func TestASystemIsNamedOnlyIfTheDifferenceBeganThere(t *testing.T) {
	const aim, hurt = "desync_test.duel.aim", "desync_test.duel.hurt"
	for way, want := range map[string]desync.Place{
		"itself":           {System: hurt, Explanation: "wrote different values"},
		"scratch":          {System: aim, Explanation: "the scratch list of int64, from which " + hurt},
		"pointer":          {Candidates: []string{aim, hurt}, Explanation: "not plain data"},
		"cache":            {System: hurt, Explanation: "the cache of int64"},
		"validation":       {Explanation: "Validate"},
		"between steps":    {Explanation: "World.Run"},
		"before the trace": {Explanation: "already differed"},
	} {
		r := new(desync.Report)
		for side := range int64(2) {
			(&duel{way: way, side: side}).account(t, r)
		}
		data, err := r.Encode()
		require.NoError(t, err)
		r, err = desync.Parse(data)
		require.NoError(t, err)
		r.Diagnose(nil)
		assert.Equal(t, []any{"Wake", want.System, want.Candidates}, []any{r.Place.Component, r.Place.System, r.Place.Candidates}, way)
		assert.Contains(t, r.Place.Explanation, want.Explanation, way)
	}
}

func TestAStrayWriteOfLongAgoIsOnlyACandidate(t *testing.T) {
	r := newRegatta(t, 2, nil).finish().sailors[0].report(t)
	r.Accounts[1].Steps = r.Accounts[0].Steps
	r.Accounts[0].Stray = &desync.Place{Frame: 3, System: "scribble", Component: "Boat"}
	r.Diagnose(nil)
	assert.Empty(t, r.Place.System)
	assert.Equal(t, []string{"scribble"}, r.Place.Candidates)
}

func TestASpectatorsLogHoldsThePlayersRecoveries(t *testing.T) {
	r := newRegatta(t, 2, func(seat int, s *sailor) { s.config.Recover, s.gustAt = true, 100-101*seat })
	report := r.watch(200, true).report(t)
	log, err := verify(t, report)
	assert.Equal(t, []int{101}, log.Recoveries)
	require.ErrorContains(t, err, "diverges at frame 201")
}
