package online_test

import (
	"context"
	"net"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/online"
	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/server"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

type window struct {
	move    int8
	paddles []pong.Paddle
	events  []session.EventKind
}

func (w *window) Pad() pong.Input          { return pong.Input{Move: w.move} }
func (w *window) Announce(e session.Event) { w.events = append(w.events, e.Kind) }

func (w *window) Draw(v sim.View) {
	w.paddles = nil
	for _, paddle := range pong.Paddles.All(v) {
		w.paddles = append(w.paddles, paddle)
	}
	time.Sleep(7 * time.Millisecond) // a display of 144 Hz
}

func TestTwoWindowsShowOneMatch(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	var serving, playing sync.WaitGroup
	serving.Go(func() { assert.NoError(t, server.New(server.Config{}).Serve(ctx, listener)) })

	where := lobby.Config{
		Server: listener.Addr().String(), Room: "table",
		RTC: rtc.Config{Bind: []netip.Addr{netip.MustParseAddr("127.0.0.1")}},
	}
	windows := []*window{{move: 1}, {move: -1}}
	for _, w := range windows {
		playing.Go(func() { assert.NoError(t, online.Play(ctx, where, 30, w)) })
	}
	playing.Wait()
	stop()
	serving.Wait()

	require.Equal(t, windows[0].paddles, windows[1].paddles)
	assert.InDelta(t, 3.5, windows[0].paddles[0].Y.Abs().Float64(), 1e-6, "half a second at 7 m/s")
	assert.Equal(t, windows[0].paddles[0].Y.Neg(), windows[0].paddles[1].Y)
	assert.Equal(t, []session.EventKind{session.MatchStarted, session.MatchFinished}, windows[0].events)
}
