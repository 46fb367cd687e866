package field

import (
	"context"
	"flag"
	"strings"
	"syscall/js"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/linktest"
	"github.com/retick/retick/netpeer/rtc"
)

func eval(code string) js.Value { return js.Global().Call("eval", code) }

// spy records what rtc does with the browser.
var spy = eval(`{
	const spy = {channels: [], sends: 0, listeners: 0};
	const watch = (type, method, note) => {
		const original = type.prototype[method];
		type.prototype[method] = function (...args) {
			const result = original.apply(this, args);
			note(result);
			return result;
		};
	};
	watch(RTCPeerConnection, "createDataChannel", channel => spy.channels.push(channel));
	watch(RTCDataChannel, "send", () => spy.sends++);
	for (const type of [RTCPeerConnection, RTCDataChannel]) {
		watch(type, "addEventListener", () => spy.listeners++);
		watch(type, "removeEventListener", () => spy.listeners--);
	}
	spy
}`)

func pair(t *testing.T) (a, b *rtc.Link) {
	toB, toA := newPipes()
	return connect(t, rtc.Config{}, toB, toA)
}

// channelsFromNow returns a function that calls f on each channel made between
// this call and the next.
func channelsFromNow() func(f func(js.Value)) {
	channels := eval("[]")
	spy.Set("channels", channels)
	return func(f func(js.Value)) {
		for i := range channels.Length() {
			f(channels.Index(i))
		}
	}
}

func TestInTabConformance(t *testing.T) {
	linktest.Run(t, func(t *testing.T) linktest.Pair {
		each := channelsFromNow()
		a, b := pair(t)
		channelsFromNow()
		t.Parallel()
		return linktest.Pair{A: a, B: b, Break: func() { each(func(c js.Value) { c.Call("close") }) }}
	})
}

func TestInTabFlushHasSentWhenItReturns(t *testing.T) {
	a, _ := pair(t)
	before := spy.Get("sends").Int()
	require.NoError(t, a.SendDatagram([]byte{1}))
	require.NoError(t, a.SendMessage([]byte{2}))
	a.Flush()
	assert.Equal(t, before+2, spy.Get("sends").Int())
}

func TestInTabDatagramsAreDroppedWhileTheBrowserSitsOnThem(t *testing.T) {
	a, _ := pair(t)
	// A browser reports its sends in a later task, so until this one ends it seems stuck.
	require.NoError(t, a.SendDatagram([]byte{1}))
	a.Flush()
	for began := time.Now(); time.Since(began) < 110*time.Millisecond; {
		continue
	}
	require.ErrorIs(t, a.SendDatagram([]byte{2}), netpeer.ErrBacklog)
	require.Eventually(t, func() bool { return a.SendDatagram([]byte{3}) == nil }, patience, tick)
}

func TestInTabAClosedLinkLeavesNoListener(t *testing.T) {
	before := spy.Get("listeners").Int()
	a, b := pair(t)
	require.Greater(t, spy.Get("listeners").Int(), before)
	require.NoError(t, a.Close())
	require.NoError(t, b.Close())
	assert.Equal(t, before, spy.Get("listeners").Int())
}

func TestInTabErrorsNameTheirCause(t *testing.T) {
	require.ErrorContains(t, rtc.Config{ICEServers: []rtc.ICEServer{{URL: "127.0.0.1:3478"}}}.Validate(), "want stun:")

	toB, toA := newPipes()
	toB.out <- rtc.Signal{Kind: rtc.KindOffer, Text: "rubbish"}
	_, err := rtc.Answer(t.Context(), rtc.Config{}, toA)
	require.ErrorContains(t, err, "the peer's offer is not usable: ")

	_, err = rtc.Offer(t.Context(), rtc.Config{ConnectTimeout: 500 * time.Millisecond}, toB)
	require.ErrorIs(t, err, rtc.ErrNoPath)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = rtc.Offer(ctx, rtc.Config{}, toB)
	require.ErrorIs(t, err, context.Canceled)

	defer js.Global().Set("RTCPeerConnection", js.Global().Get("RTCPeerConnection"))
	js.Global().Set("RTCPeerConnection", js.Undefined())
	_, err = rtc.Offer(t.Context(), rtc.Config{}, toB)
	require.EqualError(t, err, "this browser has no WebRTC, or has it turned off")
}

var (
	signalURL = flag.String("signal", "", "the WebSocket of the test that TestEcho serves")
	offers    = flag.Bool("offer", false, "whether TestEcho offers")
)

// TestEcho is the far end of a test outside the browser.
func TestEcho(t *testing.T) {
	if *signalURL == "" {
		t.Skip("no test is waiting")
	}
	socket, opened := js.Global().Get("WebSocket").New(*signalURL), make(chan bool)
	near, far := newPipes()
	socket.Set("onopen", js.FuncOf(func(js.Value, []js.Value) any {
		close(opened)
		return nil
	}))
	socket.Set("onmessage", js.FuncOf(func(_ js.Value, args []js.Value) any {
		kind, text, _ := strings.Cut(args[0].Get("data").String(), " ")
		near.out <- rtc.Signal{Kind: rtc.SignalKind(kind), Text: text}
		return nil
	}))
	far.edit = func(s rtc.Signal) []rtc.Signal {
		socket.Call("send", string(s.Kind)+" "+s.Text)
		return nil
	}
	<-opened
	link, err := open(t, *offers, rtc.Config{}, far)
	require.NoError(t, err)
	require.ErrorIs(t, echo(link), netpeer.ErrClosed)
	require.NoError(t, link.Close())
	socket.Set("onmessage", js.Null())
}
