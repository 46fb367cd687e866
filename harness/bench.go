package harness

import (
	"context"
	"errors"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/input"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

const (
	// benchRing is as many slots as a session with the default window can come to hold.
	benchRing      = 2*session.DefaultWindow + 2
	firstStateSlot = benchRing

	// The game and the bare copy take turns of this many frames, so that both meet
	// the same machine.
	benchTurn = 4 * benchRing
)

type benchReport struct {
	Game       string `json:"game"`
	Entities   int    `json:"entities"`
	StateBytes int    `json:"state_bytes"`

	Step        float64 `json:"step_ns"`
	Save        float64 `json:"save_ns"`
	Restore     float64 `json:"restore_ns"`
	Hash        float64 `json:"hash_ns"`
	WorstFrame  float64 `json:"worst_frame_ns"`
	Allocations float64 `json:"allocs_per_frame"`
	SessionTick float64 `json:"session_tick_ns"`
	Copy        float64 `json:"copy_ns"`
	XXHash      float64 `json:"xxhash_ns"`

	Systems []systemTime `json:"systems"`

	iterationTimes
	*bodyFigures // nil without physics
}

// A bench times one world, which bots play.
type bench struct {
	world  *sim.World
	bots   []*sim.Bot
	seats  []input.Seat
	recent [benchRing][]input.Seat
	frame  int
	err    error // the first from a save

	source []byte // the bare copy's state
	copies [benchRing][]byte
	digest uint64

	step, save, hash, restore, worst, bareCopy, bareHash samples
}

func runBench(ctx context.Context, game *sim.Game, scenario Scenario, progress func(frame int)) (*benchReport, error) {
	config, err := scenario.worldConfig(game)
	if err != nil {
		return nil, err
	}
	b, err := newBench(game, config)
	if err != nil {
		return nil, err
	}
	b.turn()
	b.step, b.save, b.hash, b.restore, b.worst, b.bareCopy, b.bareHash = nil, nil, nil, nil, nil, nil, nil // that was to warm up
	for first := b.frame; b.frame-first < scenario.Frames && b.err == nil; {
		if ctx.Err() != nil {
			return nil, errInterrupted
		}
		b.turn()
		progress(min(b.frame-first, scenario.Frames))
	}
	if b.err != nil {
		return nil, b.err
	}

	cost := lapCost()
	net := func(s samples) float64 { return max(s.median()-cost, 1) }
	r := &benchReport{
		Game: game.Name(), Entities: b.world.Population(), StateBytes: b.world.Size(),
		Step: net(b.step), Save: net(b.save), Restore: net(b.restore), Hash: net(b.hash), WorstFrame: net(b.worst),
		Copy: net(b.bareCopy), XXHash: net(b.bareHash),
	}
	if err := r.timeSession(ctx, game, scenario); err != nil {
		return nil, err
	}
	if r.Systems, err = timeSystems(ctx, game, config, scenario.Frames); err != nil {
		return nil, err
	}
	if r.bodyFigures, err = measureBodies(ctx, game, scenario); err != nil {
		return nil, err
	}
	r.iterationTimes, err = timeIteration()
	return r, err
}

func newBench(game *sim.Game, config sim.Config) (*bench, error) {
	world, err := sim.NewWorld(game, config)
	if err != nil {
		return nil, err
	}
	b := &bench{world: world, seats: world.Input().NewSeats(config.Players)}
	for seat := range b.seats {
		b.bots = append(b.bots, world.NewBot(seat, config.Seed, &b.seats[seat]))
	}
	for i := range b.recent {
		b.recent[i] = world.Input().NewSeats(config.Players)
	}
	return b, errors.Join(world.Save(0), world.Save(firstStateSlot))
}

func (b *bench) turn() {
	for range benchTurn {
		b.timeFrame()
	}
	for range benchRing {
		b.timeWorstFrame()
	}
	b.timeBare()
}

// decide has the bots choose the inputs of the next frame.
func (b *bench) decide() []input.Seat {
	seats := b.recent[b.frame%benchRing]
	for i, bot := range b.bots {
		bot.Out.ClearCommands()
		bot.Play()
		seats[i].CopyFrom(bot.Out)
	}
	b.frame++
	return seats
}

func (b *bench) keep(frame int) {
	if err := b.world.Save(frame % benchRing); err != nil {
		b.err = err
	}
}

func (b *bench) timeFrame() {
	seats := b.decide()
	start := time.Now()
	b.world.Advance(seats)
	b.step.lap(&start)
	b.keep(b.frame)
	b.save.lap(&start)
	b.digest = b.world.Hash(b.frame % benchRing)
	b.hash.lap(&start)
	b.restartIfEnded()
}

// timeWorstFrame times a rollback of the whole window, and then the new frame.
func (b *bench) timeWorstFrame() {
	from := b.frame - session.DefaultWindow
	b.decide()
	began := time.Now()
	start := began
	b.world.Load(from % benchRing)
	b.restore.lap(&start)
	for frame := from; frame < b.frame; frame++ {
		b.world.Advance(b.recent[frame%benchRing])
		b.keep(frame + 1)
		b.digest = b.world.Hash((frame + 1) % benchRing)
	}
	if !b.restartIfEnded() {
		b.worst.lap(&began)
	}
}

// restartIfEnded goes back to the first state, since an ended world's steps are free.
func (b *bench) restartIfEnded() bool {
	if !b.world.Ended() {
		return false
	}
	b.world.Load(firstStateSlot)
	b.keep(b.frame)
	return true
}

// timeBare times a copy of as many bytes as the state has, into each of as many
// buffers as the ring has slots, and the hash of each copy.
func (b *bench) timeBare() {
	size := b.world.Size()
	if len(b.source) < size {
		b.source = make([]byte, size+size/8)
		for i := range b.source {
			b.source[i] = byte(i)
		}
		for i := range b.copies {
			b.copies[i] = make([]byte, len(b.source))
		}
	}
	for i := range benchTurn {
		to := b.copies[i%benchRing][:size]
		start := time.Now()
		copy(to, b.source)
		b.bareCopy.lap(&start)
		b.digest = xxhash.Sum64(to)
		b.bareHash.lap(&start)
	}
}
