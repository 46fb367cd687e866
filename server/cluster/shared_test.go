package cluster_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/session/authority"
	"github.com/retick/retick/session/authority/visit"
)

func TestASharedRoomOutlastsANodeOfNATSAndThenItsServer(t *testing.T) {
	t.Parallel()
	nodes := startNATS(t, 3)
	var urls []string
	for _, node := range nodes {
		urls = append(urls, node.url)
	}
	first, second := serve(t, strings.Join(urls, ",")), serve(t, strings.Join(urls, ","))
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()

	enter := func(server string, spares ...string) (*authority.Client, *visit.Visit) {
		c, err := authority.NewClient(authority.ClientConfig{Game: "test"})
		require.NoError(t, err)
		v := visit.Start(c, visit.Config{Room: lobby.Config{Server: server, Room: "den"}, Spares: spares, Patience: patience})
		t.Cleanup(v.Close)
		require.NoError(t, v.Await(ctx, c.Connected))
		return c, v
	}
	c, v := enter(first.address, second.address)
	var stored []authority.ObjectID
	store := func(count int) {
		for want := len(stored) + count; len(stored) < want; {
			require.NoError(t, v.Await(ctx, c.Connected))
			require.NoError(t, c.Instantiate(authority.Spec{Prefab: "brick", Kind: authority.Persistent}, func(o *authority.Object, err error) {
				if err == nil {
					stored = append(stored, o.ID())
				}
			}))
			require.NoError(t, v.Await(ctx, func() bool { return c.Pending() == 0 }))
		}
	}
	store(5)
	other, visiting := enter(second.address)
	assert.Len(t, slices.Collect(other.Players()), 2, "it was sent to the server that has the room")
	visiting.Close()

	conn, err := nats.Connect(urls[0])
	require.NoError(t, err)
	defer conn.Close()
	js, _ := jetstream.New(conn)
	stream, err := js.Stream(ctx, "retick-1-objects")
	require.NoError(t, err)
	require.NoError(t, nodes[stream.CachedInfo().Cluster.Leader].Process.Kill())
	store(5)

	before := c.ID()
	first.stop()
	first.node.Close()
	require.NoError(t, v.Await(ctx, func() bool { return c.Connected() && c.ID() != before }))
	store(5)
	for _, id := range stored {
		assert.NotNil(t, c.Object(id), id)
	}
}
