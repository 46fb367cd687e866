package server

import (
	"sync"
	"time"

	"github.com/retick/retick/internal/signal"
)

const (
	// maxHeldDatagrams is how many bytes of datagrams may wait for one client. More are lost.
	maxHeldDatagrams = 32 << 10

	// coalesceTime is the longest that a datagram waits for another sender's, to share its packet.
	coalesceTime = 2 * time.Millisecond

	// timerSlack is how late a timer may fire.
	timerSlack = time.Millisecond
)

// A courier takes the datagrams that are relayed to a client. Sending them can block, so it has
// a goroutine, from the first on.
//
// Players send once a tick, so what happened on the last foretells the next. A datagram waits
// only if its sender's last was closely followed by another's. Most therefore do not wait at all.
type courier struct {
	mu     sync.Mutex
	held   signal.Bundles
	wake   chan struct{}
	timer  *time.Timer
	closed bool

	latest   uint64    // the bit of the latest datagram's route
	began    time.Time // when the first of its group came
	followed uint64    // a bit for each route, modulo 64
}

func (c *client) carry(route uint64, datagram []byte, now time.Time) {
	o := &c.courier
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed || o.held.Size()+len(datagram) > maxHeldDatagrams {
		c.meters.droppedDatagrams.Add(1)
		return
	}
	c.meters.relayedDatagrams.Add(1)
	c.meters.relayedBytes.Add(int64(len(datagram)))
	if o.wake == nil {
		o.wake = make(chan struct{}, 1)
		o.timer = time.AfterFunc(coalesceTime, o.release)
		go c.deliver()
	}
	first := o.held.Size() == 0
	o.held.Add(0, signal.Address{Route: route}, datagram)
	if !o.expectsAnother(route, now) {
		o.timer.Stop()
		o.ring()
	} else if first {
		o.timer.Reset(coalesceTime - timerSlack)
	}
}

func (o *courier) expectsAnother(route uint64, now time.Time) bool {
	bit := uint64(1) << (route % 64)
	if bit != o.latest && now.Sub(o.began) < coalesceTime-timerSlack {
		o.followed |= o.latest
	} else {
		o.followed, o.began = o.followed&^o.latest, now
	}
	o.latest = bit
	return o.followed&bit != 0
}

func (o *courier) release() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.closed {
		o.ring()
	}
}

func (o *courier) ring() {
	if len(o.wake) == 0 {
		o.wake <- struct{}{}
	}
}

// deliver cuts off a client that takes none. Nothing else would, if it talks and is sent no message.
func (c *client) deliver() {
	o := &c.courier
	stall := time.AfterFunc(c.timeout, func() {
		c.meters.stalled.Add(1)
		c.wire.Close()
	})
	stall.Stop()
	var taken signal.Bundles
	for range o.wake {
		o.mu.Lock()
		o.held.Swap(&taken)
		o.mu.Unlock()
		for record := range taken.Records() {
			stall.Reset(c.timeout)
			_ = c.wire.WriteDatagram(record) // the reader finds out a wire that has failed
			stall.Stop()
		}
	}
}

func (o *courier) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed = true; o.wake != nil {
		close(o.wake)
	}
}
