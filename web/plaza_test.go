//go:build !js

package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

func peopleMeetInThePlazaAndLeaveTheirCubes(t *testing.T, r room) {
	const markup, self = `<img/src=x>`, "plaza.things.find(t => t.prefab == 'self')"
	enter := func(name string) *page {
		p := r.tab("game=plaza&name=" + name)
		p.await("location.pathname == '/plaza/' && !document.getElementById('enter').disabled")
		p.click("#hat")
		p.click("#enter")
		return p
	}
	ann := enter("Ann")
	ann.awaitText("#company", "1 here · cubes: 3 · you are the authority")
	twin := enter("ann")
	twin.awaitText("#trouble", `another player has the name "ann"`)
	twin.run("nickname.value = 'Bob'")
	twin.click("#enter")
	bob := twin
	bob.await("plaza.things.some(t => t.prefab == 'walker' && t.name == 'Ann' && t.hat == 1)")
	ann.awaitText("#remarks", "Bob has come")

	ann.hold("KeyN", "plaza.made == 1")
	ann.hold("Space", "plaza.things.at(-1).atHand")
	ann.hold("ArrowRight", self+".x == 16")
	ann.run("globalThis.colour = plaza.things.at(-1).colour")
	ann.hold("KeyC", "plaza.things.at(-1).colour != globalThis.colour")
	colour := ann.number("plaza.things.at(-1).colour")
	ann.hold("Enter", "document.activeElement.id == 'remark'")
	ann.Do(chromedp.KeyEvent(markup + "\r"))
	bob.awaitText("#remarks", markup)
	assert.Zero(t, bob.number("document.querySelectorAll('img[src=x]').length"))
	assert.Empty(t, ann.Problems())

	ann.Do(chromedp.Navigate("about:blank"))
	bob.awaitText("#company", "1 here · cubes: 4 · you are the authority")
	bob.await("(cube => cube.x > 16 && cube.colour == %v)(plaza.things.at(-1))", colour)
	assert.True(t, r.peer("--game plaza --bot --frames 30").result().OK)
	bob.await("plaza.things.filter(t => t.prefab == 'cube').length > 4")
	assert.Empty(t, bob.Problems())
}
