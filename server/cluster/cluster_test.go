package cluster_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/server"
	"github.com/retick/retick/server/cluster"
)

// patience is only ever used up by a test that fails.
const patience = 90 * time.Second

const asNATS = "RETICK_TEST_AS_NATS"

// TestMain lets the test binary be a NATS server, in a process that can be killed.
func TestMain(m *testing.M) {
	if os.Getenv(asNATS) == "" {
		m.Run()
		return
	}
	options, err := natsserver.ProcessConfigFile(os.Getenv(asNATS))
	if err != nil {
		panic(err)
	}
	s, err := natsserver.NewServer(options)
	if err != nil {
		panic(err)
	}
	s.Start()
	fmt.Println(s.ReadyForConnections(patience))
	_, _ = io.Copy(io.Discard, os.Stdin)
}

type natsNode struct {
	*exec.Cmd
	url string
}

func freePorts(t *testing.T, count int) (addresses []string) {
	for range count {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		defer l.Close() //nolint:errcheck // nothing was accepted
		addresses = append(addresses, l.Addr().String())
	}
	return addresses
}

// startNATS returns the nodes by name. More than one are a cluster.
func startNATS(t *testing.T, count int) map[string]natsNode {
	nodes, ports := map[string]natsNode{}, freePorts(t, 2*count)
	for i := range count {
		name, dir := fmt.Sprint("n", i), t.TempDir()
		config := fmt.Sprintf("server_name: %s\nlisten: %q\njetstream { store_dir: %q }\n", name, ports[i], dir)
		if count > 1 {
			config += fmt.Sprintf("cluster { name: test, listen: %q, routes: [\"nats://%s\"] }", ports[count+i], strings.Join(ports[count:], `", "nats://`))
		}
		path := filepath.Join(dir, "nats.conf")
		require.NoError(t, os.WriteFile(path, []byte(config), 0o600))
		process := exec.Command(os.Args[0])
		process.Env, process.Stderr = append(os.Environ(), asNATS+"="+path), os.Stderr
		_, err := process.StdinPipe() // it ends with the test, however that does
		require.NoError(t, err)
		out, err := process.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, process.Start())
		t.Cleanup(func() { _, _ = process.Process.Kill(), process.Wait() })
		ready, _ := bufio.NewReader(out).ReadString('\n')
		require.Equal(t, "true\n", ready)
		nodes[name] = natsNode{process, "nats://" + ports[i]}
	}
	return nodes
}

// A site is a server of the cluster.
type site struct {
	*server.Server
	node    *cluster.Node
	address string
	stop    func() // it says no goodbye
}

func serve(t *testing.T, url string) *site {
	l, err := server.Listen("127.0.0.1:0")
	require.NoError(t, err)
	s := &site{address: l.Addr().String()}
	s.node, err = cluster.Open(t.Context(), cluster.Config{URL: url, Address: s.address})
	require.NoError(t, err)
	t.Cleanup(s.node.Close)
	s.Server = server.New(server.Config{Directory: s.node, Shared: server.SharedConfig{Store: s.node}, Timeout: patience})
	ctx, cancel := context.WithCancel(context.Background()) // so that it outlasts its players
	var serving sync.WaitGroup
	serving.Go(func() { assert.NoError(t, s.Serve(ctx, l)) })
	s.stop = func() {
		cancel()
		serving.Wait()
	}
	t.Cleanup(s.stop)
	return s
}

type player struct {
	gathered chan lobby.Gathering
	done     chan struct{}
	room     *lobby.Room
	err      error
}

func (s *site) join(t *testing.T, c lobby.Config) *player {
	p := &player{gathered: make(chan lobby.Gathering, 1000), done: make(chan struct{})}
	c.Server, c.Fingerprint, c.Via, c.Game, c.Open = s.address, s.Fingerprint(), lobby.QUIC, "pong", true
	c.Waiting = func(g lobby.Gathering) { p.gathered <- g }
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	go func() {
		defer close(p.done)
		defer cancel()
		p.room, p.err = lobby.Join(ctx, c)
	}()
	t.Cleanup(func() {
		if <-p.done; p.room != nil {
			_ = p.room.Close()
		}
	})
	return p
}

func (p *player) seated(t *testing.T) *lobby.Room {
	t.Helper()
	<-p.done
	require.NoError(t, p.err)
	return p.room
}

func (p *player) waiting(t *testing.T) lobby.Gathering {
	select {
	case g := <-p.gathered:
		return g
	case <-p.done:
		require.FailNow(t, "it is not waiting", "%v", p.err)
		return lobby.Gathering{}
	}
}

func leaderOf(t *testing.T, url string) string {
	conn, err := nats.Connect(url)
	require.NoError(t, err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	stream, err := js.Stream(t.Context(), "KV_retick-1-claims")
	require.NoError(t, err)
	require.Len(t, stream.CachedInfo().Cluster.Replicas, 2)
	return stream.CachedInfo().Cluster.Leader
}

// Each match here needs players from both servers, and so the shared state. The node that is
// killed is the leader of that state, and the one that a server is connected to.
func TestNobodyIsMatchedTwiceOrLostWhileANATSNodeIsKilled(t *testing.T) {
	t.Parallel()
	nodes := startNATS(t, 3)
	serve(t, nodes["n0"].url).stop()
	leader := leaderOf(t, nodes["n0"].url)
	follower := "n0"
	if leader == follower {
		follower = "n1"
	}
	sites := []*site{serve(t, nodes[leader].url), serve(t, nodes[follower].url)}

	const matches, size = 60, 4
	var players []*player
	for match := range matches {
		if match == matches/3 {
			players[0].seated(t)
			require.NoError(t, nodes[leader].Process.Kill())
		}
		c := lobby.Config{Queue: true, Mode: fmt.Sprint(match), Players: size}
		if match%2 == 1 {
			c = lobby.Config{Room: fmt.Sprint(match), Players: size}
		}
		for i := range size {
			c.Name = fmt.Sprint(len(players))
			players = append(players, sites[i%2].join(t, c))
		}
		time.Sleep(50 * time.Millisecond)
	}

	type seat struct {
		seed  uint64
		index int
	}
	taken, seeds := map[seat]bool{}, map[uint64]bool{}
	for i, p := range players {
		room := p.seated(t)
		require.Equal(t, players[i/size*size].room.Seed, room.Seed)
		require.Equal(t, fmt.Sprint(i), room.Occupants()[room.Seat].Name)
		taken[seat{room.Seed, room.Seat}], seeds[room.Seed] = true, true
	}
	assert.Len(t, taken, matches*size)
	assert.Len(t, seeds, matches)
	a, b := sites[0].Stats(), sites[1].Stats()
	assert.EqualValues(t, matches, a.Matches+b.Matches)
	assert.Positive(t, min(a.Matches, b.Matches))
}

func TestRoomsCodesAndTheListAreShared(t *testing.T) {
	t.Parallel()
	url := startNATS(t, 1)["n0"].url
	a, b := serve(t, url), serve(t, url)
	host := a.join(t, lobby.Config{Room: "den", Players: 3, Listed: true})
	code := host.waiting(t).Code
	require.Eventually(t, func() bool {
		rooms, err := lobby.List(t.Context(), lobby.Config{Server: b.address})
		return err == nil && len(rooms) == 1
	}, patience, 50*time.Millisecond)
	stranger := b.join(t, lobby.Config{Code: "222222"})
	<-stranger.done
	require.ErrorIs(t, stranger.err, lobby.ErrNoRoom)

	byCode, byName := b.join(t, lobby.Config{Code: code}), b.join(t, lobby.Config{Room: "den", Players: 3})
	assert.Equal(t, host.seated(t).Seed, byCode.seated(t).Seed)
	back := b.join(t, lobby.Config{Room: "den", Players: 3, Token: byName.seated(t).Token})
	assert.Equal(t, byName.room.Seat, back.seated(t).Seat)
	assert.Zero(t, b.Stats().Matches, "a match's traffic stays on one server")
}

func TestThoseWhoWaitOutlastAServerThatDrainsOrDies(t *testing.T) {
	t.Parallel()
	url := startNATS(t, 1)["n0"].url
	drained, dead, last := serve(t, url), serve(t, url), serve(t, url)
	c := lobby.Config{Room: "den", Players: 2}
	first := drained.join(t, c)
	first.waiting(t)

	// This server's claim is left behind, as by a process that is killed.
	holder, err := dead.node.Claim(t.Context(), "room attic")
	require.NoError(t, err)
	require.Empty(t, holder)
	sentOn := last.join(t, lobby.Config{Room: "attic", Players: 2})
	sentOn.waiting(t)
	require.Equal(t, 1, dead.Stats().Rooms)
	dead.stop()
	assert.Equal(t, last.join(t, lobby.Config{Room: "attic", Players: 2}).seated(t).Seed, sentOn.seated(t).Seed)

	require.NoError(t, drained.Drain(t.Context()))
	assert.Equal(t, last.join(t, c).seated(t).Seed, first.seated(t).Seed)
}

func TestTheEmbeddedNATSNeedsNothingAndLeavesNothing(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Run("a match", func(t *testing.T) {
		s, c := serve(t, ""), lobby.Config{Room: "den", Players: 2}
		first := s.join(t, c)
		assert.Equal(t, s.join(t, c).seated(t).Seed, first.seated(t).Seed)
	})
	left, err := filepath.Glob(filepath.Join(temporary, "retick-nats-*"))
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	_, err := cluster.Open(t.Context(), cluster.Config{Address: "a:1", Dir: file})
	require.ErrorContains(t, err, "starting NATS")
	_, err = cluster.Open(t.Context(), cluster.Config{Address: "a:1", URL: "nats://" + freePorts(t, 1)[0]})
	require.ErrorContains(t, err, "connecting to NATS")
}
