//go:build !js

package field

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/rtc"
)

// A probe is the near end of a link whose far end runs echo.
type probe struct {
	t      testing.TB
	link   *rtc.Link
	hangUp func() // closes the link, and checks how the far end took it

	nextTick time.Time
	sent     int // datagrams
	arrivals []arrival
	awaited  [][]byte // messages that have yet to come back
}

// An arrival is of one of the far end's datagrams.
type arrival struct {
	made, came time.Time
	dropped    uint32 // by the far link, so far
}

// nativeProbe offers to a native peer.
func nativeProbe(t testing.TB, n *network, near, far rtc.Signaller) *probe {
	link, other := connect(t, n.config(), near, far)
	ended := make(chan error, 1)
	go func() { ended <- echo(other) }()
	return &probe{t: t, link: link, hangUp: func() {
		require.NoError(t, link.Close())
		require.ErrorIs(t, <-ended, netpeer.ErrClosed)
	}}
}

// send sends messages of these sizes, which must come back in order.
func (p *probe) send(sizes ...int) {
	for _, size := range sizes {
		message := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{byte(p.sent), byte(len(p.awaited))}).Read(message)
		require.NoError(p.t, p.link.SendMessage(message))
		p.awaited = append(p.awaited, message)
	}
}

// until sends a datagram each tick, and reads each millisecond.
func (p *probe) until(what string, done func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(time.Millisecond) {
		now := time.Now()
		require.True(p.t, now.Before(deadline), "waited too long for %s", what)
		for event, ok := p.link.Receive(); ok; event, ok = p.link.Receive() {
			p.note(event)
		}
		if now.After(p.nextTick) {
			if p.nextTick = p.nextTick.Add(tick); p.nextTick.Before(now) {
				p.nextTick = now.Add(tick)
			}
			if p.link.SendDatagram(stamp(0)) == nil {
				p.sent++
			}
			p.link.Flush()
		}
	}
}

func (p *probe) note(event netpeer.Event) {
	require.NoError(p.t, event.Err)
	if event.Kind == netpeer.Datagram {
		made := time.Unix(0, int64(binary.LittleEndian.Uint64(event.Data)))
		p.arrivals = append(p.arrivals, arrival{made, time.Now(), binary.LittleEndian.Uint32(event.Data[8:])})
		return
	}
	require.NotEmpty(p.t, p.awaited, "a message came twice")
	require.True(p.t, bytes.Equal(p.awaited[0], event.Data), "a message came back changed, or out of order")
	p.awaited = p.awaited[1:]
}

func (p *probe) run(d time.Duration) {
	end := time.Now().Add(d)
	p.until("time to pass", func() bool { return time.Now().After(end) })
}

// fresh waits for a datagram that is made from now on, and returns how long that took.
func (p *probe) fresh() time.Duration {
	p.t.Helper()
	began, seen := time.Now(), len(p.arrivals)
	p.until("a fresh datagram", func() bool {
		return slices.ContainsFunc(p.arrivals[seen:], func(a arrival) bool { return a.made.After(began) })
	})
	return time.Since(began)
}

func (p *probe) awaitEchoes() {
	p.t.Helper()
	p.until("messages to come back", func() bool { return len(p.awaited) == 0 && p.link.Backlog() == 0 })
}

// cost returns the UDP packets for each of the next so many datagrams, counting both ways.
func (p *probe) cost(n *network, count int) float64 {
	p.fresh()
	datagrams := func() int { return p.sent + len(p.arrivals) }
	packets, before := n.packets.Load(), datagrams()
	p.until("datagrams", func() bool { return datagrams()-before >= count })
	return float64(n.packets.Load()-packets) / float64(datagrams()-before)
}

// surviveBreak kills the path with messages on their way in both directions.
func (p *probe) surviveBreak(n *network) {
	p.t.Helper()
	p.send(10, 100_000, 20, 100_000, 100_000, 30)
	p.until("the first echo", func() bool { return len(p.awaited) < 6 })
	n.breakPaths()
	p.send(40, 50_000)
	p.fresh()
	p.send(50)
	p.awaitEchoes()
}
