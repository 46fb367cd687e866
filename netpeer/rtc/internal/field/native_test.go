//go:build !js

package field

import (
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer/rtc"
)

const loopback = "127.0.0.1"

// together runs subtests all at once. They mostly wait, and t.Parallel would run only
// one for each core.
func together(t *testing.T, tests map[string]func(*testing.T)) {
	var all sync.WaitGroup
	for name, test := range tests {
		all.Go(func() { t.Run(name, test) })
	}
	all.Wait()
}

func TestNativePeers(t *testing.T) {
	t.Parallel()
	together(t, map[string]func(*testing.T){
		"a datagram costs at most two packets":        testCost,
		"a dead path is replaced, twice":              testDeadPath,
		"the offerer alone hears nothing":             func(t *testing.T) { testOneWay(t, toNear) },
		"the answerer alone hears nothing":            func(t *testing.T) { testOneWay(t, toFar) },
		"signals are lost, late and repeated":         testBadSignalling,
		"a stranger's signals do no harm":             testStranger,
		"an outage without signalling ends by itself": testOutageAlone,
		"a quiet peer is left alone":                  testQuietPeer,
		"sessions agree, and resume after an outage":  testSessions,
	})
}

func plainProbe(t testing.TB, n *network) *probe {
	near, far := n.pipes()
	return nativeProbe(t, n, near, far)
}

func testCost(t *testing.T) {
	n := newNetwork(t, loopback, 10*time.Millisecond)
	p := plainProbe(t, n)
	assert.LessOrEqual(t, p.cost(n, 240), 2.0)
	p.hangUp()
}

func testDeadPath(t *testing.T) {
	n := newNetwork(t, loopback, 10*time.Millisecond)
	p := plainProbe(t, n)
	p.surviveBreak(n)
	p.surviveBreak(n)
	p.hangUp()
}

func testOneWay(t *testing.T, direction int) {
	n := newNetwork(t, loopback, 10*time.Millisecond)
	p := plainProbe(t, n)
	p.fresh()
	n.dead[direction].Store(n.ports.Load())
	p.send(100, 50_000)
	p.awaitEchoes()
	p.hangUp()
}

// isRestart tells the signals of a restart from those that open a link.
func isRestart(s rtc.Signal) bool {
	return !slices.Contains([]rtc.SignalKind{rtc.KindOffer, rtc.KindAnswer, rtc.KindCandidate}, s.Kind)
}

// alter passes the signals of restarts through f.
func (p *pipe) alter(f func(rtc.Signal) []rtc.Signal) {
	before := p.edit
	p.edit = func(s rtc.Signal) []rtc.Signal {
		if s = before(s)[0]; isRestart(s) {
			return f(s)
		}
		return []rtc.Signal{s}
	}
}

func testBadSignalling(t *testing.T) {
	n := newNetwork(t, loopback, 10*time.Millisecond)
	near, far := n.pipes()
	for _, p := range []*pipe{near, far} {
		// Each signal is lost the first time. After that it comes with all before it, backwards.
		var history []rtc.Signal
		p.alter(func(s rtc.Signal) []rtc.Signal {
			if !slices.Contains(history, s) {
				history = slices.Insert(history, 0, s)
				return nil
			}
			return history
		})
	}
	p := nativeProbe(t, n, near, far)
	p.surviveBreak(n)
	p.surviveBreak(n)
	p.hangUp()
}

func testStranger(t *testing.T) {
	n := newNetwork(t, loopback, 0)
	near, far := n.pipes()
	p := nativeProbe(t, n, near, far)

	// Were this offer taken, its high number would make every later one seem stale.
	stranger, overheard := newPipes()
	ctx, cancel := context.WithCancel(t.Context())
	stranger.edit = func(s rtc.Signal) []rtc.Signal {
		cancel()
		return []rtc.Signal{s}
	}
	_, err := rtc.Offer(ctx, n.config(), stranger)
	require.ErrorIs(t, err, context.Canceled)
	offer := (<-overheard.in).Text
	for _, kind := range []rtc.SignalKind{"offer/1000000", "offer", "answer/1", "candidate/1", "candidate/-1", "hello", ""} {
		for _, text := range []string{offer, "rubbish", ""} {
			near.out <- rtc.Signal{Kind: kind, Text: text}
			far.out <- rtc.Signal{Kind: kind, Text: text}
		}
	}
	p.surviveBreak(n)
	p.hangUp()
}

// A mortal is a signaller that fails for good when its context ends.
type mortal struct {
	rtc.Signaller
	life context.Context
}

func (m mortal) Send(ctx context.Context, s rtc.Signal) error {
	if m.life.Err() != nil {
		return io.ErrClosedPipe
	}
	return m.Signaller.Send(ctx, s)
}

func (m mortal) Receive(context.Context) (rtc.Signal, error) { return m.Signaller.Receive(m.life) }

// testOutageAlone also shows that a restart which comes to nothing leaves the path intact.
func testOutageAlone(t *testing.T) {
	n := newNetwork(t, loopback, 10*time.Millisecond)
	near, far := n.pipes()
	life, kill := context.WithCancel(t.Context())
	defer kill()
	p := nativeProbe(t, n, mortal{near, life}, mortal{far, life})
	kill()
	p.fresh()

	n.loss.Store(100)
	began := time.Now()
	p.send(100)
	p.run(2500 * time.Millisecond)
	ended := time.Now()
	n.loss.Store(0)
	p.fresh()
	p.awaitEchoes()
	p.hangUp()

	// The first second's may be resent, and a busy machine may be slow to send the last.
	for _, a := range p.arrivals {
		if a.made.After(began.Add(time.Second)) && a.made.Before(ended.Add(-500*time.Millisecond)) {
			require.Failf(t, "datagrams piled up", "one made %v before the outage's end came after it", ended.Sub(a.made))
		}
	}
}

// The far game never touches its link, as when it is loading.
func testQuietPeer(t *testing.T) {
	n := newNetwork(t, loopback, 0)
	near, far := n.pipes()
	var restarts atomic.Int32
	for _, p := range []*pipe{near, far} {
		p.alter(func(s rtc.Signal) []rtc.Signal {
			restarts.Add(1)
			return []rtc.Signal{s}
		})
	}
	link, _ := connect(t, n.config(), near, far)
	(&probe{t: t, link: link}).run(3 * time.Second)
	assert.Zero(t, restarts.Load())
}
