package picture

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// A subject is a body of one shape.
type subject struct {
	body  physics.Body
	shape physics.Shape
}

func pictureOf(t *testing.T, options Options, subjects ...subject) *Picture {
	rules := sim.NewRules("still", 1)
	sim.Input[struct{ Unused uint8 }](rules)
	space := physics.Declare(rules, physics.Options{})
	world, err := sim.NewWorld(&sim.Game{Rules: rules, Systems: []sim.System{space.Step}}, sim.Config{Players: 1})
	require.NoError(t, err)
	world.Run(func(f *sim.Frame) {
		for _, s := range subjects {
			physics.Must(space.Spawn(f, s.body, s.shape))
		}
	})
	world.Advance(world.Input().NewSeats(1))
	p, err := New(space, world, options)
	require.NoError(t, err)
	return p
}

// square shows 10 m by 10 m about the origin, at 10 pixels a metre.
var square = Options{Width: 100, Height: 100, View: fixed.BoxAround(fixed.Vec{}, fixed.V(5, 5))}

var origin fixed.Vec

func decoded(t *testing.T, p *Picture) image.Image {
	var file bytes.Buffer
	require.NoError(t, p.WritePNG(&file))
	img, err := png.Decode(&file)
	require.NoError(t, err)
	return img
}

func pixel(img image.Image, x, y int) color.NRGBA {
	return color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
}

type element struct {
	XMLName xml.Name
	Path    string `xml:"d,attr"`
}

// elements returns those of the SVG file, but for the background.
func elements(t *testing.T, p *Picture) []element {
	var file bytes.Buffer
	require.NoError(t, p.WriteSVG(&file))
	var svg struct {
		XMLName  xml.Name  `xml:"http://www.w3.org/2000/svg svg"`
		Elements []element `xml:",any"`
	}
	require.NoError(t, xml.Unmarshal(file.Bytes(), &svg))
	return svg.Elements[1:]
}

func TestAMarkCoversItsTrueArea(t *testing.T) {
	triangle := []point{{20.3, 70.6}, {60.3, 70.6}, {20.3, 40.6}}
	for area, m := range map[float64]mark{
		math.Pi * 30 * 30:            {points: []point{{50.2, 49.7}}, radius: 30},
		math.Pi*10*10 + 50*20:        {points: []point{{20, 30}, {60, 60}}, radius: 10},
		600:                          {points: triangle},
		600 + 120*12 + math.Pi*12*12: {points: triangle, radius: 12},
	} {
		m.fill = rgb(0xffffff)
		img, covered := (&Picture{100, 100, []mark{m}}).raster(), 0.0
		for i := 0; i < len(img.Pix); i += 4 {
			covered += float64(img.Pix[i]-background.R) / float64(255-background.R)
		}
		assert.InDelta(t, area, covered, 2)
	}
}

func TestUpIsUpAndASpokeShowsTheTurn(t *testing.T) {
	img := decoded(t, pictureOf(t, square, subject{physics.Dynamic(fixed.V(2, 2)).Turned(fixed.HalfPi()), physics.Circle(fixed.Int(2))}))
	assert.Equal(t, image.Rect(0, 0, 100, 100), img.Bounds())
	assert.Equal(t, background, pixel(img, 70, 70))
	assert.Equal(t, background, pixel(img, 30, 30))
	fill := pixel(img, 70, 40)
	assert.NotEqual(t, background, fill)
	assert.Equal(t, fill, pixel(img, 80, 30))
	assert.NotEqual(t, fill, pixel(img, 70, 20))
}

func TestARoundedPolygonIsAlikeEitherWayRoundAndInBothFormats(t *testing.T) {
	a, b, c := fixed.V(-2, -2), fixed.V(2, -2), fixed.V(-2, 1)
	for _, shape := range []physics.Shape{physics.Polygon(a, b, c), physics.Polygon(c, b, a)} {
		p := pictureOf(t, square, subject{physics.Static(origin), shape.Rounded(fixed.One())})
		assert.Equal(t, "M20.00 70.00A10.00 10.00 0 0 0 30.00 80.00L70.00 80.00A10.00 10.00 0 0 0 76.00 62.00L36.00 32.00A10.00 10.00 0 0 0 20.00 40.00Z", elements(t, p)[0].Path)
		img := decoded(t, p)
		assert.Equal(t, pixel(img, 40, 60), pixel(img, 25, 75))
		assert.NotEqual(t, background, pixel(img, 25, 75))
		assert.Equal(t, background, pixel(img, 21, 78), "the corner is cut")
	}
}

func TestEachKindOfShapeHasItsOwnColour(t *testing.T) {
	slab := physics.Box(fixed.Int(4), fixed.Int(4))
	sensor := slab
	sensor.Sensor = true
	colors := map[color.NRGBA]bool{background: true}
	for _, s := range []subject{{physics.Static(origin), slab}, {physics.Kinematic(origin), slab}, {physics.Dynamic(origin), slab}, {physics.Static(origin), sensor}} {
		colors[pixel(decoded(t, pictureOf(t, square, s)), 50, 50)] = true
	}
	assert.Len(t, colors, 5)
}

func TestContactsAreMarkedIfAskedFor(t *testing.T) {
	disc, options := physics.Circle(fixed.One()), square
	for _, options.Contacts = range []bool{false, true} {
		p := pictureOf(t, options, subject{physics.Static(fixed.V(0, -1)), disc}, subject{physics.Dynamic(fixed.Vec{Y: fixed.Must("0.99")}), disc})
		assert.Equal(t, options.Contacts, p.marks[len(p.marks)-1].fill == contactColor)
	}
}

func TestTheSizeFollowsTheScene(t *testing.T) {
	plank := subject{physics.Static(fixed.V(900_000, -900_000)), physics.Box(fixed.Int(100), fixed.Int(47))}
	for options, want := range map[Options][2]int{
		{}: {1024, 512}, {Width: 200}: {200, 100}, {Height: 200}: {400, 200}, {Width: 50, Height: 60}: {50, 60},
		{Height: MaxSide}: {MaxSide, MaxSide}, {View: fixed.Box{Max: fixed.V(1, 1_000_000)}}: {1, 1024},
	} {
		width, height := pictureOf(t, options, plank).Size()
		assert.Equal(t, want, [2]int{width, height}, options)
	}
	img := decoded(t, pictureOf(t, Options{Width: 106}, plank))
	assert.Equal(t, background, pixel(img, 0, 26))
	assert.NotEqual(t, background, pixel(img, 5, 26))
}

func TestAnEmptyWorldIsBlank(t *testing.T) {
	p := pictureOf(t, Options{Width: 20})
	assert.Empty(t, elements(t, p))
	assert.Equal(t, background, pixel(decoded(t, p), 10, 10))
}

func TestACloseViewOfAVastSceneIsSmall(t *testing.T) {
	closeUp := Options{Width: 200, View: fixed.BoxAround(origin, fixed.V(1, 1).DivInt(1000))}
	p := pictureOf(t, closeUp,
		subject{physics.Dynamic(fixed.V(physics.MaxPosition, physics.MaxPosition)), physics.Circle(fixed.One())},
		subject{physics.Static(fixed.V(0, -999)), physics.Circle(fixed.Int(999))},
		subject{physics.Static(origin), physics.Chain(fixed.V(-1000, 0), fixed.V(1000, 0))[0]},
	)
	assert.InDelta(t, 2+200/hatchSpacing, len(elements(t, p)), 2)
	img := decoded(t, p)
	assert.Equal(t, background, pixel(img, 100, 50))
	assert.NotEqual(t, background, pixel(img, 100, 150))
}

func TestRefusalsNameTheCause(t *testing.T) {
	for want, options := range map[string]Options{
		"4097 by 0 pixels": {Width: MaxSide + 1},
		"5 by -1 pixels":   {Width: 5, Height: -1},
		"to (1, 0)":        {View: fixed.Box{Max: fixed.V(1, 0)}},
		"from (1, 1)":      {View: fixed.Box{Min: fixed.V(1, 1)}},
	} {
		_, err := New(new(physics.Space), nil, options)
		require.ErrorContains(t, err, want)
	}
	_, err := New(nil, nil, Options{})
	require.ErrorContains(t, err, "no physics")

	closed, err := os.Create(filepath.Join(t.TempDir(), "closed"))
	require.NoError(t, err)
	require.NoError(t, closed.Close())
	require.Error(t, pictureOf(t, square).WriteSVG(closed))
	require.Error(t, pictureOf(t, square).WritePNG(closed))
}
