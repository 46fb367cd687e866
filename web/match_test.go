//go:build !js

package web_test

import (
	"fmt"
	"testing"

	windows "github.com/chromedp/cdproto/browser"
	lifecycle "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/internal/browser"
)

const frames = 600

// A player is a tab or a native peer.
type player interface{ result() result }

type kind bool

const (
	tab    kind = true
	native kind = false
)

// playOut seats bots in order, and has them agree. In each pair the lower seat offers.
func playOut(t *testing.T, r room, game string, kinds ...kind) {
	var players []player
	for seat, kind := range kinds {
		last := seat == len(kinds)-1
		if kind == native {
			p := r.peer(fmt.Sprintf("--bot --game %s --players %d --frames %d", game, len(kinds), frames))
			if players = append(players, p); !last {
				p.await(&p.stderr, fmt.Sprintf("has %d of", seat+1))
			}
			continue
		}
		p := r.tab(fmt.Sprintf("bot=1&game=%s&players=%d&frames=%d&rtt=60&loss=3", game, len(kinds), frames))
		if players = append(players, p); !last {
			p.awaitText("#detail", fmt.Sprint(seat+1, " of"))
		}
	}

	hash := players[0].result().Hash
	for seat, p := range players {
		got := p.result()
		assert.Positive(t, got.Rollbacks)
		assert.Equal(t, result{OK: true, Hash: hash, Seat: seat, Frame: frames, PlayersAtEnd: len(kinds), Rollbacks: got.Rollbacks}, got)
		if p, ok := p.(*page); ok {
			p.awaitText("#detail", fmt.Sprintf("%d players agree on %s after %d frames", len(kinds), hash, frames))
			log := p.save("match.leave().then(() => match.log())")
			assert.Equal(t, hash, r.retick.start(t, "replay", log).result().Results[0].Hash)
		}
	}
}

func aBrowserOffersToANativePeer(t *testing.T, r room) { playOut(t, r, "arena", tab, native) }
func aNativePeerOffersToABrowser(t *testing.T, r room) { playOut(t, r, "kickabout", native, tab) }
func twoBrowsersPlay(t *testing.T, r room)             { playOut(t, r, "arena", tab, tab) }

func twoBrowsersAndTwoNativePeersPlay(t *testing.T, r room) {
	playOut(t, r, "kickabout", tab, native, tab, native)
}

func firefoxOffers(t *testing.T, r room)  { playFirefox(t, r, 1) }
func firefoxAnswers(t *testing.T, r room) { playFirefox(t, r, 0) }

// playFirefox has a native peer in a seat. Nothing drives Firefox, so that peer is the judge.
func playFirefox(t *testing.T, r room, seat int) {
	if !*firefox {
		t.Skip("it runs with -firefox")
	}
	watcher := r.peer("--watch --game kickabout")
	var peer *process
	for i := range 2 {
		watcher.await(&watcher.stderr, fmt.Sprint("has ", i, " of"))
		if i == seat {
			peer = r.peer("--bot --game kickabout --frames 600")
		} else {
			browser.OpenFirefox(t, r.address("bot=1&game=kickabout&players=2&frames=600&rtt=60"))
		}
	}
	got := peer.result()
	t.Logf("%s after %d rollbacks", got.Hash, got.Rollbacks)
	assert.Positive(t, got.Rollbacks)
	assert.Equal(t, result{OK: true, Hash: got.Hash, Seat: seat, Frame: frames, PlayersAtEnd: 2, Rollbacks: got.Rollbacks}, got)
}

// duel starts an endless match of a tab, in seat 0, against a native peer.
func duel(r room, query, flags string) (*page, *process) {
	p := r.tab("players=2&" + query)
	p.awaitText("#detail", "1 of 2")
	peer := r.peer(flags)
	p.awaitPlay(2, 1)
	return p, peer
}

func aTabIsRelayedToANativePeer(t *testing.T, r room) {
	p, peer := duel(r, "bot=1&frames=300&via=websocket", "--bot")
	assert.Equal(t, "websocket", p.status().Seats[1].Via)
	got := peer.result()
	assert.Equal(t, result{OK: true, Hash: p.result().Hash, Seat: 1, Frame: 300, PlayersAtEnd: 2, Rollbacks: got.Rollbacks}, got)
}

func tabsChat(t *testing.T, r room) {
	const markup = `<img/src=x> wasd &lt;`
	ann := r.tab("players=2&name=Ann")
	ann.awaitText("#detail", "1 of 2")
	bob := r.tab("players=2&name=Bob")
	bob.awaitPlay(2, 1)
	ann.hold("Enter", "document.activeElement.id == 'remark'")
	ann.Do(chromedp.KeyEvent(markup + "\r"))
	for _, p := range []*page{ann, bob} {
		p.awaitText("#remarks", markup)
		assert.Equal(t, "Ann", p.text("#remarks b"))
		assert.Zero(t, p.number("document.querySelectorAll('img[src=x]').length"))
		assert.Empty(t, p.Problems())
	}
	assert.Contains(t, browser.Eval[string](ann.Tab, "(() => { try { match.say('x'.repeat(201)) } catch (e) { return e.message } })()"), "up to 200 characters")
}

func aHiddenTabKeepsUp(t *testing.T, r room) {
	p, peer := duel(r, "bot=1&frames=600&rtt=60", "--bot")
	window := call(p, windows.GetWindowForTarget, windows.GetWindowForTargetParams{}).WindowID
	call(p, windows.SetWindowBounds, windows.SetWindowBoundsParams{WindowID: window, Bounds: &windows.Bounds{WindowState: "minimized"}})
	p.await("document.hidden")
	p.run(`globalThis.wakings = 0;
		setInterval(() => wakings++, 16);
		requestAnimationFrame(function draw() { wakings++; requestAnimationFrame(draw) })`)
	hiddenAt := p.status().AgreedFrame

	got := peer.result()
	assert.Equal(t, result{OK: true, Hash: p.result().Hash, Seat: 1, Frame: frames, PlayersAtEnd: 2, Rollbacks: got.Rollbacks}, got)
	assert.Less(t, hiddenAt, frames/2)
	// So the page was throttled, and the match was not.
	assert.Less(t, p.number("wakings"), float64(frames-hiddenAt)/10)
}

func aReloadedTabGetsItsSeatBack(t *testing.T, r room) {
	p := r.tab("bot=1&players=3")
	p.awaitText("#detail", "1 of 3")
	peer := r.peer("--bot --players 3")
	p.awaitText("#detail", "2 of 3")
	r.peer("--bot --players 3")
	p.awaitPlay(3, 30)
	before := p.status()

	p.Do(chromedp.Reload())
	p.awaitPlay(3, 30)
	after := p.status()
	assert.Equal(t, before.Seats, after.Seats)
	assert.Equal(t, 0, after.Seat)
	assert.Greater(t, after.AgreedFrame, before.AgreedFrame)
	assert.Regexp(t, `(?s)seat 0 left.*seat 0 joined`, peer.stderr.String())
	assert.NotContains(t, peer.stderr.String(), "timed out")
	assert.Empty(t, p.Problems())
}

// A page may tick after it has been told that it is going, and may be brought back.
func aPageThatGoesAwayKeepsItsSeat(t *testing.T, r room) {
	p, peer := duel(r, "bot=1", "--bot")
	p.run("dispatchEvent(new Event('pagehide'))")
	peer.await(&peer.stderr, "seat 0 left")
	assert.Contains(t, r.peer("--bot").result().Error, "the room is full")
	p.run("dispatchEvent(new Event('pageshow'))")
	p.awaitPlay(2, 30)
	assert.Empty(t, p.Problems())
}

// As when a phone's screen is locked.
func aFrozenTabRejoins(t *testing.T, r room) {
	p, peer := duel(r, "bot=1", "--bot")
	call(p, lifecycle.SetWebLifecycleState, lifecycle.SetWebLifecycleStateParams{State: "frozen"})
	peer.await(&peer.stderr, "seat 0 left")
	call(p, lifecycle.SetWebLifecycleState, lifecycle.SetWebLifecycleStateParams{State: "active"})
	peer.await(&peer.stderr, "seat 0 joined")
	p.awaitPlay(2, 30)
	assert.Equal(t, 0, p.status().Seat)
}

// The two bots are no quorum, so the match is lost.
func twoTabsThatReloadTogetherMeetAgain(t *testing.T, r room) {
	host := r.tab("players=4&fill=1")
	host.awaitPlay(4, 1)
	guest := r.tab("players=4&fill=1")
	guest.awaitText("#company", "2 players · 2 bots")
	for _, p := range []*page{host, guest} {
		p.run("match.impair(2000, 1)") // so that neither votes the other out
	}
	for _, p := range []*page{host, guest} {
		p.Do(chromedp.Reload())
	}
	for _, p := range []*page{host, guest} {
		p.awaitPlay(4, 30)
		p.awaitText("#company", "2 players · 2 bots")
		assert.Empty(t, p.text("#notice"))
	}
}
