//go:build !js

package web_test

import (
	"context"
	"net/url"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/browser"
	"github.com/retick/retick/netpeer/lobby"
)

// refused checks that a page and a terminal both give a reason.
func refused(t *testing.T, p *page, peer *process, reason string) {
	t.Helper()
	p.awaitText("#headline", "Cannot join")
	assert.Regexp(t, "(?i)"+reason, p.text("#detail"))
	assert.Regexp(t, reason, peer.result().Error)
	<-peer.ended
	assert.Equal(t, 1, peer.ProcessState.ExitCode())
}

func aFullRoomOffersToWatch(t *testing.T, r room) {
	first, _ := r.peer("--bot"), r.peer("--bot")
	first.await(&first.stderr, "playing arena")
	p := r.tab("players=2")
	refused(t, p, r.peer("--bot"), "the room is full")

	p.click("#choices button")
	p.awaitPlay(2, 10)
	assert.Equal(t, -1, p.status().Seat)
}

func anotherVersionIsRefused(t *testing.T, r room) {
	ctx, leave := context.WithCancel(t.Context())
	waiting := make(chan struct{})
	var other sync.WaitGroup
	other.Go(func() {
		_, err := lobby.Join(ctx, lobby.Config{
			Server: r.server, Room: r.name, Game: "arena version 99", Players: 2, Waiting: func(lobby.Gathering) { close(waiting) },
		})
		assert.ErrorIs(t, err, context.Canceled)
	})
	defer other.Wait()
	defer leave()
	<-waiting
	refused(t, r.tab("players=2"), r.peer(""), `plays "arena version 99", not "arena version \d+"`)
}

func noServerIsNamed(t *testing.T, r room) {
	const closed = "127.0.0.1:1"
	_, r.server = export(t, r, "--server", closed)
	refused(t, r.tab(""), r.peer("--server "+closed), "cannot reach the server.*"+closed)
}

// The native peer will use only TURN, which is not there, and the server has no relay.
func noPathIsNamed(t *testing.T, r room) {
	_, folder := exportTo(t, r)
	r.server = r.retick.start(t, "serve", "--listen", "127.0.0.1:0", "--static", folder, "--no-udp", "--no-relay").result().Listen
	peer := r.peer("--via turn --turn turn:127.0.0.1:1 --turn-user ann --turn-password secret")
	refused(t, r.tab("players=2"), peer, "no path to the peer.*TURN")
}

func aLastPlayerIsToldOfTheSilence(t *testing.T, r room) {
	p, peer := duel(r, "", "")
	require.NoError(t, peer.Process.Kill())
	p.awaitText("#stall", "Waiting")
	p.awaitText("#headline", "on your own")
	p.click("#choices button")
	p.awaitPlay(1, 30)
	assert.Empty(t, p.text("#notice")+p.text("#stall"))
}

func aSpectatorWaitsForTheNextMatch(t *testing.T, r room) {
	peers := []*process{r.peer(""), r.peer("")}
	p := r.tab("watch=1&players=2")
	p.awaitPlay(2, 1)
	for _, peer := range peers {
		require.NoError(t, peer.Cancel())
	}
	p.awaitText("#detail", "0 of 2 are here")
	r.peer("")
	r.peer("")
	p.awaitPlay(2, 10)
}

func aBadAddressTakesNoSeat(t *testing.T, r room) {
	p := r.tab("rtt=fast")
	p.awaitText("#detail", "rtt=fast, which is not a whole number")
	assert.Equal(t, "Cannot start", p.text("#headline"))
	p.Do(chromedp.Navigate("http://" + r.server + "/?watch=1"))
	p.awaitText("#detail", "no room to watch")
}

func namesStayText(t *testing.T, r room) {
	const markup = `<img/src=x><b>'"&lt;`
	r.name = markup
	p, peer := duel(r, "name="+url.QueryEscape(markup), "--name "+markup)
	assert.Equal(t, markup, browser.Eval[string](p.Tab, "room.textContent"))
	assert.Equal(t, markup, p.status().Seats[0].Name)
	require.NoError(t, peer.Cancel())
	p.awaitText("#news", markup+" left")

	p.click("#invite")
	assert.Contains(t, browser.Eval[string](p.Tab, "document.getElementById('peer-line').value"), `--room '<img/src=x><b>'\''"&lt;'`)
	assert.Zero(t, p.number("document.querySelectorAll('b, img[src=x]').length"))

	p = r.tab("game=" + url.QueryEscape(markup))
	p.awaitText("#detail", "<img/src=x><b>")
	assert.Zero(t, p.number("document.querySelectorAll('b, img[src=x]').length"))
}
