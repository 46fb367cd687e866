package inspect_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/browser"
	"github.com/retick/retick/internal/inspect"
)

func TestMain(m *testing.M) { browser.Main(m) }

// A view is a tab in which results are looked at.
type view struct {
	*browser.Tab
	t *testing.T
}

func look(t *testing.T, r result) view {
	v := view{browser.Open(t), t}
	v.Do(chromedp.EmulateViewport(1300, 800))
	v.load(r)
	return v
}

func (v view) load(r result) {
	page, err := r.Page()
	require.NoError(v.t, err)
	path := filepath.Join(v.t.TempDir(), "page.html")
	require.NoError(v.t, os.WriteFile(path, page, 0o600))
	v.Do(chromedp.Navigate("file://" + path))
}

// texts returns the text of each element that is selected and displayed.
func (v view) texts(selector string) []string {
	return browser.Eval[[]string](v.Tab, fmt.Sprintf(
		`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText.replace(/\s+/g, " ").trim())`, selector))
}

func (v view) is(expression string) bool { return browser.Eval[bool](v.Tab, expression) }

// shows reports whether an element is what is seen at its own middle.
func (v view) shows(selector string) bool {
	return v.is(fmt.Sprintf(`(e => { const r = e.getBoundingClientRect(), seen = document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2)
		return !e.hidden && e.parentNode.contains(seen) })(document.querySelector(%q))`, selector))
}

// inks returns the names of the colours that the first timeline is drawn with.
func (v view) inks() []string {
	return browser.Eval[[]string](v.Tab, `(c => {
		const copy = new OffscreenCanvas(c.width, c.height).getContext("2d") // to read the page's own would draw a warning
		copy.drawImage(c, 0, 0)
		const words = new Set(new Uint32Array(copy.getImageData(0, 0, c.width, c.height).data.buffer))
		return ["prediction", "rollback", "stall", "skip", "arrival", "input", "command", "keyframe", "away"].filter(name => {
			const hex = getComputedStyle(document.body).getPropertyValue("--" + name)
			return words.has(parseInt("ff" + hex.slice(5, 7) + hex.slice(3, 5) + hex.slice(1, 3), 16))
		}) })(document.querySelector("canvas"))`)
}

func TestTheMarksAreOnExactlyTheFieldsThatDiffer(t *testing.T) {
	v := look(t, inspected(t, encode(t, run{text: "hi"}.desynced(t)), usual))
	differing := []string{"≠ 1#2 Pos.Y 0 0 7", `≠ sign.Text "" "" "hi"`}
	assert.Equal(t, differing, v.texts("#states tr:has(mark)"))
	assert.Contains(t, v.texts("#states tbody tr"), "1#2 Pos.X 37 39 39")
	assert.Equal(t, []string{"≠ 1#2 Pos.Y unchanged 0 → 7", `≠ sign.Text unchanged "" → "hi"`}, v.texts("#writes tr:has(mark)"))
	assert.Equal(t, []string{"walk", "drift"}, v.texts("#writes summary b"))
	assert.Contains(t, v.texts("#inputs .marked")[0], `19 → 20 ▶ {X: 2} + chat {Text: "hi"}`)

	v.Do(chromedp.Focus(chromedp.CSS("#only")), chromedp.KeyEvent(" "))
	assert.Equal(t, differing, v.texts("#states tbody tr"))
	assert.Equal(t, []string{"drift"}, v.texts("#writes summary b"))

	v.load(diffed(t, run{}.play(t).log, run{slipAt: 12, bugAt: 14}.play(t).log, usual))
	assert.Equal(t, []string{"≠ 1#2 Pos.Y 0 0 49"}, v.texts("#states tr:has(mark)"))
	assert.Equal(t, []string{"≠ A {X: 0} ≠ B {X: -5}"}, v.texts("#inputs .marked .split"))
	v.Do(chromedp.Click(chromedp.CSS("#jump")))
	assert.Equal(t, "frame 12: ▶ first mismatch · seat 0 {X: 1} · seat 1 {X: -5}", v.texts(".details")[1])
	assert.Empty(t, v.Problems())
}

func TestTheJumpReachesTheFirstMismatchInTheTimelinesAndTheStatesByKeyboard(t *testing.T) {
	report := run{walkers: 600, bugAll: true}.desynced(t)
	report.Place.Entity = "500#501" // far past the rows that there is room for
	v := look(t, inspected(t, encode(t, report), usual))
	require.False(t, v.shows("#states .focus th"))
	require.NotContains(t, v.inks(), "rollback")

	v.Do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	assert.Equal(t, []string{"≠ 500#501 Pos.Y 0 0 7"}, v.texts(":focus"))
	assert.True(t, v.shows("#states .focus th"))
	assert.True(t, v.shows(".cursor"))
	assert.Equal(t, []string{"prediction", "rollback", "stall", "skip", "arrival"}, v.inks())
	details := v.texts(".details")
	assert.Equal(t, "tick 500: ▶ frame 20 confirmed · frame 24 · confirmed 20 · predicted 4 ahead · input from seats 0, 1", details[0])
	assert.Contains(t, details[1], "tick 501: ▶ frame 20 confirmed")

	v.Do(chromedp.Focus(chromedp.CSS("figure:first-child .plot")), chromedp.KeyEvent(kb.ArrowLeft))
	assert.Regexp(t, "^tick 499: .* rolled back 3", v.texts(".details")[0])
	v.Do(chromedp.KeyEvent(kb.Home))
	assert.Regexp(t, "^tick 100:", v.texts(".details")[0])
	assert.True(t, v.shows(".cursor"))
	assert.Empty(t, v.Problems())
}

func TestALogIsDrawnAndTellsOfWhatIsPointedAt(t *testing.T) {
	v := look(t, inspected(t, run{awayFrom: 5, awayTo: 15}.play(t).log, usual))
	assert.Equal(t, []string{"input", "command", "keyframe", "away"}, v.inks())
	middle := browser.Eval[[2]float64](v.Tab, `(r => [r.x + 0.55 * r.width, r.y + 20])(document.querySelector(".plot").getBoundingClientRect())`)
	v.Do(chromedp.MouseEvent(chromedp.MouseMoved, middle[0], middle[1]))
	assert.Equal(t, []string{"frame 10: keyframe · seat 0 {X: 2} · seat 1 absent"}, v.texts(".details"))
	assert.Empty(t, v.Problems())
}

func TestHostileNamesAndStringsStayText(t *testing.T) {
	in, err := inspect.Inspect(open(t, "file"+markup, encode(t, hostile(t))), usual)
	require.NoError(t, err)
	v := look(t, in)
	staysText := func(prefixes ...string) {
		t.Helper()
		text := browser.Eval[string](v.Tab, `document.querySelector("main").textContent`)
		for _, prefix := range prefixes {
			assert.Contains(t, text, prefix+"</script><img src=x onerror=")
		}
		assert.True(t, v.is(`document.images.length === 0 && document.scripts.length === 2 && document.title !== "run"`))
		assert.True(t, v.is(`performance.getEntriesByType("resource").length === 0`))
	}
	v.Do(chromedp.Click(chromedp.CSS("#jump")))
	staysText("file", "game", "column", "system", "seat 1", "platform", "go", `"text`)
	assert.Contains(t, v.texts(".details")[0], "tick 500", "the script ran to its end")

	v.load(diffed(t, withHostileField(t, run{}.play(t).state), withHostileField(t, run{bugAt: 3}.play(t).state), usual))
	staysText("Pos.field")
	assert.Empty(t, v.Problems())

	// Even markup that got through could do nothing.
	assert.True(t, v.is(`try { document.body.innerHTML = "<b>"; false } catch { true }`))
	assert.Equal(t, "img-src", browser.Eval[string](v.Tab, `new Promise(done => {
		document.addEventListener("securitypolicyviolation", e => e.effectiveDirective === "img-src" && done(e.effectiveDirective))
		Object.assign(new Image(), {onload: () => done("loaded")}).src = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>" })`))
}

func TestThePageFitsAPhoneAndFollowsItsDarkMode(t *testing.T) {
	v := look(t, inspected(t, encode(t, hostile(t)), usual))
	const isDark = `parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 50`
	require.False(t, v.is(isDark))
	v.Do(chromedp.EmulateViewport(360, 700))
	_, err := chromedp.Call(v.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}})
	require.NoError(t, err)
	assert.True(t, v.is(`new Promise(done => requestAnimationFrame(() => done(`+isDark+`)))`))
	// The page hears of the change some frames later.
	for began := time.Now(); !slices.Contains(v.inks(), "prediction"); time.Sleep(20 * time.Millisecond) {
		require.Less(t, time.Since(began), 20*time.Second, "it is not drawn again in the new colours")
	}
	assert.True(t, v.is(`document.documentElement.scrollWidth <= document.documentElement.clientWidth`))

	v.Do(chromedp.Click(chromedp.CSS("#jump")))
	assert.True(t, v.shows("#states .focus th"))
	assert.Empty(t, v.Problems())
}
