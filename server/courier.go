package server

import (
	"sync"
	"time"

	"github.com/retick/retick/internal/signal"
)

const (
	// maxHeldDatagrams is how many bytes of datagrams may wait for one client. More are lost.
	maxHeldDatagrams = 32 << 10

	// coalesceTime is how long a datagram waits for those of other senders, to share their packet.
	coalesceTime = time.Millisecond

	// soloAfter is how many datagrams in a row from one sender show that there are no others to wait for.
	soloAfter = 8
)

// A courier takes the datagrams that are relayed to a client. Sending them can block, so it has
// a goroutine, from the first on.
type courier struct {
	mu     sync.Mutex
	held   signal.Bundles
	wake   chan struct{}
	latest uint64 // the route of the latest datagram
	run    int    // how many in a row have come on it
}

func (c *client) carry(route uint64, datagram []byte) {
	o := &c.courier
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.held.Size()+len(datagram) > maxHeldDatagrams {
		c.meters.droppedDatagrams.Add(1)
		return
	}
	c.meters.relayedDatagrams.Add(1)
	c.meters.relayedBytes.Add(int64(len(datagram)))
	if o.run++; route != o.latest {
		o.latest, o.run = route, 0
	}
	if o.wake == nil {
		o.wake = make(chan struct{}, 1)
		go c.deliver(o.wake)
	}
	if o.held.Size() == 0 {
		o.wake <- struct{}{} // the last was taken before the bundles were
	}
	o.held.Add(0, signal.Address{Route: route}, datagram)
}

func (c *client) deliver(wake <-chan struct{}) {
	o := &c.courier
	var taken signal.Bundles
	for solo := false; ; {
		select {
		case <-wake:
		case <-c.ended:
			return
		}
		if !solo {
			time.Sleep(coalesceTime)
		}
		o.mu.Lock()
		o.held.Swap(&taken)
		solo = o.run >= soloAfter
		o.mu.Unlock()
		for record := range taken.Records() {
			_ = c.wire.WriteDatagram(record) // the reader finds out a wire that has failed
		}
	}
}
