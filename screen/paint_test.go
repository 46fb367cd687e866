package screen_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/browser"
	"github.com/retick/retick/screen"
)

func TestMain(m *testing.M) { browser.Main(m) }

// The bytes lie at an odd offset, and the display is twice as dense as the picture.
const painter = `(async () => {
	const { paint } = await import("data:text/javascript;base64,%s");
	const context = new OffscreenCanvas(400, 200).getContext("2d");
	context.scale(2, 2);
	paint(context, Uint8Array.from(" " + atob("%s"), (c) => c.charCodeAt(0)).subarray(1));
	const { data } = context.getImageData(0, 0, 400, 200);
	return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
})()`

func TestTheBrowserPaintsEachKindOfMarkWhereGoPutIt(t *testing.T) {
	const green, blue screen.Color = 0x00ff00, 0x0000ff
	r := showing(t, screen.Look{Draw: func(c *screen.Canvas) {
		c.HUD.TextIn(0, 90, 80, 20, screen.Right, red, "HH")
		c.HUD.TextIn(110, 190, 80, 20, screen.Left, green, "ÉHHHHHHHHHHHHHHHHHHHHH")
		c.HUD.Disc(15, 25, 10, red)
		c.HUD.Path(6, green, 35, 10, 35, 40, 50, 40)
		c.HUD.Polygon(blue.Alpha(0.5), 60, 10, 90, 10, 60, 40)
		c.HUD.Gradient(95, 0, 105, 50, red, blue)
		c.HUD.Gradient(110, 0, 120, 50, green, green.Alpha(0))
		c.HUD.Box(125, 10, 135, 40, 0, blue)
		c.HUD.Scaled(1, 0.5).Glow(170, 50, 24, red)
	}})
	source, err := os.ReadFile("../web/site/paint.js")
	require.NoError(t, err)
	tab, encode := browser.Open(t), base64.StdEncoding.EncodeToString
	pixels, err := base64.StdEncoding.DecodeString(browser.Eval[string](tab, fmt.Sprintf(painter, encode(source), encode(r.screen.Draw(r.shot).Bytes()))))
	require.NoError(t, err)
	assert.Empty(t, tab.Problems())
	pixel := func(x, y int) []byte { return pixels[4*(2*y*400+2*x):][:3] }

	night := screen.Night
	for at, want := range map[[2]int]screen.Color{
		{23, 25}: red, {23, 33}: night, {199, 99}: night,
		{37, 20}: green, {52, 40}: green, {43, 25}: night,
		{65, 15}: night.Mix(blue, 0.5), {85, 35}: night,
		{100, 10}: red.Mix(blue, 0.2), {115, 10}: green.Mix(night, 0.2), {130, 39}: blue, {130, 41}: night,
		{170, 25}: red, {182, 25}: night.Mix(red, 27.0/64), {170, 31}: night.Mix(red, 27.0/64), {170, 38}: night,
	} {
		// A gradient is painted in bands, and a glow from a coarse image.
		assert.InDeltaSlice(t, []byte{byte(want >> 16), byte(want >> 8), byte(want)}, pixel(at[0], at[1]), 10, "at %v", at)
	}

	// inked returns the first and last columns in which one channel is bright along the texts' line.
	inked := func(channel int) (first, last int) {
		first = 200
		for x := range 200 {
			if pixel(x, 80)[channel] > 100 {
				first, last = min(first, x), x
			}
		}
		return first, last
	}
	first, last := inked(0)
	assert.InDelta(t, 60, first, 8, "two capitals of 20 pixels")
	assert.InDelta(t, 87, last, 3)
	first, last = inked(1)
	assert.InDelta(t, 113, first, 3)
	assert.InDelta(t, 187, last, 3, "squeezed")
}
