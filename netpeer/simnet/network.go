// Package simnet simulates a network from a seed: delay, jitter, loss, bursts of
// loss, duplicates, reordering and one-way cuts.
//
// It has no goroutines and no clock. The caller moves time with
// [Network.AdvanceTo], so the same seed and the same calls give the same run on
// every platform, as fast as the machine can go. A network and all its links
// belong to one goroutine at a time.
package simnet

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

// A Network holds the virtual clock that its links share.
type Network struct {
	now   time.Duration
	seeds rand.PCG
}

// New returns a network at time zero.
func New(seed uint64) *Network {
	n := new(Network)
	n.seeds.Seed(seed, ^seed)
	return n
}

// Pair returns the two ends of a new link, with c applied each way. Each
// direction draws from its own random stream, which depends only on the seed and
// on how many pairs were made before. Pair panics if c is not valid.
func (n *Network) Pair(c Conditions) (a, b *Link) {
	if err := c.Validate(); err != nil {
		panic(fmt.Sprintf("simnet: %v; check conditions with Validate before calling Pair", err))
	}
	there, back := n.newWire(c), n.newWire(c)
	return &Link{net: n, out: there, in: back}, &Link{net: n, out: back, in: there}
}

// AdvanceTo sets the clock. It panics if now is earlier than Now.
func (n *Network) AdvanceTo(now time.Duration) {
	if now < n.now {
		panic("simnet: time cannot run backwards; AdvanceTo takes the time since the start, not a step")
	}
	n.now = now
}

// Now returns the time since the network began.
func (n *Network) Now() time.Duration { return n.now }

func (n *Network) newWire(c Conditions) *wire {
	return &wire{datagramFates: newFates(c, &n.seeds), messageFates: newFates(c, &n.seeds)}
}

// later returns t+d without wrapping, so that the longest Duration means never.
func later(t, d time.Duration) time.Duration {
	return t + min(d, math.MaxInt64-t)
}
