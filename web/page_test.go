//go:build !js

package web_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/browser"
)

// A page is a tab on a site. An error in its console fails the test.
type page struct {
	*browser.Tab
	t *testing.T
}

func visit(t *testing.T, address string) *page {
	p := &page{browser.Open(t), t}
	p.Do(chromedp.EmulateViewport(640, 480)) // it is painted without a graphics card
	p.Do(chromedp.Navigate(address))
	return p
}

func (p *page) run(script string) {
	p.t.Helper()
	browser.Eval[bool](p.Tab, "(async () => {"+script+"; return true})()")
}

func (p *page) number(expression string) float64 {
	p.t.Helper()
	return browser.Eval[float64](p.Tab, expression)
}

// text is that of an element which a player can see, or else empty.
func (p *page) text(selector string) string {
	p.t.Helper()
	return browser.Eval[string](p.Tab, fmt.Sprintf("(e => e?.checkVisibility() ? e.innerText : '')(document.querySelector(%q))", selector))
}

// middle returns that of an element.
func (p *page) middle(selector string) *input.TouchPoint {
	return browser.Eval[*input.TouchPoint](p.Tab, fmt.Sprintf(
		"(b => ({x: b.x + b.width / 2, y: b.y + b.height / 2}))(document.querySelector(%q).getBoundingClientRect())", selector))
}

func (p *page) click(selector string) {
	p.t.Helper()
	p.await("(e => e.checkVisibility() && !e.disabled)(document.querySelector(%q))", selector)
	at := p.middle(selector)
	p.Do(chromedp.MouseClickXY(at.X, at.Y))
}

// await polls from outside, since a hidden page's timers are slow.
func (p *page) await(condition string, args ...any) {
	p.t.Helper()
	condition = fmt.Sprintf(condition, args...)
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		// It cannot be evaluated while the page is loading.
		if holds, _ := chromedp.Run(p.Context, chromedp.Evaluate[bool]("Boolean("+condition+")")); holds {
			return
		}
		if time.Since(began) > patience/3 {
			status := browser.Eval[string](p.Tab, "JSON.stringify(globalThis.match?.status() ?? null)")
			require.Failf(p.t, "it never held", "%s\n%s\n%s\n%s", condition, p.text("body"), status, p.Problems())
		}
	}
}

func (p *page) awaitText(selector, words string) {
	p.t.Helper()
	p.await("(e => e.checkVisibility() && e.innerText.includes(%q))(document.querySelector(%q))", words, selector)
}

// awaitPlay waits until some more frames have been agreed, with this many in the match.
func (p *page) awaitPlay(players, frames int) {
	p.t.Helper()
	const playing = "(s => s.phase == 'running' && s.seats.filter(seat => seat.playing).length == %d && s.agreedFrame >= %d)(match.status())"
	p.await(playing, players, 1)
	p.await(playing, players, p.status().AgreedFrame+frames)
}

type status struct {
	Phase, Error, Hash                 string
	Seat, AgreedFrame, Rollbacks, Ping int
	Seats                              []struct {
		Name, Via    string
		Bot, Playing bool
	}
}

func (p *page) status() status { return browser.Eval[status](p.Tab, "match.status()") }

// result waits for the end of the match, and words it as a native peer would.
func (p *page) result() result {
	p.t.Helper()
	p.await("!['connecting', 'running'].includes(match.status().phase) && match.ended")
	s := browser.Eval[status](p.Tab, "match.ended")
	r := result{OK: s.Phase == "finished", Hash: s.Hash, Error: s.Error, Seat: s.Seat, Frame: s.AgreedFrame, Rollbacks: s.Rollbacks}
	for _, seat := range s.Seats {
		if seat.Playing {
			r.PlayersAtEnd++
		}
	}
	assert.Empty(p.t, p.Problems())
	return r
}

// save writes the Uint8Array that an expression gives to a file, and returns its path.
func (p *page) save(expression string) string {
	p.t.Helper()
	file := filepath.Join(p.t.TempDir(), "saved")
	data := browser.Eval[[]int](p.Tab, "Promise.resolve("+expression+").then(Array.from)")
	content := make([]byte, len(data))
	for i, b := range data {
		content[i] = byte(b)
	}
	require.NoError(p.t, os.WriteFile(file, content, 0o600))
	return file
}

// pixels is an expression for the ImageData of the canvas. Reading that itself draws a warning.
const pixels = `(copy => (copy.drawImage(view, 0, 0), copy.getImageData(0, 0, view.width, view.height)))(
	new OffscreenCanvas(view.width, view.height).getContext('2d'))`

func call[P, R any](p *page, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	answer, err := chromedp.Call(p.Context, command, params)
	require.NoError(p.t, err)
	return answer
}

// hold keeps a key down until a condition holds.
func (p *page) hold(key, condition string) {
	p.t.Helper()
	call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Code: key, Key: key})
	p.await("%s", condition)
	call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyUp", Code: key, Key: key})
}

// A room is one test's, on the shared demo.
type room struct {
	t            *testing.T
	retick       program
	server, name string
}

// address gives the room's page a query.
func (r room) address(query string) string {
	return "http://" + r.server + "/?room=" + url.QueryEscape(r.name) + "&" + query
}

func (r room) tab(query string) *page { return visit(r.t, r.address(query)) }

func (r room) peer(flags string) *process {
	return r.retick.start(r.t, append([]string{"peer", "--server", r.server, "--room", r.name}, strings.Fields(flags)...)...)
}
