// Package cluster keeps the state that servers share in NATS JetStream: an embedded one, which
// needs no set-up, or a cluster that several servers use.
//
//	node, err := cluster.Open(ctx, cluster.Config{URL: "nats://a,nats://b", Address: "wss://one.example.org"})
//	defer node.Close()
//	server.New(server.Config{Directory: node, Shared: server.SharedConfig{Store: node}}).Serve(ctx, listener)
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Config says which NATS to use, and who we are there.
type Config struct {
	// Address is where players reach this server and no other, as for lobby.Config.Server.
	Address string

	// URL is that of NATS, or several with commas between. It may hold a user and a password,
	// or a token. If it is empty, NATS is embedded, and opens no port.
	URL string

	// Credentials, if set, is the path of a NATS credentials file.
	Credentials string

	// Dir is the folder of the embedded NATS. By default it is a temporary one.
	Dir string

	// MaxStore is how many bytes the objects of all shared rooms may take: DefaultMaxStore unless set.
	MaxStore int64

	// Logger is told of the connection's troubles. By default nothing is logged.
	Logger *slog.Logger
}

// A Node is one server's connection to the shared state. It implements server.Directory and
// server.ObjectStore.
type Node struct {
	address  string
	log      *slog.Logger
	embedded *embedded // nil with a URL
	conn     *nats.Conn

	claims
	beacons
	objects

	life    context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
}

// openPatience is for a NATS cluster that was started at the same moment, and has yet to elect a leader.
const openPatience = 20 * time.Second

// Open connects to NATS, or starts it. ctx bounds only that.
func Open(ctx context.Context, c Config) (_ *Node, err error) {
	if c.Address == "" {
		return nil, errors.New("a node needs the address at which players reach it")
	}
	n := &Node{address: c.Address, log: cmp.Or(c.Logger, slog.New(slog.DiscardHandler))}
	n.life, n.stop = context.WithCancel(context.Background())
	defer func() {
		if err != nil {
			n.Close()
		}
	}()
	if err := n.connect(c); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, openPatience)
	defer cancel()
	if err := n.openClaims(ctx); err != nil {
		return nil, fmt.Errorf("JetStream does not work at %s: %w", n.conn.ConnectedUrlRedacted(), err)
	}
	c.MaxStore = cmp.Or(c.MaxStore, DefaultMaxStore)
	if err := n.openObjects(ctx, c); err != nil {
		return nil, fmt.Errorf("opening the stored objects: %w", err)
	}
	return n, n.hearBeacons()
}

func (n *Node) connect(c Config) (err error) {
	options := []nats.Option{
		nats.Name("retick " + c.Address), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond),
		nats.PingInterval(time.Second), nats.MaxPingsOutstanding(2), // so that a node which falls silent is left before others give us up
		nats.ReconnectBufSize(-1), // a claim must not arrive long after it was given up
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				n.log.Warn("lost NATS", "error", err)
			}
		}),
		nats.ReconnectHandler(func(conn *nats.Conn) { n.log.Info("reconnected to NATS", "url", conn.ConnectedUrlRedacted()) }),
	}
	if c.Credentials != "" {
		options = append(options, nats.UserCredentials(c.Credentials))
	}
	if c.URL == "" {
		if n.embedded, err = embed(c.Dir); err != nil {
			return fmt.Errorf("starting NATS: %w", err)
		}
		if c.Dir != "" {
			if n.audit, err = openAudit(c.Dir); err != nil {
				return err
			}
		}
		options = append(options, nats.InProcessServer(n.embedded.Server), nats.PingInterval(time.Minute))
	}
	if n.conn, err = nats.Connect(c.URL, options...); err != nil {
		if _, malformed := errors.AsType[*url.Error](err); malformed { // its text has the password
			return errors.New("the URL of NATS is not of the form nats://USER:PASSWORD@HOST:PORT; escape any special character in the password")
		}
		return fmt.Errorf("connecting to NATS: %w", err)
	}
	return nil
}

func (n *Node) openBucket(ctx context.Context, c jetstream.KeyValueConfig) (bucket jetstream.KeyValue, err error) {
	js, err := jetstream.New(n.conn)
	if err != nil {
		return nil, err
	}
	c.Replicas = n.replicas()
	err = n.persist(ctx, func(ctx context.Context) (err error) {
		if bucket, err = js.KeyValue(ctx, c.Bucket); errors.Is(err, jetstream.ErrBucketNotFound) {
			bucket, err = js.CreateKeyValue(ctx, c)
		}
		return err
	})
	return bucket, err
}

// replicas returns three, or one where NATS is not a cluster.
func (n *Node) replicas() int {
	if n.conn.ConnectedClusterName() == "" && n.conn.IsConnected() {
		return 1
	}
	return 3
}

// persist repeats a request that an election or a lost connection may have swallowed, until ctx
// ends. A lone NATS has neither, and is given as long as its disk takes.
func (n *Node) persist(ctx context.Context, do func(context.Context) error) error {
	for {
		if n.replicas() == 1 {
			return do(ctx)
		}
		try, cancel := context.WithTimeout(ctx, 2*requestTime)
		err := do(try)
		if cancel(); err == nil {
			return nil
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			return err
		}
	}
}

// Err says why NATS cannot be reached just now, or is nil.
func (n *Node) Err() error {
	if !n.conn.IsConnected() {
		return errors.New("not connected to NATS")
	}
	return nil
}

// Close tells the other servers that this one has gone, which frees its keys.
func (n *Node) Close() {
	n.stop()
	n.workers.Wait()
	if n.conn != nil {
		n.publish(nil)
		n.conn.Close() // it flushes first
	}
	if n.embedded != nil {
		n.embedded.close()
	}
	if n.audit != nil {
		_ = n.audit.file.Close() // every write to it has been checked
	}
}
