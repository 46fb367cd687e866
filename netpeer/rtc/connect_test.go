//go:build !js

package rtc

import (
	"bytes"
	"context"
	"io"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// onlyCandidates passes descriptions, and the candidates that contain the text.
func onlyCandidates(text string) func(Signal) []Signal {
	return func(s Signal) []Signal {
		if s.Kind == KindCandidate && !strings.Contains(s.Text, text) {
			return nil
		}
		return []Signal{s}
	}
}

func TestByDefaultOnlyTheBoundAddressIsOffered(t *testing.T) {
	toB, toA := newPipes()
	var candidates []string
	toB.edit = func(s Signal) []Signal {
		if s.Kind == KindCandidate {
			candidates = append(candidates, s.Text)
		}
		return []Signal{s}
	}
	toA.edit = onlyCandidates("none")
	connectOver(t, loopback(), toB, toA)
	require.Len(t, candidates, 1)
	assert.Regexp(t, ` udp \d+ 127\.0\.0\.1 \d+ typ host`, candidates[0])
}

// A browser hides its address behind a name for mDNS, which a native peer does not look up.
func TestAPeerWithAHiddenAddressIsReached(t *testing.T) {
	for hider := range 2 {
		toB, toA := newPipes()
		[]*pipe{toB, toA}[hider].edit = func(s Signal) []Signal {
			if s.Kind == KindCandidate {
				s.Text = strings.Replace(s.Text, "127.0.0.1", "1f4712db-ea17-4bcf-a596-105139dfd8bf.local", 1)
			}
			return []Signal{s}
		}
		a, b := connectOver(t, loopback(), toB, toA)
		requireCarries(t, a, b)
	}
}

func TestACandidateMayOvertakeTheDescription(t *testing.T) {
	toB, toA := newPipes()
	var offer Signal
	toB.edit = func(s Signal) []Signal {
		if s.Kind == KindOffer {
			offer = s
			return nil
		}
		return []Signal{s, offer}
	}
	toA.edit = onlyCandidates("none") // so the early candidate is the only way
	a, b := connectOver(t, loopback(), toB, toA)
	requireCarries(t, a, b)
}

func TestSignallingMayEndOnceItHasDoneItsPart(t *testing.T) {
	toB, toA := newPipes()
	toB.edit = func(s Signal) []Signal {
		toB.out <- s
		if s.Kind == KindCandidate {
			close(toB.out)
		}
		return nil
	}
	a, b := connectOver(t, loopback(), toB, toA)
	requireCarries(t, a, b)
}

func TestSTUN(t *testing.T) {
	c := loopback()
	c.ICEServers = []ICEServer{{URL: "stun:" + startRelay(t).LocalAddr().String()}}
	toB, toA := newPipes()
	toB.edit, toA.edit = onlyCandidates("typ srflx"), onlyCandidates("typ srflx")
	a, b := connectOver(t, c, toB, toA)
	requireCarries(t, a, b)
}

func TestTURN(t *testing.T) {
	r := startRelay(t)
	a, b := connectPair(t, r.config())
	assert.Equal(t, 2, r.server.AllocationCount())

	before := r.bytesRead.Load()
	require.NoError(t, a.SendMessage(make([]byte, 50_000)))
	a.Flush()
	assert.Len(t, nextEvent(t, b).Data, 50_000)
	assert.Greater(t, r.bytesRead.Load()-before, int64(50_000))
}

func TestTURNOverTCP(t *testing.T) {
	r := startRelay(t)
	c := r.config()
	c.ICEServers[0].URL = "turn:" + r.tcp.Addr().String() + "?transport=tcp"
	a, b := connectPair(t, c)
	requireCarries(t, a, b)
	assert.Zero(t, r.bytesRead.Load())
}

// A lineWriter hands each write to the test, whichever goroutine makes it.
type lineWriter chan []byte

func (w lineWriter) Write(line []byte) (int, error) {
	w <- bytes.Clone(line)
	return len(line), nil
}

func TestAWrongTURNPasswordIsNamedAndLogged(t *testing.T) {
	c := startRelay(t).config()
	c.ICEServers[0].Password = "guess"
	lines := make(lineWriter, 100)
	c.Debug = func(line string) { _, _ = lines.Write([]byte(line)) }
	toB, _ := newPipes()
	_, err := Offer(t.Context(), c, toB)
	require.ErrorIs(t, err, ErrNoPath)
	require.ErrorContains(t, err, "check the URL, username and password")

	var log []byte
	for len(lines) > 0 {
		log = append(log, <-lines...)
	}
	assert.Contains(t, strings.ToLower(string(log)), "allocate")
}

func TestAPathThatCannotConnectTimesOut(t *testing.T) {
	t.Parallel()
	c := loopback()
	c.ConnectTimeout = 2 * time.Second
	toB, toA := newPipes()
	toB.edit, toA.edit = onlyCandidates("none"), onlyCandidates("none")
	answered := make(chan error)
	go func() {
		_, err := Answer(t.Context(), c, toA)
		answered <- err
	}()
	_, err := Offer(t.Context(), c, toB)
	require.ErrorIs(t, <-answered, ErrNoPath)
	require.EqualError(t, err, "no path to the peer after 2s: the peer offered no address")
}

func TestAPeerThatNeverSignalsTimesOut(t *testing.T) {
	c := loopback()
	c.ConnectTimeout = 50 * time.Millisecond
	toB, _ := newPipes()
	_, err := Offer(t.Context(), c, toB)
	require.EqualError(t, err, "no path to the peer after 50ms: the peer sent no answer")
}

func TestConnectingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	toB, _ := newPipes()
	toB.edit = func(Signal) []Signal {
		cancel()
		return nil
	}
	_, err := Offer(ctx, loopback(), toB)
	require.ErrorIs(t, err, context.Canceled)
	assert.NotErrorIs(t, err, ErrNoPath)
}

func TestBrokenSignallingIsReported(t *testing.T) {
	toB, toA := newPipes()
	close(toB.out)
	_, err := Answer(t.Context(), loopback(), toA)
	require.ErrorIs(t, err, io.ErrClosedPipe)
}

func TestBadSignalsAreNamed(t *testing.T) {
	a, _ := connectPair(t, loopback())
	offer, err := pionOf(a).peer.CreateOffer(nil)
	require.NoError(t, err)

	for want, signals := range map[string][]Signal{
		"the peer's offer is not usable":     {{KindOffer, "rubbish"}},
		"the peer's candidate is not usable": {{KindCandidate, "rubbish"}, {KindOffer, offer.SDP}},
		`unexpected "answer" signal`:         {{KindAnswer, offer.SDP}},
		`unexpected "offer" signal`:          {{KindOffer, offer.SDP}, {KindOffer, offer.SDP}},
		`unexpected "hello" signal`:          {{"hello", ""}},
	} {
		toB, toA := newPipes()
		for _, s := range signals {
			toB.out <- s
		}
		_, err := Answer(t.Context(), loopback(), toA)
		assert.ErrorContains(t, err, want)
	}
}

func TestValidate(t *testing.T) {
	require.NoError(t, Config{}.Validate())
	for want, c := range map[string]Config{
		"is negative":                     {ConnectTimeout: -1},
		"under a second":                  {SilenceTimeout: 5},
		"needs a TURN server":             {RelayOnly: true, ICEServers: []ICEServer{{URL: "stun:127.0.0.1:3478"}}},
		`"127.0.0.1:3478": want stun:`:    {ICEServers: []ICEServer{{URL: "127.0.0.1:3478"}}},
		`"stun:127.0.0.1:port": want`:     {ICEServers: []ICEServer{{URL: "stun:127.0.0.1:port"}}},
		"needs a username and a password": {ICEServers: []ICEServer{{URL: "turn:127.0.0.1:3478", Username: "player"}}},
		"cannot bind to 192.0.2.77":       {Bind: []netip.Addr{netip.MustParseAddr("192.0.2.77")}},
	} {
		assert.ErrorContains(t, c.Validate(), want)
	}
}
