//go:build !js

package web_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/browser"
)

func (p *page) touch(points ...*input.TouchPoint) {
	kind := input.DispatchTouchEventType("touchStart")
	if len(points) == 0 {
		kind, points = "touchEnd", []*input.TouchPoint{}
	}
	call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
}

func keysAGamepadAndTouchesMoveThePlayer(t *testing.T, r room) {
	p, _ := duel(r, "game=pong", "--game pong")
	const height = "Object.values(match.state().Paddle).find(paddle => paddle.Seat == 0).Y"
	// Where the paddle is painted, from 0 at the top: the middle of what is in seat 0's colour.
	const painted = `(({width, height, data}) => {
		const rows = [];
		for (let i = 0; i < data.length; i += 4) if (data[i] == 0xff && data[i + 1] == 0x6b) rows.push(Math.floor(i / 4 / width));
		return rows.sort((a, b) => a - b)[rows.length >> 1] / height;
	})(` + pixels + `)`
	p.await("Math.abs(%s - 0.52) < 0.05", painted)

	p.hold("ArrowUp", height+" > 3.9")
	p.await(painted + " < 0.3")
	p.hold("KeyS", height+" < -3.9")
	p.await(painted + " > 0.75")

	// Two clicks between reads each keep their place.
	p.run("globalThis.unread = new (await import('./retick.js')).Controls(view)")
	p.Do(chromedp.MouseClickXY(200, 200))
	p.Do(chromedp.MouseClickXY(230, 200, chromedp.ButtonRight))
	assert.JSONEq(t, "[[4, 0], [-1, 0], [5, 30], [-1, 30]]", browser.Eval[string](p.Tab,
		"JSON.stringify(unread.read().earlier.map((pad, _, [first]) => [pad.buttons.indexOf(true), pad.pointer.x - first.pointer.x]))"))

	// Chromium has no way to plug one in.
	p.run("navigator.getGamepads = () => [null, {axes: [0.1, -1], buttons: []}]")
	p.await(height + " > 3.9")
	p.run("navigator.getGamepads = () => [{axes: [0, 0], buttons: {13: {pressed: true}}}]")
	p.await(height + " < -3.9")
	p.run("delete navigator.getGamepads")

	p.Do(chromedp.EmulateViewport(640, 480, chromedp.EmulateTouch))
	p.touch(p.middle("#view"))
	p.touch()
	p.await("stick.checkVisibility()")
	stick := p.middle("#stick")
	stick.Y -= 50
	p.touch(stick)
	p.await(height + " > 3.9")
	p.touch()
	assert.Empty(t, p.Problems())
}

func guestsReplaceBotsAndWatch(t *testing.T, r room) {
	host := visit(t, "http://"+r.server+"/")
	host.awaitText("#company", "1 player · 3 bots")
	assert.Regexp(t, `(?s)move.*Space.*Jump`, browser.Eval[string](host.Tab, "help.textContent"))
	const jumping = "Object.values(match.state().Fighter).find(fighter => fighter.Seat == 0).Held != 0"
	host.hold("Space", jumping)
	host.await("!(" + jumping + ")")

	host.click("#invite")
	link := func(id string) string {
		return browser.Eval[string](host.Tab, "document.getElementById('"+id+"').value")
	}
	guest := visit(t, link("play-link"))
	guest.awaitText("#company", "2 players · 2 bots")
	guest.run("await match.leave()")
	guest.Do(chromedp.Navigate(link("watch-link")))
	guest.awaitPlay(4, 10)
	assert.Equal(t, -1, guest.status().Seat)
	host.awaitText("#company", "1 player · 3 bots · 1 spectator")
	assert.Empty(t, append(host.Problems(), guest.Problems()...))
}

func theSlidersWorsenTheLink(t *testing.T, r room) {
	p, _ := duel(r, "bot=1", "--bot")
	slide := func(id string, value int) {
		p.run(fmt.Sprintf("%s.value = %d; %[1]s.dispatchEvent(new Event('input'))", id, value))
	}
	slide("latency", 300)
	p.await("parseInt(ping.innerText) >= 280 && rollback.innerText >= 6 && /^[0-9a-f]{16}$/.test(hash.innerText)")
	slide("latency", 0)
	slide("loss", 40)
	p.await("parseInt(ping.innerText) < 150")
	assert.Equal(t, "40%", p.text("#loss-value"))
	p.awaitPlay(2, 30)
}

func aPlantedDesyncIsDiagnosed(t *testing.T, r room) {
	p, peer := duel(r, "bot=1&recover=1", "--bot")
	p.click("#plant")
	p.awaitText("#diagnosis", "Desync at frame")
	assert.Regexp(t, `(?s)component\s+\w+.*seat 0.*seat 1`, p.text("#place"))
	peer.await(&peer.stderr, "recovered")
	p.awaitPlay(2, 30)

	inspection := r.retick.start(t, "inspect", p.save("match.report()"))
	<-inspection.ended
	assert.Contains(t, inspection.stdout.String(), browser.Eval[string](p.Tab, "match.diagnosis().component"))
}

func aReplaySeeks(t *testing.T, r room) {
	p := r.tab("players=2")
	p.awaitText("#detail", "1 of 2")
	open := func(file string) {
		path, err := filepath.Abs(file)
		require.NoError(t, err)
		p.Do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
	}
	open("doc.go")
	p.awaitText("#news", "not a retick log")

	open("../testdata/logs/arena-four.rtlog")
	p.await("deck.checkVisibility() && seek.valueAsNumber > 10")
	p.click("#pause")
	last := p.number("+seek.max")
	p.click("#seek")
	p.await("Math.abs(parseInt(clock.innerText.split('frame')[1]) / %v - 0.5) < 0.02", last)
	p.run("seek.value = 5; seek.dispatchEvent(new Event('input'))")
	p.await("clock.innerText.endsWith('frame 5')")
	p.click("#pause")
	p.await("seek.valueAsNumber > 20")
	p.click("#eject")
	p.awaitText("#detail", "1 of 2")
	assert.Empty(t, p.Problems())
}
