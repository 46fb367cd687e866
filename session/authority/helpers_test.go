package authority_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session/authority"
)

const tick = 10 * time.Millisecond

var (
	label = authority.NewVariable[string]("label")
	count = authority.NewVariable[int]("count")
	shout = authority.NewFunction[string]("shout")

	nearby = simnet.Conditions{Delay: 20 * time.Millisecond}
)

// A disk is a store whose writes take some ticks.
type disk struct {
	entries [][]byte
	limit   int   // in bytes, or 0
	failure error // of the next write
	latency int

	pending []byte
	whole   bool
	left    int
}

func (d *disk) Append(entry []byte, whole bool) { d.pending, d.whole, d.left = entry, whole, d.latency }

func (d *disk) size() (bytes int) {
	for _, entry := range d.entries {
		bytes += len(entry)
	}
	return bytes
}

// land ends the write that is under way.
func (d *disk) land() error {
	entry := d.pending
	switch d.pending = nil; {
	case d.failure != nil:
		return d.failure
	case d.limit > 0 && d.size()+len(entry) > d.limit && (!d.whole || len(entry) > d.size()):
		return authority.ErrStoreFull
	case d.whole:
		d.entries = nil
	}
	d.entries = append(d.entries, entry)
	return nil
}

// A rig is a room and its clients on one virtual clock.
type rig struct {
	t testing.TB
	*authority.Room
	config  authority.RoomConfig
	disk    *disk
	network *simnet.Network
	guests  []*guest
	links   []*simnet.Link // the room's ends
}

type guest struct {
	*authority.Client
	up, down *simnet.Link
	events   []authority.Event
	heard    []string
	frozen   bool
}

func newRig(t testing.TB, config authority.RoomConfig) *rig {
	config.Rand = rand.NewChaCha8([32]byte{})
	r := &rig{t: t, config: config, disk: &disk{latency: 2}, network: simnet.New(1)}
	r.restart()
	return r
}

// restart ends the room without a word, and opens it from the disk.
func (r *rig) restart() {
	for _, link := range r.links {
		require.NoError(r.t, link.Close())
	}
	r.links, r.disk.pending = nil, nil
	var err error
	r.Room, err = authority.NewRoom(r.config, r.disk, r.disk.entries)
	require.NoError(r.t, err)
}

func (r *rig) now() time.Time { return time.Unix(0, 0).Add(r.network.Now()) }

func (r *rig) knock(config authority.ClientConfig, net simnet.Conditions, access authority.Access) *guest {
	g := new(guest)
	config.Game, config.OnEvent = "test"+config.Game, func(e authority.Event) { g.events = append(g.events, e) }
	var err error
	g.Client, err = authority.NewClient(config)
	require.NoError(r.t, err)
	shout.Handle(g.Client, func(call authority.Call, text string) {
		if p := g.Player(call.From); p != nil {
			text = p.Name() + ": " + text
		}
		if call.Object != nil {
			text += fmt.Sprint(" to ", call.Object.ID())
		}
		g.heard = append(g.heard, text)
	})
	r.guests = append(r.guests, g)
	r.connect(g, net, access)
	return g
}

func (r *rig) connect(g *guest, net simnet.Conditions, access authority.Access) {
	g.up, g.down = r.network.Pair(net)
	g.Connect(g.up)
	r.Admit(g.down, access)
	r.links = append(r.links, g.down)
}

func (r *rig) enter(config authority.ClientConfig, access authority.Access) *guest {
	r.t.Helper()
	g := r.knock(config, nearby, access)
	r.until(func() bool { return g.Connected() || g.Err() != nil })
	return g
}

func (r *rig) join(name string) *guest {
	r.t.Helper()
	g := r.enter(authority.ClientConfig{Name: name}, authority.Access{})
	require.NoError(r.t, g.Err())
	return g
}

func (r *rig) operator() *guest {
	return r.enter(authority.ClientConfig{Observe: true}, authority.Access{Operator: true})
}

func (r *rig) step() {
	r.network.AdvanceTo(r.network.Now() + tick)
	if d := r.disk; d.pending != nil {
		if d.left--; d.left < 0 {
			r.Saved(d.land())
		}
	}
	r.Tick(r.now())
	for _, link := range r.Ended() {
		require.NoError(r.t, link.Close())
	}
	for _, g := range r.guests {
		if !g.frozen {
			g.Update(r.now())
		}
	}
}

func (r *rig) run(d time.Duration) {
	for range d / tick {
		r.step()
	}
}

func (r *rig) settle() { r.run(time.Second) }

func (r *rig) until(holds func() bool) {
	r.t.Helper()
	for ticks := 0; !holds(); ticks++ {
		require.Less(r.t, ticks, 10_000, "it never held")
		r.step()
	}
}

// answer makes a request, and returns why it was not sent or was refused.
func (r *rig) answer(ask func(done func(error)) error) (err error) {
	r.t.Helper()
	answered := false
	if err := ask(func(answer error) { answered, err = true, answer }); err != nil {
		return err
	}
	r.until(func() bool { return answered })
	return err
}

func (r *rig) try(g *guest, key string, spec authority.Spec) (made *authority.Object, err error) {
	r.t.Helper()
	err = r.answer(func(done func(error)) error {
		note := func(o *authority.Object, err error) { made = o; done(err) }
		if key != "" {
			return g.Register(key, spec, note)
		}
		return g.Instantiate(spec, note)
	})
	return made, err
}

func (r *rig) make(g *guest, kind authority.Kind, values ...authority.Value) *authority.Object {
	r.t.Helper()
	o, err := r.try(g, "", authority.Spec{Prefab: "thing", Kind: kind, Variables: values})
	require.NoError(r.t, err)
	return o
}

func (r *rig) set(o *authority.Object, values ...authority.Value) error {
	return r.answer(func(done func(error)) error { return o.Set(done, values...) })
}

func (r *rig) setKind(o *authority.Object, kind authority.Kind) error {
	return r.answer(func(done func(error)) error { return o.SetKind(kind, done) })
}

func (r *rig) call(g *guest, to authority.Target, text string) error {
	return r.answer(func(done func(error)) error { return shout.Call(g.Client, to, text, done) })
}

func (g *guest) eventsOf(kind authority.EventKind) []authority.Event {
	return slices.DeleteFunc(slices.Clone(g.events), func(e authority.Event) bool { return e.Kind != kind })
}

// A fact is an object, as the room or a client has it.
type fact struct {
	ID          authority.ObjectID
	Prefab, Key string
	Kind        authority.Kind
	Owner       authority.PlayerID
	Transform   authority.Transform
	Label       string
	Count       int
}

func (r *rig) facts() (all []fact) {
	for _, o := range r.Objects() {
		f := fact{ID: o.ID, Prefab: o.Prefab, Key: o.Key, Kind: o.Kind, Owner: o.Owner, Transform: o.Transform}
		f.Label, _ = label.Of(o)
		f.Count, _ = count.Of(o)
		all = append(all, f)
	}
	return all
}

func (g *guest) facts() (all []fact) {
	for o := range g.Objects() {
		f := fact{ID: o.ID(), Prefab: o.Prefab(), Key: o.Key(), Kind: o.Kind(), Owner: o.Owner(), Transform: o.Transform()}
		f.Label, _ = label.Get(o)
		f.Count, _ = count.Get(o)
		all = append(all, f)
	}
	return all
}
