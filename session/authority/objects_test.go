package authority_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session/authority"
)

func TestEachKindKeepsItsRules(t *testing.T) {
	for kind, want := range map[authority.Kind]struct {
		request                 error
		outlastsOwner, restarts bool
	}{
		authority.Temporary:  {authority.ErrNotShared, false, false},
		authority.Private:    {authority.ErrNotShared, true, false},
		authority.Shared:     {nil, true, false},
		authority.Persistent: {nil, true, true},
	} {
		r := newRig(t, authority.RoomConfig{})
		ann, bob, cy := r.join("Ann"), r.join("Bob"), r.join("Cy")
		o := r.make(bob, (kind+1)%4)
		require.NoError(t, r.setKind(o, kind))
		r.settle()
		assert.Len(t, cy.eventsOf(authority.KindChanged), 1)

		require.ErrorIs(t, r.answer(cy.Object(o.ID()).Request), want.request, kind)
		assert.Equal(t, want.request == nil, cy.Object(o.ID()).IsMine(), kind)
		bob.Leave()
		cy.Leave()
		r.settle()
		assert.Equal(t, want.outlastsOwner, ann.Object(o.ID()) != nil && ann.Object(o.ID()).IsMine(), kind)

		r.restart()
		assert.Equal(t, want.restarts, r.join("Di").Object(o.ID()) != nil, kind)
	}
}

func TestOfRequestsThatRaceOneIsGranted(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	id := r.make(r.join("Ann"), authority.Shared).ID()
	var answers []string
	for _, g := range []*guest{r.join("Bob"), r.join("Cy"), r.join("Di")} {
		require.NoError(t, g.Object(id).Request(func(err error) { answers = append(answers, fmt.Sprint(err)) }))
	}
	r.settle()
	refusal := "taken: object 1 has just gone to Bob"
	assert.Equal(t, []string{"<nil>", refusal, refusal}, answers)
}

func TestAPartialUpdateKeepsTheOtherVariables(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann, bob := r.join("Ann"), r.join("Bob")
	var changes []int
	count.OnChange(bob.Client, func(_ *authority.Object, n int) { changes = append(changes, n) })
	o := r.make(ann, authority.Persistent, label.Value("<kept>"), count.Value(1))
	require.NoError(t, r.set(o, count.Value(2)))
	require.NoError(t, r.set(o, authority.NewVariable[string]("count").Value("not a number")))
	require.NoError(t, r.set(o, count.Value(3)))
	r.settle()
	assert.Equal(t, []int{2, 3}, changes)
	for _, facts := range [][]fact{ann.facts(), bob.facts(), func() []fact { r.restart(); return r.facts() }()} {
		assert.Equal(t, []any{"<kept>", 3}, []any{facts[0].Label, facts[0].Count})
	}
}

func TestAMoveIsShownSmoothlyWithItsVelocity(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	net := simnet.Conditions{Delay: 40 * time.Millisecond, Jitter: 10 * time.Millisecond}
	ann, bob := r.knock(authority.ClientConfig{}, net, authority.Access{}), r.knock(authority.ClientConfig{}, net, authority.Access{})
	r.settle()
	mine := r.make(ann, authority.Temporary)
	r.settle()
	theirs, even := bob.Object(mine.ID()), 0
	for i := range 500 {
		before := theirs.Transform()
		require.NoError(t, mine.Move(authority.Flat(float32(i+1)*0.03, 0, float32(i)*0.05)))
		r.step()
		now := theirs.Transform()
		require.GreaterOrEqual(t, now.Position.X, before.Position.X)
		require.InDelta(t, mine.Transform().Position.X, now.Position.X, 0.9)
		require.InDelta(t, 0, math.Remainder(float64(now.Angle()-before.Angle()), 2*math.Pi), 0.1, "it turns the short way")
		if math.Abs(float64(now.Position.X-before.Position.X)-0.03) < 0.005 && math.Abs(float64(theirs.Velocity().X)-3) < 0.01 {
			even++
		}
	}
	assert.Greater(t, even, 440)
	assert.InDelta(t, 3, mine.Velocity().X, 0.01)

	far := authority.Transform{Position: authority.Vec{X: 500, Y: 1, Z: 2}, Rotation: authority.Quat{X: 0.6, W: 0.8}, Scale: authority.Vec{X: 2, Y: 3, Z: 4}}
	require.NoError(t, mine.Teleport(far))
	for range 100 {
		r.step()
		x := theirs.Transform().Position.X
		require.True(t, x < 16 || x == 500, x)
	}
	assert.Equal(t, far, theirs.Transform())
	assert.Zero(t, theirs.Velocity())
	assert.Zero(t, mine.Velocity())
}

func TestTheLastMoveArrivesThoughEveryDatagramIsLost(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann, bob := r.join("Ann"), r.join("Bob")
	o := r.make(ann, authority.Temporary)
	ann.up.Cut(time.Second)
	bob.down.Cut(2 * time.Second)
	require.NoError(t, o.Move(authority.Flat(1, 2, 3)))
	r.run(3 * time.Second)
	assert.Equal(t, authority.Flat(1, 2, 3), bob.Object(o.ID()).Transform())
}

func TestALateMoveOfAnEarlierOwnerIsIgnored(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann, bob := r.join("Ann"), r.join("Bob")
	o := r.make(ann, authority.Shared)
	r.settle()
	require.NoError(t, r.answer(bob.Object(o.ID()).Request))
	require.NoError(t, authority.Forge(ann.Client, o.ID(), 0, authority.Flat(1, 1, 0)))
	r.settle()
	require.ErrorIs(t, o.Move(authority.Flat(2, 2, 0)), authority.ErrNotOwner)
	require.NoError(t, r.answer(o.Request))
	require.NoError(t, authority.Forge(ann.Client, o.ID(), 0, authority.Flat(3, 3, 0)))
	r.settle()
	assert.Zero(t, r.facts()[0].Transform.Position)
	assert.Empty(t, ann.eventsOf(authority.Refused))
}

func TestTheSceneIsMadeOnceAndWhatIsDestroyedStaysSo(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	guests, door := []*guest{r.join("Ann"), r.join("Bob"), r.join("Cy")}, authority.Spec{Prefab: "door"}
	var ids []authority.ObjectID
	for _, g := range guests {
		require.NoError(t, g.Register("front", door, func(o *authority.Object, _ error) { ids = append(ids, o.ID()) }))
	}
	r.settle()
	require.Equal(t, []authority.ObjectID{1, 1, 1}, ids)
	front := guests[0].Object(1)
	assert.Equal(t, authority.Persistent, front.Kind())
	require.ErrorIs(t, r.setKind(front, authority.Shared), authority.ErrDenied)
	require.NoError(t, r.answer(front.Destroy))

	r.restart()
	late := r.join("Di")
	_, err := r.try(late, "front", door)
	require.ErrorIs(t, err, authority.ErrDestroyed)
	assert.Empty(t, late.facts())
	assert.EqualValues(t, 2, r.make(late, authority.Temporary).ID())
}

func TestALateJoinerGetsAllWhileItChanges(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann := r.join("Ann")
	var objects []*authority.Object
	for range 900 {
		require.NoError(t, ann.Instantiate(authority.Spec{Prefab: "sign", Variables: []authority.Value{label.Value(strings.Repeat("x", 3000))}},
			func(o *authority.Object, _ error) { objects = append(objects, o) }))
	}
	r.until(func() bool { return ann.Pending() == 0 })
	require.Len(t, objects, 900)
	r.run(5 * time.Second)

	late, ticks := r.knock(authority.ClientConfig{}, simnet.Conditions{Delay: 100 * time.Millisecond}, authority.Access{}), 0
	for ; !late.Connected(); ticks++ {
		require.NoError(t, objects[ticks*7].Destroy(nil))
		require.NoError(t, objects[899-ticks].Set(nil, count.Value(ticks)))
		require.NoError(t, objects[ticks*7+1].Move(authority.Flat(1, 1, 1)))
		r.step()
	}
	r.run(2 * time.Second)
	assert.Greater(t, ticks, 50, "it came in parts")
	assert.Equal(t, r.facts(), late.facts())
}

func TestWhatAModifiedClientAsksIsRefused(t *testing.T) {
	r := newRig(t, authority.RoomConfig{MaxObjects: 3, ObjectsPerPlayer: 2})
	ann, bob := r.join("Ann"), r.join("Bob")
	hers, his := r.make(ann, authority.Shared).ID(), r.make(bob, authority.Shared).ID()
	nowhere := authority.Transform{Position: authority.Vec{X: float32(math.NaN())}}
	r.settle()
	before := r.facts()
	for want, c := range map[string]struct {
		verb uint8
		id   authority.ObjectID
		spec authority.Spec
		data string
	}{
		"not the owner: object 1 belongs to Ann":  {verb: authority.DoDestroy, id: hers},
		"not the owner: object 1 belongs":         {verb: authority.DoSet, id: hers, data: "1"},
		"not the owner: object 1":                 {verb: authority.DoSetKind, id: hers},
		"unknown: there is no object 99":          {verb: authority.DoClaim, id: 99},
		"unknown: there is no object 98":          {verb: authority.DoCall, id: 98, data: "1"},
		"invalid: a transform holds NaN":          {verb: authority.DoInstantiate, spec: authority.Spec{Prefab: "x", Transform: nowhere}},
		"invalid: the name of a prefab":           {verb: authority.DoInstantiate, spec: authority.Spec{Prefab: "\x1b[2J"}},
		"cannot be of kind 9":                     {verb: authority.DoInstantiate, spec: authority.Spec{Prefab: "x", Kind: 9}},
		"there is no kind 4":                      {verb: authority.DoSetKind, id: his, spec: authority.Spec{Kind: 4}},
		"label has 5002 bytes, and may have 4096": {verb: authority.DoSet, id: his, data: `"` + strings.Repeat("x", 5000) + `"`},
		"variable label is not JSON":              {verb: authority.DoSet, id: his, data: "{"},
		"nests up to 64 deep":                     {verb: authority.DoSet, id: his, data: strings.Repeat("[", 65) + strings.Repeat("]", 65)},
		"there is no request 0":                   {id: his},
		"only an operator":                        {verb: 200},
	} {
		var data []byte
		if c.data != "" {
			data = []byte(c.data)
		}
		require.ErrorContains(t, r.answer(func(done func(error)) error { return authority.Demand(bob.Client, c.verb, c.id, c.spec, data, done) }), want)
	}
	for i, id := range []authority.ObjectID{hers, 99, his} {
		require.NoError(t, authority.Forge(bob.Client, id, 0, nowhere))
		r.settle()
		require.ErrorIs(t, bob.eventsOf(authority.Refused)[i].Err, []error{authority.ErrNotOwner, authority.ErrUnknown, authority.ErrInvalid}[i])
	}
	assert.Equal(t, before, r.facts())
	assert.Equal(t, before, ann.facts())

	r.make(bob, authority.Temporary)
	_, err := r.try(ann, "", authority.Spec{Prefab: "x"})
	require.EqualError(t, err, "over a limit: the room may have 3 objects")
	require.NoError(t, r.answer(ann.Object(hers).Destroy))
	_, err = r.try(bob, "", authority.Spec{Prefab: "x"})
	require.EqualError(t, err, "over a limit: a player may make 2 objects")
}

func TestAClientNamesItsOwnMistakes(t *testing.T) {
	c, err := authority.NewClient(authority.ClientConfig{Game: "test"})
	require.NoError(t, err)
	require.ErrorIs(t, shout.Call(c, authority.Target{}, "early", nil), authority.ErrNotConnected)
	require.ErrorIs(t, c.Instantiate(authority.Spec{Prefab: "x"}, nil), authority.ErrNotConnected)
	assert.False(t, c.Connected() || c.IsAuthority() || c.ID() != 0)
	_, err = authority.NewClient(authority.ClientConfig{Game: "test", Name: " Ann"})
	require.ErrorIs(t, err, authority.ErrInvalid)

	r := newRig(t, authority.RoomConfig{})
	ann := r.join("Ann")
	o := r.make(ann, authority.Temporary)
	require.ErrorIs(t, o.Move(authority.Flat(float32(math.Inf(1)), 0, 0)), authority.ErrInvalid)
	require.ErrorIs(t, o.Set(nil, label.Value(strings.Repeat("x", 5000))), authority.ErrLimit)
	require.ErrorIs(t, o.Set(nil, authority.NewVariable[float64]("n").Value(math.NaN())), authority.ErrInvalid)
	var unanswered error
	require.NoError(t, o.Destroy(func(err error) { unanswered = err }))
	ann.Leave()
	require.ErrorIs(t, unanswered, authority.ErrNotConnected)
	require.ErrorIs(t, o.Move(authority.Flat(1, 0, 0)), authority.ErrNotConnected)
}
