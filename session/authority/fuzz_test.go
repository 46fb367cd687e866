package authority_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session/authority"
)

// A session is what each end of a link has received, and what the room has stored and exported.
type session struct {
	toRoom, toClient, export []byte
	entries                  [][]byte
}

// busySession has an operator who is also a player make every request.
func busySession(f *testing.F) session {
	r := newRig(f, authority.RoomConfig{SaveInterval: 10 * tick})
	r.disk.latency = 0
	other := r.knock(authority.ClientConfig{Name: "Bo"}, simnet.Conditions{}, authority.Access{})
	r.until(other.Connected)
	theirs := r.make(other, authority.Shared)

	c, err := authority.NewClient(authority.ClientConfig{Game: "test", Name: "Ann", Profile: []authority.Value{count.Value(1)}, Avatar: authority.Avatar{Prefab: "body"}})
	require.NoError(f, err)
	a, b := r.network.Pair(simnet.Conditions{})
	atRoom, atClient, g := &mutate.Tap{Link: a}, &mutate.Tap{Link: b}, &guest{Client: c}
	shout.Handle(c, func(authority.Call, string) {})
	c.Connect(atClient)
	r.Admit(atRoom, authority.Access{Operator: true})
	r.guests = append(r.guests, g)
	r.until(c.Connected)

	door, err := r.try(g, "door", authority.Spec{Prefab: "door", Kind: authority.Persistent})
	require.NoError(f, err)
	kept, brief := r.make(g, authority.Persistent, label.Value("a <b>")), r.make(g, authority.Persistent)
	require.NoError(f, errors.Join(kept.Move(authority.Flat(1, 2, 3)), theirs.Move(authority.Flat(4, 5, 6))))
	r.run(14 * tick)
	require.NoError(f, errors.Join(
		r.set(kept, count.Value(2)), r.setKind(brief, authority.Private), r.answer(door.Destroy), r.answer(c.Object(theirs.ID()).Request),
		r.call(g, authority.Target{}, "hi"), c.SetProfile(nil, count.Value(3)), c.Announce("news", nil), c.Mute(c.ID(), true, nil),
	))
	s := session{entries: slices.Clone(r.disk.entries)}
	s.export, err = c.Export()
	require.NoError(f, err)
	require.NoError(f, r.answer(func(done func(error)) error { return c.Import(s.export, true, done) }))
	other.Leave()
	r.run(3 * tick)
	s.toRoom, s.toClient = atRoom.Script(), atClient.Script()
	return s
}

// splitHello leaves out of the fuzzer's reach the list of messages, which package message reads.
func splitHello(script []byte) (hello, rest []byte) {
	packets := mutate.Split(script)
	return packets[0], mutate.Join(packets[1:]...)
}

// exported returns the objects of a room as an observer exports them.
func (r *rig) exported() string {
	g := r.knock(authority.ClientConfig{Observe: true}, simnet.Conditions{}, authority.Access{})
	r.until(g.Connected)
	export, err := g.Export()
	require.NoError(r.t, err)
	return string(export)
}

// FuzzRoom has a room read a client. An honest one must see what the room has, and the room
// must open again from what it has stored.
func FuzzRoom(f *testing.F) {
	hello, script := splitHello(busySession(f).toRoom)
	for i, input := range mutate.Of(100, script) {
		f.Add(i%4 != 3, input)
	}
	f.Fuzz(func(t *testing.T, operator bool, script []byte) {
		r := newRig(t, authority.RoomConfig{SaveInterval: 10 * tick})
		r.disk.latency = 0
		honest := r.knock(authority.ClientConfig{Name: "Bo"}, simnet.Conditions{}, authority.Access{})
		r.until(honest.Connected)
		r.make(honest, authority.Shared)
		link := mutate.Play(mutate.Join(hello, script))
		r.Admit(link, authority.Access{Operator: operator})
		for ticks := 0; !link.Done() && ticks < 200; ticks++ {
			r.step()
		}
		require.NoError(t, link.Close())
		r.run(70 * tick)

		if !operator || !errors.Is(honest.Err(), authority.ErrKicked) {
			require.NoError(t, honest.Err())
			require.Equal(t, r.facts(), honest.facts())
		}
		before := r.exported()
		r.restart()
		if after := r.exported(); strings.Contains(before+after, `"id"`) { // an empty room is for no game
			require.Equal(t, before, after)
		}
	})
}

// FuzzClient has a client read a room. What it then gives a game must be fit to use.
func FuzzClient(f *testing.F) {
	hello, script := splitHello(busySession(f).toClient)
	mutate.Seed(f, 200, script)
	for _, change := range [][2]string{{"thing", "th\x1bng"}, {`"a `, `!a `}} {
		require.Contains(f, string(script), change[0])
		f.Add(bytes.ReplaceAll(script, []byte(change[0]), []byte(change[1])))
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		printable := func(text string) { require.False(t, strings.ContainsFunc(text, unicode.IsControl), "%q", text) }
		c, err := authority.NewClient(authority.ClientConfig{Game: "test", OnEvent: func(e authority.Event) {
			if printable(e.Text); e.Err != nil {
				printable(e.Err.Error())
			}
			if e.Player != nil {
				printable(e.Player.Name())
			}
			if e.Object != nil {
				printable(e.Object.Prefab() + e.Object.Key())
			}
		}})
		require.NoError(t, err)
		shout.Handle(c, func(authority.Call, string) {})
		count.OnChange(c, func(*authority.Object, int) {})
		link := mutate.Play(mutate.Join(hello, script))
		c.Connect(link)
		for now := time.Unix(0, 0); !link.Done() && c.Err() == nil; now = now.Add(tick) {
			c.Update(now)
			for o := range c.Objects() {
				at, speed := o.Transform(), o.Velocity()
				sum := float64(at.Position.X + at.Position.Y + at.Position.Z + at.Angle() + at.Scale.X + speed.X + speed.Y + speed.Z)
				require.False(t, math.IsNaN(sum) || math.IsInf(sum, 0), "%+v at %+v", at, speed)
			}
		}
		if export, err := c.Export(); err == nil {
			require.True(t, json.Valid(export), "%q", export)
		}
	})
}

// FuzzArchives reads the entries of a store, and the first of them as an import. A room that
// takes either must be able to go on, and to read back what it then stores and exports.
func FuzzArchives(f *testing.F) {
	s := busySession(f)
	mutate.Seed(f, 200, mutate.Join(s.entries...), s.export)
	f.Fuzz(func(t *testing.T, journal []byte) {
		entries := mutate.Split(journal)
		r := newRig(t, authority.RoomConfig{})
		r.disk.latency = 0
		if len(entries) == 1 {
			operator := r.operator()
			if err := r.answer(func(done func(error)) error { return operator.Import(entries[0], true, done) }); err != nil {
				require.ErrorIs(t, err, authority.ErrInvalid)
			} else {
				checkRoomGoesOn(t, r)
			}
		}
		if _, err := authority.NewRoom(r.config, nil, entries); err != nil {
			require.ErrorIs(t, err, authority.ErrStore)
			return
		}
		r.disk.entries = entries
		r.restart()
		checkRoomGoesOn(t, r)
	})
}

func TestEntriesThatAreSoundOnlyApartAreRefused(t *testing.T) {
	const first = `{"version":1,"game":"test","objects":[{"id":1,"prefab":"door","key":"gate"}]}`
	for want, second := range map[string]string{
		`objects 1 and 2 have the key "gate"`: `{"version":1,"game":"test","objects":[{"id":2,"prefab":"door","key":"gate"}]}`,
		"the name of a game":                  `{"version":1,"game":""}`,
		"too few ids":                         `{"version":1,"game":"test","next_id":9007199254740992}`,
		"leave too few ids":                   `{"version":1,"game":"test","objects":[{"id":9007199254740991,"prefab":"door"}]}`,
	} {
		_, err := authority.NewRoom(authority.RoomConfig{}, nil, [][]byte{[]byte(first), []byte(second)})
		require.ErrorIs(t, err, authority.ErrStore, want)
		assert.ErrorContains(t, err, want)
	}
}

func checkRoomGoesOn(t *testing.T, r *rig) {
	if g := r.enter(authority.ClientConfig{}, authority.Access{}); g.Err() == nil { // or it is for another game
		before := len(r.Objects())
		r.make(g, authority.Persistent)
		r.restart()
		require.Len(t, r.Objects(), before+1)
	}
	export, operator := r.exported(), r.operator()
	require.NoError(t, r.answer(func(done func(error)) error { return operator.Import([]byte(export), true, done) }))
	r.restart()
	require.Equal(t, export, r.exported())
}
