package authority_test

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/session/authority"
)

func (r *rig) stored() []fact {
	room, err := authority.NewRoom(r.config, nil, r.disk.entries)
	require.NoError(r.t, err)
	return (&rig{Room: room}).facts()
}

func TestNobodyHearsOfAChangeBeforeItIsOnDisk(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	r.disk.latency = 50
	ann, bob := r.join("Ann"), r.join("Bob")
	o, temporary := r.make(ann, authority.Persistent), r.make(ann, authority.Temporary)
	assert.Len(t, r.stored(), 1)

	require.NoError(t, o.Set(nil, count.Value(7)))
	require.NoError(t, shout.Call(ann.Client, authority.Target{}, "behind it", nil))
	require.NoError(t, r.call(bob, authority.Target{}, "past it"))
	r.until(func() bool { return bob.facts()[0].Count == 7 })
	assert.Equal(t, 7, r.stored()[0].Count)
	r.settle()
	assert.Equal(t, []string{"Bob: past it", "Ann: behind it"}, bob.heard)

	require.NoError(t, r.setKind(temporary, authority.Persistent))
	assert.Len(t, r.stored(), 2)
	require.NoError(t, r.setKind(temporary, authority.Shared))
	require.NoError(t, r.answer(o.Destroy))
	assert.Empty(t, r.stored())
}

func TestATransformIsStoredWithinItsIntervalAndAtTheEnd(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann := r.join("Ann")
	o := r.make(ann, authority.Persistent)
	for i := range 1000 {
		require.NoError(t, o.Move(authority.Flat(float32(i), 0, 0)))
		if r.step(); i%50 == 0 {
			require.InDelta(t, i, r.stored()[0].Transform.Position.X, float64((authority.DefaultSaveInterval+200*time.Millisecond)/tick))
		}
	}
	assert.Less(t, len(r.disk.entries), 8)
	ann.Leave()
	r.until(r.Empty)
	assert.InDelta(t, 999, r.stored()[0].Transform.Position.X, 0)
}

func TestTheJournalStaysShort(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	o := r.make(r.join("Ann"), authority.Persistent)
	for i := range 500 {
		require.NoError(t, r.set(o, count.Value(i)))
		require.LessOrEqual(t, len(r.disk.entries), 201)
	}
	assert.Equal(t, 499, r.stored()[0].Count)
}

func TestAFullStoreRefusesAndCanBeEmptied(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	r.disk.limit = 10_000
	ann := r.join("Ann")
	spec := authority.Spec{Prefab: "sign", Kind: authority.Persistent, Variables: []authority.Value{label.Value(strings.Repeat("x", 3000))}}
	var err error
	for err == nil {
		_, err = r.try(ann, "", spec)
	}
	require.ErrorIs(t, err, authority.ErrStoreFull)
	assert.Len(t, ann.facts(), 3)
	r.make(ann, authority.Shared)

	require.NoError(t, r.answer(ann.Object(1).Destroy))
	_, err = r.try(ann, "", spec)
	require.NoError(t, err)
	assert.Len(t, r.stored(), 3)
}

func TestAStoreThatFailsEndsTheRoom(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann, bob := r.join("Ann"), r.join("Bob")
	o := r.make(ann, authority.Persistent)
	r.disk.failure = errors.New("the disk is on fire")
	require.EqualError(t, r.set(o, count.Value(1)), "the store has failed: the disk is on fire")
	r.settle()
	require.ErrorIs(t, bob.Err(), authority.ErrStore)
	require.ErrorIs(t, r.enter(authority.ClientConfig{}, authority.Access{}).Err(), authority.ErrStore)
	assert.True(t, r.Empty())

	for _, entry := range []string{`{"version":1,"objects":[{"id":1,"pre`, `{"version":2}`, `{"version":1,"moved":[{"id":5}]}`} {
		_, err := authority.NewRoom(authority.RoomConfig{}, nil, append(r.disk.entries, []byte(entry)))
		require.ErrorIs(t, err, authority.ErrStore)
		require.ErrorContains(t, err, "entry 2 of 2 cannot be read")
	}
}

func (r *rig) restore(operator *guest, archive string, replace bool) error {
	return r.answer(func(done func(error)) error { return operator.Import([]byte(archive), replace, done) })
}

func TestAnExportIsImportedWhole(t *testing.T) {
	archive, err := os.ReadFile("../../testdata/formats/objects-1.json")
	require.NoError(t, err)
	r := newRig(t, authority.RoomConfig{})
	operator := r.operator()
	require.NoError(t, r.restore(operator, string(archive), false))
	ann := r.join("Ann")
	require.Len(t, ann.facts(), 2)
	assert.Equal(t, fact{7, "sign", "", authority.Persistent, ann.ID(), authority.Flat(1.5, -2, 0), "<b>Öl & salt</b>", 3}, ann.facts()[1])
	_, err = r.try(ann, "back door", authority.Spec{Prefab: "door"})
	require.ErrorIs(t, err, authority.ErrDestroyed)

	extra := r.make(ann, authority.Persistent)
	assert.Greater(t, extra.ID(), authority.ObjectID(9))
	require.ErrorIs(t, r.restore(operator, string(archive), false), authority.ErrTaken)
	require.NoError(t, r.restore(operator, string(archive), true))
	assert.Nil(t, ann.Object(extra.ID()))
	for range 2 {
		exported, err := operator.Export()
		require.NoError(t, err)
		assert.Equal(t, string(archive), string(exported))
		r.restart()
		operator = r.operator()
	}

	require.NoError(t, r.answer(operator.Clear))
	r.restart()
	_, err = r.try(r.join("Bob"), "back door", authority.Spec{Prefab: "door"})
	require.NoError(t, err)
	assert.Len(t, r.facts(), 1)
}

func TestAnImportGetsItsTurnInABusyRoom(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann, operator, cleared := r.join("Ann"), r.operator(), false
	require.NoError(t, operator.Clear(func(err error) { cleared = err == nil }))
	for range 30 {
		require.NoError(t, ann.Instantiate(authority.Spec{Prefab: "x", Kind: authority.Persistent}, nil))
		r.step()
	}
	assert.True(t, cleared)
	r.settle()
	assert.Len(t, r.stored(), len(ann.facts()))
	assert.Less(t, len(ann.facts()), 30)
}

func TestABadArchiveIsNamedAndChangesNothing(t *testing.T) {
	r := newRig(t, authority.RoomConfig{MaxObjects: 2})
	r.make(r.join("Ann"), authority.Persistent)
	operator, before := r.operator(), slices.Clone(r.disk.entries)
	const head = "{\"version\":1,\"game\":\"test\",\"objects\":\n["
	for want, archive := range map[string]string{
		"line 2: invalid character":         head + "oops]}",
		"line 2: json: cannot unmarshal":    head + `{"id":"seven"}]}`,
		`unknown field "prefabs"`:           head + `{"id":7,"prefabs":"x"}]}`,
		"has version 3, and this build":     `{"version":3,"later":true}`,
		`it has no "version"`:               `{"name":"a package"}`,
		"it is a JSON array, and an export": `[{"id":7}]`,
		`it has no list of "objects"`:       `{"version":1,"game":"test"}`,
		"object 2 in the list has an id":    head + `{"id":7,"prefab":"x"},{"id":7,"prefab":"x"}]}`,
		"object 7: invalid: the name of a":  head + `{"id":7}]}`,
		"the room may have 2 objects":       head + `{"id":7,"prefab":"x"},{"id":8,"prefab":"x"},{"id":9,"prefab":"x"}]}`,
		`and the archive for "other"`:       `{"version":1,"game":"other","objects":[{"id":7,"prefab":"x"}]}`,
	} {
		require.ErrorContains(t, r.restore(operator, archive, true), want)
	}
	assert.Equal(t, before, r.disk.entries)
}

func TestAStoreThatFailsUnderAClientThatHasHungUpEndsTheRoom(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann := r.join("Ann")
	o := r.make(ann, authority.Persistent)
	r.disk.latency, r.disk.failure = 50, errors.New("the disk is on fire")
	for i := range 3 {
		require.NoError(t, o.Set(nil, count.Value(i)))
	}
	require.NoError(t, ann.up.Close())
	r.settle()
	require.ErrorIs(t, r.Err(), authority.ErrStore)
	assert.True(t, r.Empty(), "or the server could never open it anew")
}

func TestWhatIsAskedBeforeLeavingIsCarriedOut(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann := r.join("Ann")
	o := r.make(ann, authority.Persistent)
	for i := range 5 {
		require.NoError(t, o.Set(nil, count.Value(i+1)))
	}
	ann.Leave()
	require.NoError(t, ann.up.Close())
	r.until(r.Empty)
	assert.Equal(t, 5, r.stored()[0].Count)
}

func TestARoomOpensAgainAfterAnImportOfTheHighestID(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	operator := r.operator()
	const archive = `{"version":1,"game":"test","objects":[{"id":%d,"prefab":"x"}]}`
	require.ErrorIs(t, r.restore(operator, fmt.Sprintf(archive, uint64(1<<52)), false), authority.ErrInvalid)
	require.NoError(t, r.restore(operator, fmt.Sprintf(archive, uint64(1<<52-1)), false))
	r.make(r.join("Ann"), authority.Persistent)
	r.restart()
	assert.Len(t, r.facts(), 2)

	operator = r.operator()
	exported, err := operator.Export()
	require.NoError(t, err)
	require.NoError(t, r.restore(operator, string(exported), true))
}

func TestAnotherGameCannotTakeARoomDuringAnImport(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	r.disk.latency = 50
	require.NoError(t, r.operator().Import([]byte(`{"version":1,"game":"test","objects":[{"id":7,"prefab":"x"}]}`), false, nil))
	r.until(func() bool { return r.disk.pending != nil })
	require.ErrorContains(t, r.enter(authority.ClientConfig{Game: "2"}, authority.Access{}).Err(), `the room is for "test"`)
	assert.Len(t, r.join("Ann").facts(), 1)
}

// archiveOf returns one of objects that all have the same variables.
func archiveOf(objects int, variables string) string {
	all := make([]string, objects)
	for i := range all {
		all[i] = fmt.Sprintf(`{"id":%d,"prefab":"x","variables":{%s}}`, i+1, variables)
	}
	return `{"version":1,"game":"test","objects":[` + strings.Join(all, ",") + "]}"
}

func TestAnImportLargerThanALinkHoldsPutsNobodyOut(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	ann, operator := r.join("Ann"), r.operator()
	require.NoError(t, r.restore(operator, archiveOf(2500, `"label":"`+strings.Repeat("x", 4000)+`"`), false))
	assert.Len(t, slices.Collect(operator.Objects()), 2500, "they come before the answer")
	require.NoError(t, r.call(ann, authority.Target{Object: 2500}, "still here"))
	assert.Equal(t, []string{"Ann: still here to 2500"}, ann.heard)
}

func TestAnExportOfNestedValuesIsNotTooLargeToImport(t *testing.T) {
	r := newRig(t, authority.RoomConfig{})
	operator := r.operator()
	nested := strings.Repeat("[", 64) + strings.Repeat("0,", 1950) + "0" + strings.Repeat("]", 64)
	require.NoError(t, r.restore(operator, archiveOf(250, `"grid":`+nested), false))
	exported, err := operator.Export()
	require.NoError(t, err)
	require.NoError(t, r.restore(operator, string(exported), true))
}

func TestAnArchiveOfTooManyObjectsIsRefusedBeforeTheyAreMade(t *testing.T) {
	operator, list := newRig(t, authority.RoomConfig{}).operator(), "["+strings.Repeat("{},", 200_000)+"{}]"
	for _, fields := range []string{`"objects":` + list, `"moved":` + list, `"objects":` + list + `,"objects":[]`} {
		archive := []byte(`{"version":1,` + fields + "}")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := operator.Import(archive, false, nil)
		runtime.ReadMemStats(&after)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(4*len(archive)))
		require.ErrorContains(t, err, "it lists 200001 objects")
	}
}
