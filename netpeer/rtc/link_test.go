//go:build !js

package rtc

import (
	"bytes"
	"testing"
	"time"

	"github.com/pion/webrtc/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/linktest"
)

func TestConformance(t *testing.T) {
	linktest.Run(t, func(t *testing.T) linktest.Pair {
		a, b := connectPair(t, loopback())
		return linktest.Pair{A: a, B: b, Break: func() { assert.NoError(t, pionOf(a).peer.SCTP().Stop()) }}
	})
}

func TestChannelSettings(t *testing.T) {
	a, _ := connectPair(t, loopback())
	assert.False(t, pionOf(a).datagrams.Ordered())
	assert.Equal(t, new(uint16(0)), pionOf(a).datagrams.MaxRetransmits())
	assert.False(t, pionOf(a).thrifty.Ordered())
	assert.Equal(t, new(uint16(1)), pionOf(a).thrifty.MaxRetransmits())
	assert.True(t, pionOf(a).frames.Ordered())
	assert.Nil(t, pionOf(a).frames.MaxRetransmits())
}

func TestNoFrameIsTooLargeForABrowser(t *testing.T) {
	a, b := connectPair(t, loopback())
	sizes := make(chan int, 1000)
	pionOf(b).frames.OnMessage(func(m webrtc.DataChannelMessage) { sizes <- len(m.Data) })
	require.NoError(t, a.SendMessage(make([]byte, netpeer.MaxMessage)))
	a.Flush()
	for carried := 0; carried < netpeer.MaxMessage; {
		size := <-sizes
		require.LessOrEqual(t, size, 16<<10)
		carried += size - 1
	}
}

func TestCloseDeliversAFullBacklogToAPeerThatIsNotReading(t *testing.T) {
	a, b := connectPair(t, loopback())
	message := func(n int) []byte { return bytes.Repeat([]byte{byte(n)}, netpeer.MaxMessage) }
	for n := range 4 {
		require.NoError(t, a.SendMessage(message(n)))
	}
	require.NoError(t, a.Close())
	for n := range 4 {
		require.True(t, bytes.Equal(message(n), nextEvent(t, b).Data))
	}
	assert.Equal(t, netpeer.ErrClosed, nextEvent(t, b).Err)
}

func TestBothEndsCloseAtOnce(t *testing.T) {
	a, b := connectPair(t, loopback())
	errs := make(chan error)
	for _, l := range []*Link{a, b} {
		require.NoError(t, l.SendMessage(make([]byte, 100_000)))
		go func() { errs <- l.Close() }()
	}
	require.NoError(t, <-errs)
	require.NoError(t, <-errs)
}

func TestCloseGivesUpOnAnUnreachablePeer(t *testing.T) {
	t.Parallel()
	r := startRelay(t)
	a, _ := connectPair(t, r.config())
	r.lossPercent.Store(100)
	require.NoError(t, a.SendMessage([]byte("lost")))
	err := a.Close()
	require.ErrorIs(t, err, netpeer.ErrLost)
	assert.ErrorContains(t, err, "the last 4 bytes")
}

func TestASilentPathFailsBothEnds(t *testing.T) {
	t.Parallel()
	r := startRelay(t)
	c := r.config()
	c.SilenceTimeout = 4 * time.Second
	a, b := connectPair(t, c)
	r.lossPercent.Store(100)
	for _, l := range []*Link{a, b} {
		event := nextEvent(t, l)
		assert.Equal(t, netpeer.Closed, event.Kind)
		assert.ErrorIs(t, event.Err, netpeer.ErrLost)
	}
}

func TestMessagesSurviveLossAndDatagramsAreNotResent(t *testing.T) {
	t.Parallel()
	r := startRelay(t)
	a, b := connectPair(t, r.config())
	r.lossPercent.Store(20)
	const count = 200
	for n := range count {
		require.NoError(t, a.SendDatagram([]byte{byte(n)}))
		require.NoError(t, a.SendMessage([]byte{byte(n)}))
		a.Flush()
		time.Sleep(2 * time.Millisecond)
	}
	r.lossPercent.Store(0)

	datagrams := 0
	for n := 0; n < count; {
		if event := nextEvent(t, b); event.Kind == netpeer.Datagram {
			datagrams++
		} else {
			require.Equal(t, []byte{byte(n)}, event.Data)
			n++
		}
	}
	assert.Greater(t, datagrams, count/4)
	assert.Less(t, datagrams, count)
}

func TestDatagramsAreDroppedDuringAnOutageAndResumeAfterIt(t *testing.T) {
	t.Parallel()
	r := startRelay(t)
	a, b := connectPair(t, r.config())
	r.lossPercent.Store(100)
	accepted := 0
	for range 500 {
		if a.SendDatagram(make([]byte, 1000)) == nil {
			accepted++
		}
		a.Flush()
		time.Sleep(time.Millisecond)
	}
	// What the pump holds at that instant is counted nowhere, so allow one batch more.
	assert.Less(t, accepted*1000, 2*datagramWindow)

	r.lossPercent.Store(0)
	require.Eventually(t, func() bool {
		_ = a.SendDatagram([]byte("back"))
		a.Flush()
		event, _ := b.Receive()
		return string(event.Data) == "back"
	}, patience, time.Millisecond)
}

func TestAPeerThatBreaksTheProtocolIsDropped(t *testing.T) {
	const framePart, frameLast, frameReceipt = 0x11, 0x12, 0x13
	piece := func(kind byte) []byte { return append([]byte{kind}, make([]byte, 32<<10)...) }
	for want, c := range map[string]struct {
		frame []byte
		times int
	}{
		"an empty frame":               {nil, 1},
		"an empty piece":               {[]byte{frameLast}, 1},
		"an unknown frame (type 0x21":  {[]byte{0x21, 0}, 1},
		"(type 0x13, 2 bytes)":         {[]byte{frameReceipt, 0}, 1},
		"a receipt for more":           {[]byte{frameReceipt, 1, 0, 0, 0}, 1},
		"a message above the size":     {piece(framePart), 33},
		"more messages than the backl": {piece(frameLast), 129},
	} {
		t.Run(want, func(t *testing.T) {
			a, b := connectPair(t, loopback())
			for range c.times {
				require.NoError(t, pionOf(a).frames.Send(c.frame))
			}
			select {
			case <-b.core.Life().Done():
			case <-time.After(patience):
				require.FailNow(t, "the link is still up")
			}
			event := nextEvent(t, b)
			for event.Kind == netpeer.Message {
				event = nextEvent(t, b)
			}
			require.ErrorIs(t, event.Err, netpeer.ErrLost)
			assert.ErrorContains(t, event.Err, want)
		})
	}
}

// BenchmarkRoundTrip times a datagram there and back, beside the bare channel.
func BenchmarkRoundTrip(b *testing.B) {
	data := make([]byte, 15)
	b.Run("link", func(b *testing.B) {
		x, y := connectPair(b, loopback())
		// Waking on arrival, as the bare channel does, keeps polling out of the figure.
		arrived := make(chan struct{}, 1)
		for _, l := range []*Link{x, y} {
			pionOf(l).thrifty.OnMessage(func(m webrtc.DataChannelMessage) {
				l.keeper.path.OnDatagram(m.Data)
				offer(arrived, struct{}{})
			})
		}
		hop := func(from, to *Link) {
			_ = from.SendDatagram(data)
			from.Flush()
			<-arrived
			to.Receive()
		}
		b.ReportAllocs()
		for b.Loop() {
			hop(x, y)
			hop(y, x)
		}
	})
	b.Run("pion", func(b *testing.B) {
		x, y := connectPair(b, loopback())
		arrived := make(chan struct{}, 1)
		for _, l := range []*Link{x, y} {
			pionOf(l).thrifty.OnMessage(func(webrtc.DataChannelMessage) { offer(arrived, struct{}{}) })
		}
		b.ReportAllocs()
		for b.Loop() {
			_ = pionOf(x).thrifty.Send(data)
			<-arrived
			_ = pionOf(y).thrifty.Send(data)
			<-arrived
		}
	})
}

func BenchmarkLargestMessage(b *testing.B) {
	x, y := connectPair(b, loopback())
	data := make([]byte, netpeer.MaxMessage)
	b.SetBytes(netpeer.MaxMessage)
	for b.Loop() {
		require.NoError(b, x.SendMessage(data))
		x.Flush()
		nextEvent(b, y)
	}
}
