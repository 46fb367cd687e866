package reconcile_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/bitstream"
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
)

// A rogue is a client that writes its own packets, as docs/protocol.md describes them.
type rogue struct {
	*rig
	link *simnet.Link
}

func newRogue(r *rig) rogue {
	ours, theirs := r.network.Pair(simnet.Conditions{})
	require.NoError(r, r.Admit(theirs, reconcile.AnySeat))
	g := rogue{r, ours}
	g.say(wire.Text(binary.LittleEndian.AppendUint64([]byte{0x30, 1, 1, 0}, 0), "rogue"))
	r.run(1)
	return g
}

func (g rogue) say(message []byte) {
	require.NoError(g, g.link.SendMessage(message))
	g.link.Flush()
}

// push gives one force to count frames.
func (g rogue) push(seat, first, count int, force int8) {
	w := bitstream.NewWriter(wire.Numbers([]byte{0x31}, seat+1, g.ticks, 0, 0, 0, first, count))
	w.Bool(true)
	w.Changes([]byte{0, 0}, []byte{byte(force), 0})
	for range count - 1 {
		w.Bool(false)
	}
	require.NoError(g, g.link.SendDatagram(w.Finish()))
	g.link.Flush()
}

func (g rogue) command(seat, frame, size int) {
	var given input.Seat
	require.NoError(g, notes.Send(&given, note{make([]byte, size)}))
	g.say(wire.Bytes(wire.Numbers([]byte{0x32}, seat, frame), given.Commands))
}

func speedOf(v sim.View, seat int) int {
	p, _ := puckOf(v, seat)
	return p.Vel.Div(v.Dt()).Round().Int()
}

func TestPushingHarderFasterOrSoonerGainsNothing(t *testing.T) {
	r := newRig(t, slide, 1, reconcile.HostConfig{})
	g := newRogue(r)
	for range 100 {
		for ahead := 0; ahead < 400; ahead += 50 {
			g.push(0, r.world.Frame()+ahead, 50, 127)
		}
		r.run(1)
	}
	assert.Equal(t, 100, speedOf(r.world, 0))
	assert.Equal(t, reconcile.Dropped{Early: 100 * 150, Repeated: 99 * 249}, r.PeerStats(0).Dropped)
}

func TestForeignFarAndRepeatedInputsAreDroppedAndCounted(t *testing.T) {
	r := newRig(t, slide, 2, reconcile.HostConfig{})
	g := newRogue(r)
	now := r.world.Frame()
	g.push(1, now, 5, 1)
	g.command(1, now, 1)
	g.push(0, now+reconcile.DefaultLead, 3, 1)
	g.command(0, 1_000_000, 1)
	g.push(0, now, 10, -1)
	g.push(0, now, 10, 1)
	g.command(0, now, 1)
	g.command(0, now, 1)
	r.run(15)
	g.push(0, now+10, 2, 1)
	r.run(1)

	assert.Equal(t, reconcile.Dropped{Foreign: 6, Early: 4, Repeated: 11, Late: 2}, r.PeerStats(0).Dropped)
	assert.Equal(t, -15+1, speedOf(r.world, 0), "a missing input is the last one that came")
	assert.EqualValues(t, 6, r.PeerStats(0).Predicted)
	assert.Zero(t, speedOf(r.world, 1))
	assert.EqualValues(t, 1, book.Get(r.world).Notes)
}

func TestAFloodOfCommandsEndsOnlyItsSender(t *testing.T) {
	r := newRig(t, slide, 2, reconcile.HostConfig{})
	g := newRogue(r)
	c := r.join(nearby, reconcile.ClientConfig{})
	r.run(50)
	g.push(0, r.world.Frame(), 1, 1)
	ticks := r.until(func() bool {
		g.command(0, r.world.Frame(), 60_000)
		return r.Clients() == 1
	})
	assert.Less(t, ticks, 25)
	assert.Regexp(t, "seat 0 left.*its commands come faster than 1024 bytes a frame", lines(r.events)[2])
	assert.Less(t, c.Stats().BytesReceived, int64(100_000))
	r.finish()
}

func TestAClientThatNeverReadsIsGivenUp(t *testing.T) {
	verbose := *slide
	verbose.Bot = func(b *sim.Bot) { _ = notes.Send(b.Out, note{make([]byte, 60_000)}) }
	r := newRig(t, &verbose, 8, reconcile.HostConfig{Bots: true})
	g := newRogue(r)
	r.until(func() bool {
		g.push(0, r.world.Frame(), 1, 1)
		return r.Clients() == 0
	})
	assert.Regexp(t, "its link cannot keep up", lines(r.events)[1])
}

func TestALinkThatSaysNoHelloIsEnded(t *testing.T) {
	r := newRig(t, slide, 1, reconcile.HostConfig{Timeout: time.Second})
	var err error
	for err == nil {
		_, link := r.network.Pair(simnet.Conditions{})
		err = r.Admit(link, reconcile.AnySeat)
	}
	require.ErrorIs(t, err, session.ErrRefused)
	assert.Equal(t, 128, r.Clients())
	r.run(61)
	assert.Zero(t, r.Clients())
}

func TestBatchesWithoutNewInputDoNotHoldASeat(t *testing.T) {
	for name, count := range map[string]int{"empty": 0, "the same input": 1} {
		r := newRig(t, slide, 1, reconcile.HostConfig{Timeout: time.Second})
		g, first := newRogue(r), r.world.Frame()
		watcher := r.join(nearby, reconcile.ClientConfig{Watch: true})
		ticks := r.until(func() bool {
			require.NoError(t, g.link.SendDatagram(wire.Numbers([]byte{0x31}, 1, r.ticks, 0, 0, 0, first, 0)))
			if g.link.Flush(); count > 0 {
				g.push(0, first, count, 1)
			}
			return r.Clients() == 1
		})
		assert.InDelta(t, 16*60, ticks, 2, name)
		require.ErrorContains(t, r.events[len(r.events)-1].Err, "it has a seat, and gave no input for 16s", name)

		heir := r.join(nearby, reconcile.ClientConfig{})
		heir.bot = nil
		r.run(20 * 60)
		assert.Equal(t, session.Running, heir.Status(), "one who stands still is giving input")
		assert.Equal(t, session.Running, watcher.Status(), "a spectator owes none")
	}
}

func TestALargeStateGivesAClientLongerToBegin(t *testing.T) {
	rules := sim.NewRules("atlas", 1)
	sim.Input[push](rules)
	atlas := sim.Resource[[5 << 14]byte](rules, sim.Named("Atlas"))
	r := newRig(t, &sim.Game{Rules: rules, Start: func(f *sim.Frame) {
		copy(atlas.Mut(f)[:], bytes.Repeat([]byte{1}, 5<<14))
	}}, 1, reconcile.HostConfig{Timeout: time.Second})
	g := newRogue(r)
	ticks := r.until(func() bool {
		require.NoError(t, g.link.SendDatagram(wire.Numbers([]byte{0x31}, 1, r.ticks, 0, 0, 0, 0, 0)))
		g.link.Flush()
		return r.Clients() == 0
	})
	assert.InDelta(t, (16+5)*60, ticks, 2)
}

func TestAFloodOfStatesIsReadAFewATick(t *testing.T) {
	policy := &reconcile.Policy{Secrets: []string{"vault"}}
	r := newRig(t, slide, 1, reconcile.HostConfig{Policy: policy})
	c := r.join(simnet.Conditions{}, reconcile.ClientConfig{Policy: policy})
	c.frozen = true
	c.Tick()
	r.run(1)
	c.Tick()
	base, _ := c.Final()
	require.Equal(t, session.Running, c.Status())

	// Each has one empty step, and a delta that changes nothing.
	var size int
	for i := range 100 {
		result := wire.Numbers(append(wire.Numbers([]byte{0x35, 4}, base+1+i, 1, 0), make([]byte, 8)...), 0, 0, base+1)
		result = append(result, make([]byte, len(r.world.Manifest().Schema))...)
		require.NoError(t, c.down.SendMessage(result))
		size = len(result)
	}
	c.down.Flush()
	r.network.AdvanceTo(r.network.Now() + tickLength)
	before := c.Stats().BytesReceived
	c.Tick()
	assert.Zero(t, c.Stats().Malformed)
	assert.EqualValues(t, 4*size, c.Stats().BytesReceived-before)
}

func TestAClientCatchesUpWithStatesThatHaveWaited(t *testing.T) {
	policy := &reconcile.Policy{Secrets: []string{"vault"}}
	r := newRig(t, slide, 1, reconcile.HostConfig{Policy: policy})
	c := r.join(nearby, reconcile.ClientConfig{Policy: policy})
	r.run(60)
	c.frozen = true
	r.run(10 * 60)
	c.frozen = false
	assert.Less(t, r.until(func() bool { return r.world.Frame()-c.Stats().Final < 15 }), 60)
	r.finish()
}

func TestAWelcomeThatFiltersForNoSeatIsRefused(t *testing.T) {
	world, network := newWorld(t, slide, 1, 0), simnet.New(1)
	ours, theirs := network.Pair(simnet.Conditions{})
	c, err := reconcile.NewClient(world, ours, reconcile.ClientConfig{})
	require.NoError(t, err)
	manifest, err := world.Manifest().Encode()
	require.NoError(t, err)
	require.NoError(t, theirs.SendMessage(append([]byte{0x34, 1, 0, 100, 100, 1}, manifest...)))
	theirs.Flush()
	network.AdvanceTo(time.Second)
	c.Tick()
	assert.ErrorIs(t, c.Err(), session.ErrProtocol)
}

// A mangler damages some of what it sends.
type mangler struct {
	netpeer.Link
	rand *fixed.Rand
}

func (m mangler) mangle(data []byte) []byte {
	data = bytes.Clone(data)
	switch m.rand.IntN(40) {
	case 0:
		return data[:1+m.rand.IntN(len(data))]
	case 1:
		return append(data, byte(m.rand.Uint32()))
	case 2, 3:
		data[m.rand.IntN(min(len(data), 12))] = byte(m.rand.Uint32())
	case 4, 5:
		data[m.rand.IntN(len(data))] ^= 1 << m.rand.IntN(8)
	}
	return data
}

func (m mangler) SendDatagram(data []byte) error { return m.Link.SendDatagram(m.mangle(data)) }
func (m mangler) SendMessage(data []byte) error  { return m.Link.SendMessage(m.mangle(data)) }

func TestDamagedPacketsPanicNobodyAndSpareTheOthers(t *testing.T) {
	noticed := 0
	for seed := range uint64(120) {
		policy := new(reconcile.Policy)
		if seed%3 == 0 {
			policy.Sees, policy.Predicts = ownsInArena, ownsInArena
		}
		r := newRig(t, arena.Game, 3, reconcile.HostConfig{Policy: policy, Timeout: time.Second})
		honest := r.join(nearby, reconcile.ClientConfig{Policy: policy})

		rand := fixed.NewRand(seed, 0)
		a, b := r.network.Pair(nearby)
		up, down := netpeer.Link(a), netpeer.Link(mangler{b, &rand})
		if seed%2 == 0 {
			up, down = mangler{a, &rand}, b
		}
		c := &client{world: newWorld(t, arena.Game, 3, 0)}
		var err error
		c.Client, err = reconcile.NewClient(c.world, up, reconcile.ClientConfig{Policy: policy})
		require.NoError(t, err)
		c.bot = c.world.NewBot(1, seed, c.Input())
		require.NoError(t, r.Admit(down, 1))
		for range 200 {
			r.run(1)
			c.tick()
		}
		if c.Err() != nil || c.Stats().Malformed+r.PeerStats(1).Malformed > 0 {
			noticed++
		}
		r.finish()
		require.Equal(t, session.Finished, honest.Status())
	}
	assert.Greater(t, noticed, 100)
}

func TestAPredictionStartsFromAValidatedInput(t *testing.T) {
	var from []int8
	rules := sim.NewRules("guesses", 1)
	sim.Input(rules, input.Options[push]{
		Validate: func(p push) push { return push{min(max(p.Force, 0), 1), p.Honk} },
		Predict: func(p push, _ int) push {
			from = append(from, p.Force)
			return p
		},
	})
	r := newRig(t, &sim.Game{Rules: rules}, 1, reconcile.HostConfig{})
	newRogue(r).push(0, r.world.Frame(), 1, 127)
	r.run(5)
	require.NotEmpty(t, from)
	assert.EqualValues(t, 1, slices.Max(from))
}
