//go:build !js

package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func aTabAndANativePeerJoinAHost(t *testing.T, r room) {
	p := r.tab("model=server&bot=1&game=kickabout&rtt=60&loss=3")
	p.awaitText("#headline", "Waiting for the host")
	host := r.retick.start(t, "host", "--server", r.server, "--room", r.name, "--game", "kickabout", "--players", "2")
	p.awaitPlay(1, 1)
	peer := r.peer("--model server --bot --game kickabout")
	p.awaitPlay(2, 120)
	p.await("match.status().corrections > 0 && corrections.checkVisibility()")

	require.NoError(t, host.Cancel())
	ended := host.result()
	for _, got := range []result{p.result(), peer.result()} {
		assert.Equal(t, result{OK: true, Hash: ended.Hash, Seat: got.Seat, Frame: ended.Frame, PlayersAtEnd: 2, Rollbacks: got.Rollbacks}, got)
	}
}

func theDemoSwitchesToAHostOfItsOwn(t *testing.T, r room) {
	p := r.tab("game=ambush&players=2")
	p.click("#models a:not([aria-current])")
	p.awaitText("#models [aria-current]", "server")
	p.awaitText("#company", "1 player · 3 bots")
	before := p.status()
	p.hold("ArrowRight", "Object.values(match.state().Scout).some(s => s.Seat == match.status().seat && s.Pos.X == 20)")

	p.Do(chromedp.Reload())
	p.awaitText("#company", "1 player · 3 bots")
	assert.Equal(t, before.Seat, p.status().Seat)
	assert.Greater(t, p.status().AgreedFrame, before.AgreedFrame)
	assert.Empty(t, p.Problems())
}
