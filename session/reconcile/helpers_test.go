package reconcile_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
)

const tickLength = time.Second / 60

// In the game slide, each seat pushes a puck along a line.
type (
	push struct {
		Force int8
		Honk  bool // changes no state
	}
	puck struct {
		Seat     sim.Seat
		Pos, Vel fixed.Num
	}
	note   struct{ Words []byte }
	ledger struct{ Notes, Bytes, Sum uint32 }
	vault  struct{ Code uint64 }
	honk   struct{ Seat sim.Seat }
)

const vaultCode = 0x5ec2e75ec2e75ec2

var (
	rules  = sim.NewRules("slide", 1)
	pushes = sim.Input(rules, input.Options[push]{Validate: func(p push) push { return push{min(max(p.Force, -1), 1), p.Honk} }})
	notes  = sim.Command[note](rules)
	pucks  = sim.Component[puck](rules)
	book   = sim.Resource[ledger](rules)
	safe   = sim.Resource[vault](rules)
	honks  = sim.Event[honk](rules)

	slide = &sim.Game{Rules: rules, Systems: []sim.System{move}, Start: func(f *sim.Frame) {
		safe.Mut(f).Code = vaultCode
		for seat := range f.Seats() {
			pucks.Set(f, f.Spawn(), puck{Seat: seat})
		}
	}, Bot: func(b *sim.Bot) {
		in := pushes.Get(b.Out)
		if in.Honk = b.Rand.Chance(1, 30); b.Rand.Chance(1, 10) {
			in.Force = int8(b.Rand.IntN(3) - 1)
		}
		pushes.Set(b.Out, in)
	}}
)

func move(f *sim.Frame) {
	for _, p := range pucks.Edit(f) {
		in := pushes.Of(f, p.Seat)
		p.Vel = p.Vel.Add(f.Dt().MulInt(int(in.Force)))
		if p.Pos = p.Pos.Add(p.Vel.Mul(f.Dt())); in.Honk {
			honks.Emit(f, honk{p.Seat})
		}
	}
	for _, n := range notes.All(f) {
		b := book.Mut(f)
		b.Notes, b.Bytes, b.Sum = b.Notes+1, b.Bytes+uint32(len(n.Words)), 31*b.Sum+uint32(n.Words[0])
	}
}

func puckOf(v sim.View, seat int) (puck, bool) {
	for _, p := range pucks.All(v) {
		if int(p.Seat) == seat {
			return p, true
		}
	}
	return puck{}, false
}

func owns(v sim.View, seat sim.Seat, e sim.Entity) bool {
	p, _ := pucks.Get(v, e)
	return p.Seat == seat
}

func roundTrip(rtt time.Duration) simnet.Conditions { return simnet.Conditions{Delay: rtt / 2} }

// A rig is a host and its clients on one virtual clock. The clients tick half a tick after the host.
type rig struct {
	testing.TB
	*reconcile.Host
	game    *sim.Game
	world   *sim.World
	network *simnet.Network
	clients []*client
	events  []session.Event
	writer  *replay.Writer
	log     bytes.Buffer
	ticks   int
}

type client struct {
	*reconcile.Client
	world    *sim.World
	up, down *simnet.Link // by what each sends
	bot      *sim.Bot     // nil to leave the input as it is
	events   []session.Event
	decided  bool
	frozen   bool
	heard    []byte // all that the host has sent it
	listens  bool
}

func newWorld(t testing.TB, game *sim.Game, players int, seed uint64) *sim.World {
	world, err := sim.NewWorld(game, sim.Config{Players: players, Seed: seed})
	require.NoError(t, err)
	return world
}

func newRig(t testing.TB, game *sim.Game, players int, config reconcile.HostConfig) *rig {
	r := &rig{TB: t, game: game, world: newWorld(t, game, players, 7), network: simnet.New(7)}
	r.writer = replay.NewWriter(&r.log, r.world, replay.Options{})
	config.Recorder = r.writer
	var err error
	r.Host, err = reconcile.NewHost(r.world, config)
	require.NoError(t, err)
	return r
}

// join adds a client that the game's bot plays.
func (r *rig) join(net simnet.Conditions, config reconcile.ClientConfig) *client {
	return r.joinWith(newWorld(r.TB, r.game, int(r.world.Seats()), 0), net, config)
}

func (r *rig) joinWith(world *sim.World, net simnet.Conditions, config reconcile.ClientConfig) *client {
	c := &client{world: world}
	c.up, c.down = r.network.Pair(net)
	var err error
	c.Client, err = reconcile.NewClient(world, tap{c.up, c}, config)
	require.NoError(r, err)
	require.NoError(r, r.Admit(c.down, reconcile.AnySeat))
	c.bot = world.NewBot(len(r.clients)%int(world.Seats()), 1, c.Input())
	r.clients = append(r.clients, c)
	return c
}

type tap struct {
	netpeer.Link
	to *client
}

func (t tap) Receive() (netpeer.Event, bool) {
	event, ok := t.Link.Receive()
	if t.to.listens {
		t.to.heard = append(t.to.heard, event.Data...)
	}
	return event, ok
}

func (r *rig) tickHost() {
	r.network.AdvanceTo(time.Duration(r.ticks) * time.Second / 60)
	r.ticks++
	r.Tick()
	for event := range r.Events() {
		r.events = append(r.events, event)
	}
	r.network.AdvanceTo(r.network.Now() + tickLength/2)
}

func (c *client) tick() {
	if c.frozen {
		return
	}
	if c.bot != nil && !c.decided && c.Status() == session.Running {
		c.bot.Play()
	}
	c.decided = !c.Tick()
	for event := range c.Events() {
		c.events = append(c.events, event)
	}
}

func (r *rig) run(ticks int) {
	for range ticks {
		r.tickHost()
		for _, c := range r.clients {
			c.tick()
		}
	}
}

// until returns how many ticks it takes for a condition to hold.
func (r *rig) until(holds func() bool) (ticks int) {
	r.Helper()
	for ; !holds(); ticks++ {
		require.Less(r, ticks, 10_000, "it never held")
		r.run(1)
	}
	return ticks
}

// finish ends the match, and checks that the log verifies and that every client who is left agrees.
func (r *rig) finish() *replay.Log {
	r.Helper()
	var left []*client
	for _, c := range r.clients {
		if !c.Done() && !c.frozen {
			left = append(left, c)
		}
	}
	r.End()
	r.until(r.Done)
	require.NoError(r, r.writer.Close())
	log, err := replay.Open(bytes.NewReader(r.log.Bytes()), int64(r.log.Len()))
	require.NoError(r, err)
	world, err := sim.NewWorld(r.game, sim.ConfigOf(log.Manifest))
	require.NoError(r, err)
	replayed, err := log.Verify(world)
	require.NoError(r, err)

	frame, hash := r.Final()
	require.Equal(r, hash, replayed)
	for _, c := range left {
		require.Equal(r, session.Finished, c.Status(), c.Err())
		require.Equal(r, frame, c.world.Frame())
		require.Zero(r, c.Stats().Malformed)
		if _, theirs := c.Final(); !c.Filtered() {
			require.Equal(r, hash, theirs)
			require.Equal(r, hash, liveHash(r.TB, c.world))
		}
	}
	return log
}

func liveHash(t testing.TB, world *sim.World) uint64 {
	const spareSlot = 2000
	require.NoError(t, world.Save(spareSlot))
	return world.Hash(spareSlot)
}

func (c *client) cut(d time.Duration) {
	c.up.Cut(d)
	c.down.Cut(d)
}

// nudge moves the first puck in the client's live state, as a cheat would.
func (c *client) nudge(by fixed.Num) {
	c.world.Run(func(f *sim.Frame) {
		for _, p := range pucks.Edit(f) {
			if p.Seat == 0 {
				p.Pos = p.Pos.Add(by)
			}
		}
	})
}

func lines(events []session.Event) (all []string) {
	for _, event := range events {
		if event.Kind == session.PlayerJoined || event.Kind == session.PlayerLeft {
			all = append(all, event.String())
		}
	}
	return all
}
