package sim

import (
	"errors"
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/snapshot"
)

// worldStream is the stream of the seed from which a world draws.
const worldStream = 0

// A Config is what one match of a game is built from.
type Config struct {
	Players int
	Seed    uint64

	// Setup replaces the game's default setup, field by field and by name.
	// SetupHandle.Value makes one.
	Setup snapshot.Value

	// Assets replace the game's built-in ones. AssetHandle.Value makes one.
	Assets []snapshot.Asset

	// Retention is how many bytes the world's snapshots may take:
	// snapshot.DefaultRetention unless set.
	Retention int64
}

// ConfigOf returns the config of the match that a manifest describes. An asset
// whose content is not at hand is left to the game's built-in one.
func ConfigOf(m snapshot.Manifest) Config {
	config := Config{Players: m.Players, Seed: m.Seed, Setup: m.Setup}
	for _, a := range m.Assets {
		if a.Data != nil {
			config.Assets = append(config.Assets, a)
		}
	}
	return config
}

// A World is one running copy of a game: a live state, and saved states in
// numbered slots. One goroutine at a time may use it.
type World struct {
	*state
	frame   Frame
	game    Game
	players int
	seed    uint64
	assets  []snapshot.Asset

	running       int     // the place of the system, or trace.Outside
	tracer        *tracer // nil unless Trace was called
	fingerprinter fingerprinter
}

type worldBackstage struct{ *World }

// Backstage is for retick's own packages.
func (w *World) Backstage(backstage.Pass) worldBackstage { return worldBackstage{w} }

// NewWorld returns a world of the game at state 0.
func NewWorld(game *Game, config Config) (*World, error) {
	if game.Rules == nil {
		return nil, errors.New("the game has no Rules: make them with sim.NewRules")
	}
	w := &World{players: config.Players, seed: config.Seed, running: trace.Outside}
	if err := w.build(game, config); err != nil {
		return nil, fmt.Errorf("game %s: %w", game.Name(), err)
	}
	if w.game.Start != nil {
		w.Run(w.game.Start)
	}
	w.started = true
	return w, nil
}

func (w *World) build(game *Game, config Config) (err error) {
	r := game.Rules
	r.freeze.Do(func() {
		if r.input == nil {
			Input[struct{}](r)
		}
		r.frozen = true
	})
	if w.game, err = game.withDefaults(config.Players); err != nil {
		return err
	}
	store, err := store.New(&r.catalog)
	if err != nil {
		return err
	}
	if config.Retention > 0 {
		store.SetRetention(config.Retention)
	}

	w.state = &w.frame.state
	*w.state = state{
		rules: r, store: store, tickRate: w.game.TickRate, restores: 1, freedFrom: snapshot.MaxEntities,
		entities: r.entities.Column(store), clock: r.clock.Column(store), match: r.match.Column(store),
	}
	for _, create := range r.locals {
		l := create()
		w.locals = append(w.locals, l)
		if events, ok := l.(ledger); ok {
			w.ledgers = append(w.ledgers, events)
		}
	}
	w.clock.Set(0, clock{Rand: fixed.NewRand(config.Seed, worldStream)})
	w.match.Set(0, match{Seats: Seat(config.Players)})
	if err := w.chooseSetup(config.Setup); err != nil {
		return err
	}
	if w.assets, err = w.loadAssets(config.Assets); err != nil {
		return err
	}
	// A game that no peer or log could describe is refused now, not mid-match.
	if _, err := w.Manifest().Encode(); err != nil {
		return err
	}
	w.dt = fixed.Ratio(1, w.tickRate)
	if w.game.Accept != nil {
		return w.game.Accept(w)
	}
	return nil
}

func (w *World) chooseSetup(chosen snapshot.Value) error {
	setup := w.game.DefaultSetup()
	if setup.Type == nil {
		if chosen.Type != nil {
			return errors.New("it has no setup")
		}
		return nil
	}
	if chosen.Type != nil {
		if err := setup.CopyFrom(chosen); err != nil {
			return fmt.Errorf("setup: %w", err)
		}
	}
	w.rules.setup.set(w.state, setup)
	return nil
}

// Manifest describes the match, for peers and logs to compare.
func (w *World) Manifest() snapshot.Manifest {
	r := w.rules
	m := snapshot.Manifest{
		Game: r.name, Version: r.version, Results: w.game.Results, TickRate: w.tickRate,
		Players: w.players, Seed: w.seed,
		Input: r.input.Neutral(), Commands: r.commands, Result: r.result.initial.Type,
		Assets: w.assets, Schema: w.store.Schema(),
	}
	if r.setup.get != nil {
		m.Setup = r.setup.get(w.state)
	}
	return m
}

// Game returns the world's own copy of its game. The caller must not change it.
func (w *World) Game() *Game { return &w.game }

// Input returns the format of the game's input.
func (w *World) Input() *input.Format { return w.rules.input }

// Advance takes one step with what each seat gives. Input().NewSeats makes seats
// to fill in. The world neither changes nor keeps them, so clear their commands
// before the next step. If a system panics, so does Advance, with a *Panic.
func (w *World) Advance(seats []input.Seat) {
	worldBackstage{w}.Show()
	worldBackstage{w}.Rehearse(seats)
}

// Rehearse is Advance, except that observers are not shown the state that it starts from. It
// lets a session choose what they see, with Show and Settle.
func (w worldBackstage) Rehearse(seats []input.Seat) {
	if len(seats) != w.players {
		panic(fmt.Sprintf("sim: a step has %d seats, and the world %d", len(seats), w.players))
	}
	attended := w.attended()
	if attended {
		w.beforeStep()
	}
	if w.tracer != nil {
		w.advanceTraced(seats)
	} else {
		w.step(seats, nil)
	}
	if attended {
		w.afterChange()
	}
}

// Run runs one system on the live state, with every seat absent, and takes no
// step. It is for tests and editors: no peer and no log learns of what it does.
func (w *World) Run(system System) {
	w.run(nil, []System{system}, nil)
	w.restores++
	if w.attended() {
		w.afterChange()
	}
}

// Result returns the result of a match that has ended. Its Type is nil otherwise.
func (w *World) Result() snapshot.Value {
	if !w.Ended() || w.rules.result.get == nil {
		return snapshot.Value{}
	}
	return w.rules.result.get(w.state)
}

// Check returns an error if the live state breaks one of the game's invariants.
func (w *World) Check() error {
	for _, invariant := range w.game.Invariants {
		if err := invariant(w); err != nil {
			return fmt.Errorf("an invariant fails at frame %d: %w", w.Frame(), err)
		}
	}
	return nil
}
