package cluster

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// requestTime is short, since a request that an election swallows is never answered.
	requestTime = time.Second

	// A key expires unless it is written again, so those of a dead server do not stay for ever.
	keyLifetime = 30 * time.Minute

	// maxRequests is how many may be under way at once.
	maxRequests = 256
)

// claims are the keys that this server has. Each is an entry in a bucket, with the holder's
// address as its value, and every write names the revision that it replaces.
type claims struct {
	bucket   jetstream.KeyValue
	requests chan struct{}

	mu   sync.Mutex
	keys map[string]*claim
}

type claim struct {
	users int // calls of Claim that are under way, or have succeeded and not been released

	writing  sync.Mutex
	revision uint64 // of our entry, or 0
}

func (n *Node) openClaims(ctx context.Context) (err error) {
	n.requests, n.keys = make(chan struct{}, maxRequests), map[string]*claim{}
	n.bucket, err = n.openBucket(ctx, jetstream.KeyValueConfig{
		Bucket: "retick-1-claims", Description: "which server has each room and queue", TTL: keyLifetime, Storage: jetstream.MemoryStorage,
	})
	n.workers.Go(n.renewClaims)
	return err
}

// entryName fits any key to the few characters that NATS allows.
func entryName(key string) string {
	sum := sha256.Sum256([]byte(key))
	return base64.RawURLEncoding.EncodeToString(sum[:18])
}

// request bounds one exchange with JetStream.
func (n *Node) request(ctx context.Context, do func(context.Context) error) error {
	select {
	case n.requests <- struct{}{}:
		defer func() { <-n.requests }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	return do(ctx)
}

// Claim takes a key for this server, or returns the other that has it and is alive.
func (n *Node) Claim(ctx context.Context, key string) (holder string, err error) {
	n.mu.Lock()
	c := n.keys[key]
	if c == nil {
		c = new(claim)
		n.keys[key] = c
	}
	c.users++
	n.mu.Unlock()

	if holder, err = n.write(ctx, key, c); holder != "" || err != nil {
		n.Release(key)
	}
	return holder, err
}

// write reads first, perhaps from a replica that is behind. The write then fails, and is tried again.
func (n *Node) write(ctx context.Context, key string, c *claim) (holder string, err error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	err = n.request(ctx, func(ctx context.Context) (err error) {
		var revision uint64
		if holder, revision, err = n.read(ctx, key); holder != "" || err != nil {
			return err
		}
		if revision == 0 {
			revision, err = n.bucket.Create(ctx, entryName(key), []byte(n.address))
		} else {
			revision, err = n.bucket.Update(ctx, entryName(key), []byte(n.address), revision)
		}
		if err == nil {
			c.revision = revision
		}
		return err
	})
	return holder, err
}

// read returns the holder only if it is another server, and alive.
func (n *Node) read(ctx context.Context, key string) (holder string, revision uint64, err error) {
	entry, err := n.bucket.Get(ctx, entryName(key))
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return "", 0, nil
	} else if err != nil {
		return "", 0, err
	}
	if holder = string(entry.Value()); holder == n.address || n.isDead(holder) {
		holder = ""
	}
	return holder, entry.Revision(), nil
}

// Find returns the other server that has a key, if one does and is alive.
func (n *Node) Find(ctx context.Context, key string) (holder string, err error) {
	err = n.request(ctx, func(ctx context.Context) (err error) {
		holder, _, err = n.read(ctx, key)
		return err
	})
	return holder, err
}

// Release undoes one Claim.
func (n *Node) Release(key string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	c := n.keys[key]
	if c.users--; c.users == 0 {
		go n.erase(key, c)
	}
}

// erase may fail, and leave an entry that names this server. That does no harm: whoever wants the
// key is sent here, where it is claimed again.
func (n *Node) erase(key string, c *claim) {
	unused := func(forget bool) bool {
		n.mu.Lock()
		defer n.mu.Unlock()
		if forget && c.users == 0 && n.keys[key] == c {
			delete(n.keys, key)
		}
		return c.users == 0
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	if unused(false) && c.revision != 0 {
		_ = n.request(n.life, func(ctx context.Context) error {
			return n.bucket.Delete(ctx, entryName(key), jetstream.LastRevision(c.revision))
		})
		c.revision = 0
	}
	unused(true)
}

func (n *Node) renewClaims() {
	for {
		select {
		case <-time.After(keyLifetime / 4):
		case <-n.life.Done():
			return
		}
		n.mu.Lock()
		keys := slices.Collect(maps.Keys(n.keys))
		n.mu.Unlock()
		for _, key := range keys {
			if holder, err := n.Claim(n.life, key); holder == "" && err == nil {
				n.Release(key)
			}
		}
	}
}
