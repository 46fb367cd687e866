package message

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/snapshot"
)

// FuzzPeer has a hub read a peer's hello and messages.
func FuzzPeer(f *testing.F) {
	type wide struct{ Rows [][64]uint64 }
	game, library := NewRegistry(), NewLibrary("library")
	all, rows, forServer := Register[everything](game, 1, Both), Register[wide](library, 300, Client), Register[string](game, 2, Server)

	network := simnet.New(1)
	ours, theirs := network.Pair(simnet.Conditions{})
	sender, tap := NewHub(Server, library, game), &mutate.Tap{Link: ours}
	sender.Attach(0, theirs)
	require.NoError(f, errors.Join(all.Send(sender, 0, sample), rows.Send(sender, 0, wide{make([][64]uint64, 1)}), forServer.Send(sender, 0, "no")))
	theirs.Flush()
	network.AdvanceTo(time.Second)
	for _, ok := tap.Receive(); ok; _, ok = tap.Receive() {
		continue
	}
	// Apart from the hello, which is long, so that damage falls on the messages too.
	packets := mutate.Split(tap.Script())
	for _, hello := range mutate.Of(100, packets[0]) {
		f.Add(hello, mutate.Join(packets[1:]...))
	}
	for _, message := range mutate.Of(300, packets[1:]...) {
		f.Add(packets[0], message)
	}

	f.Fuzz(func(t *testing.T, hello, messages []byte) {
		script := mutate.Join(hello, messages)
		hub, link := NewHub(Client, game, library), mutate.Play(script)
		var got []everything
		all.Handle(hub, func(_ int, m everything) { got = append(got, m) })
		rows.Handle(hub, func(int, wide) {})
		hub.Refused = func(_ int, err error) {
			require.True(t, errors.Is(err, ErrMalformed) || errors.Is(err, ErrUnknown) || errors.Is(err, ErrWrongSide), err)
		}
		hub.Ended = func(_ int, err error) {
			require.ErrorIs(t, err, snapshot.ErrMismatch)
			require.Less(t, len(err.Error()), 8000)
			require.NoError(t, link.Close())
		}
		hub.Attach(0, link)
		allowed := 1<<20 + 2*baseBudget*len(mutate.Split(script)) + 4*budgetPerByte*len(script)
		require.Less(t, allocs.Bytes(func() {
			for !link.Done() {
				hub.Dispatch()
			}
		}), uint64(allowed))

		for _, m := range got {
			if all.in(hub).encode(hub, m) != nil {
				continue // package time reads zones that it does not write
			}
			first := bytes.Clone(hub.encoded)
			require.NoError(t, all.Deliver(hub, 0, m))
			require.NoError(t, all.in(hub).encode(hub, got[len(got)-1]))
			require.Equal(t, first, hub.encoded)
		}
	})
}
