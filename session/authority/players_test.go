package authority_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/session/authority"
)

func TestPlayersHaveNamesProfilesAndAvatars(t *testing.T) {
	r := newRig(t, authority.RoomConfig{MaxPlayers: 3})
	ann := r.enter(authority.ClientConfig{
		Name: "Ann", Profile: []authority.Value{label.Value("tall"), count.Value(1)},
		Avatar: authority.Avatar{Prefab: "other", OwnPrefab: "self", Transform: authority.Flat(4, 5, 0)},
	}, authority.Access{})
	require.NoError(t, r.answer(func(done func(error)) error { return ann.SetProfile(done, count.Value(2)) }))
	guest := r.join("")
	seen := guest.Player(ann.ID())
	height, _ := label.Profile(seen)
	n, _ := count.Profile(seen)
	assert.Equal(t, "Ann tall 2 Guest 1", fmt.Sprint(seen.Name(), " ", height, " ", n, " ", guest.Player(guest.ID()).Name()))
	avatar := ann.Object(seen.Avatar())
	assert.Equal(t, []string{"self", "other"}, []string{avatar.Prefab(), guest.Object(seen.Avatar()).Prefab()})
	require.ErrorIs(t, r.answer(avatar.Destroy), authority.ErrDenied)

	refusal := func(config authority.ClientConfig) string {
		return fmt.Sprint(r.enter(config, authority.Access{}).Err())
	}
	assert.Equal(t, `taken: another player has the name "ANN"`, refusal(authority.ClientConfig{Name: "ANN"}))
	assert.Equal(t, `not allowed: the room is for "test", not "test2"`, refusal(authority.ClientConfig{Game: "2"}))
	vouched := r.enter(authority.ClientConfig{Name: "Ann"}, authority.Access{Name: "Cy"})
	assert.Equal(t, "Cy", vouched.Player(vouched.ID()).Name())
	assert.Equal(t, "over a limit: the room is full, with 3 players", refusal(authority.ClientConfig{}))

	ann.Leave()
	r.settle()
	assert.Empty(t, guest.facts())
	assert.NoError(t, guest.eventsOf(authority.PlayerLeft)[0].Err)
}

func TestTheAuthorityIsReplacedAtOnceAndNeverOverlaps(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann, bob, cy := r.join("Ann"), r.join("Bob"), r.join("Cy")
	require.True(t, ann.IsAuthority())
	ann.Leave()
	r.run(2*nearby.Delay + 2*tick)
	require.True(t, bob.IsAuthority())

	bob.up.Cut(time.Hour) // it still hears the room
	r.until(func() bool {
		require.False(t, bob.IsAuthority() && cy.IsAuthority())
		return cy.IsAuthority()
	})
	require.ErrorContains(t, bob.Err(), "the server has not answered for 9")
	require.ErrorContains(t, cy.eventsOf(authority.PlayerLeft)[1].Err, "no word of it for 10s")
}

func TestAClientThatComesAgainReplacesItsEarlierSelf(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann := r.join("Ann")
	first := ann.ID()
	ann.up.Cut(time.Hour)
	r.connect(ann, nearby, authority.Access{})
	r.settle()
	require.NoError(t, ann.Err())
	assert.NotEqual(t, first, ann.ID())
	assert.Len(t, r.Players(), 1)
}

func TestCallsGoToEveryoneOrOneAndAreNotKept(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann, bob := r.join("Ann"), r.join("Bob")
	o := r.make(ann, authority.Temporary)
	require.NoError(t, r.call(ann, authority.Target{}, "all"))
	require.NoError(t, r.call(ann, authority.Target{Player: bob.ID(), Object: o.ID()}, "one"))
	require.ErrorIs(t, r.call(ann, authority.Target{Player: 7}, "nobody"), authority.ErrUnknown)
	assert.Equal(t, []string{"Ann: all"}, ann.heard)
	assert.Equal(t, []string{"Ann: all", "Ann: one to 1"}, bob.heard)
	assert.Empty(t, r.join("Cy").heard)

	wave, waves := authority.NewFunction[int]("wave"), 0
	call := func(done func(error)) error { return wave.Call(ann.Client, authority.Target{}, 2, done) }
	require.EqualError(t, r.answer(call), `unknown: no client that it is for has the function "wave"`)
	wave.Handle(bob.Client, func(_ authority.Call, n int) { waves += n })
	r.settle()
	require.NoError(t, r.answer(call))
	assert.Equal(t, 2, waves)
}

func TestAnIdlePlayerIsPutOut(t *testing.T) {
	r := newRig(t, authority.RoomConfig{IdleTimeout: 20 * time.Second})
	idle, busy := r.join("Ann"), r.join("Bob")
	o := r.make(busy, authority.Temporary)
	for i := range 5 {
		require.NoError(t, o.Move(authority.Flat(float32(i+1), 0, 0)))
		r.run(5 * time.Second)
	}
	require.EqualError(t, idle.Err(), "idle: it has done nothing for 20s")
	assert.True(t, busy.IsAuthority())
}

func TestOnlyAnOperatorKicksMutesAndAnnounces(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann, bob, operator := r.join("Ann"), r.join("Bob"), r.operator()
	for g, want := range map[*guest]error{ann: authority.ErrDenied, r.enter(authority.ClientConfig{Observe: true}, authority.Access{}): authority.ErrDenied} {
		require.ErrorIs(t, r.answer(g.Clear), want)
		require.ErrorIs(t, r.answer(func(done func(error)) error { return g.Kick(bob.ID(), "", done) }), want)
	}
	_, err := r.try(operator, "", authority.Spec{Prefab: "x"})
	require.ErrorIs(t, err, authority.ErrDenied)

	require.NoError(t, r.answer(func(done func(error)) error { return operator.Announce("closing \x1b", done) }))
	require.NoError(t, r.answer(func(done func(error)) error { return operator.Mute(bob.ID(), true, done) }))
	require.EqualError(t, r.call(bob, authority.Target{}, "but"), "not allowed: the player is muted")
	assert.True(t, r.join("Cy").Player(bob.ID()).Muted())
	require.NoError(t, r.answer(func(done func(error)) error { return operator.Kick(bob.ID(), "for shouting", done) }))
	r.settle()
	require.EqualError(t, bob.Err(), "kicked: for shouting")
	require.ErrorIs(t, ann.eventsOf(authority.PlayerLeft)[0].Err, authority.ErrKicked)
	assert.Equal(t, "closing \ufffd", ann.eventsOf(authority.Announced)[0].Text)
	assert.Len(t, slices.Collect(ann.Players()), 2)
}

func TestHooksRefuseCallAndKeepTime(t *testing.T) {
	tell := func(r *authority.Room, text string) { _ = shout.Send(r, authority.Target{}, text) } // the room may be empty
	r := newRig(t, authority.RoomConfig{Hooks: authority.Hooks{
		Open: func(r *authority.Room) {
			r.After(3*time.Second, r.Every(time.Second, func() { tell(r, "tick") }))
		},
		Join: func(_ *authority.Room, p *authority.Player) error {
			if p.Name() == "Mallory" {
				return errors.New("you are banned")
			}
			return nil
		},
		Joined: func(r *authority.Room, p *authority.Player) { tell(r, "hello "+p.Name()) },
		Left:   func(r *authority.Room, p *authority.Player) { tell(r, "goodbye "+p.Name()) },
		Validate: func(_ *authority.Room, a authority.Action) error {
			text, _ := shout.Proposed(a)
			if n, _ := count.Proposed(a); n > 9 || text == "rude" || a.Transform.Position.X > 9 {
				return fmt.Errorf("%s goes too far", a.Player.Name())
			}
			return nil
		},
	}})
	ann := r.join("Ann")
	r.join("Bob").Leave()
	require.EqualError(t, r.enter(authority.ClientConfig{Name: "Mallory"}, authority.Access{}).Err(), "not allowed: you are banned")
	o := r.make(ann, authority.Persistent)
	require.EqualError(t, r.set(o, count.Value(10)), "not allowed: Ann goes too far")
	require.ErrorIs(t, r.call(ann, authority.Target{}, "rude"), authority.ErrDenied)
	for _, x := range []float32{9, 10} {
		require.NoError(t, o.Move(authority.Flat(x, 0, 0)))
		r.run(3 * time.Second)
		assert.InDelta(t, 9, o.Transform().Position.X, 0)
	}
	assert.Equal(t, []string{"hello Ann", "hello Bob", "goodbye Bob", "tick", "tick", "tick"}, ann.heard)
}

func TestAFloodWaitsItsTurnAndDelaysNobody(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	flooder, ann := r.join("Flooder"), r.join("Ann")
	for range 200 {
		require.NoError(t, shout.Call(flooder.Client, authority.Target{}, strings.Repeat("x", 16_000), nil))
	}
	r.settle()
	assert.InDelta(t, (1<<20+256<<10)/16_000, len(ann.heard), 5)
	began := r.network.Now()
	r.make(ann, authority.Temporary)
	assert.Less(t, r.network.Now()-began, 100*time.Millisecond)

	r.until(func() bool {
		_ = shout.Call(flooder.Client, authority.Target{}, strings.Repeat("x", 16_000), nil)
		return flooder.Err() != nil
	})
	require.ErrorContains(t, flooder.Err(), "more than 256 KiB a second")
	require.NoError(t, ann.Err())
}

func TestAFloodOfRefusedMovesPutsOutOnlyItsSender(t *testing.T) {
	for size, want := range map[int]string{100 << 10: "too many of its moves are refused", 900 << 10: "a message of moves has"} {
		r := newRig(t, authority.RoomConfig{})
		flooder, ann := r.join("Flooder"), r.join("Ann")
		id := r.make(flooder, authority.Temporary).ID()
		require.NoError(t, authority.ForgeEpochs(flooder.Client, id, 350_000, authority.Flat(1e30, 0, 0), size))
		r.settle()
		require.NoError(t, ann.Err())
		require.ErrorContains(t, flooder.Err(), want)
	}
}

func TestARequestOnALinkThatHasJustEndedIsNotConnected(t *testing.T) {
	ann := newRig(t, authority.RoomConfig{}).join("Ann")
	require.NoError(t, ann.up.Close())
	assert.ErrorIs(t, ann.SetProfile(nil, count.Value(1)), authority.ErrNotConnected)
}
