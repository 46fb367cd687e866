package harness_test

import (
	"encoding/xml"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// drifting returns a game in which two discs drift at steady speeds, below a wall and a lift.
func drifting(extra func(*sim.Frame, *physics.Space)) []*sim.Game {
	rules := sim.NewRules("drift", 1)
	sim.Input[stick](rules)
	space := physics.Declare(rules, physics.Options{})
	start := func(f *sim.Frame) {
		rising, sliding, lift := physics.Dynamic(fixed.V(0, -30)), physics.Dynamic(fixed.V(9, -50)), physics.Kinematic(fixed.V(0, 9))
		rising.Velocity, sliding.Velocity, lift.Velocity = fixed.V(0, 2), fixed.V(3, -4), fixed.V(9, 0)
		for _, body := range []physics.Body{rising, sliding, lift, physics.Static(fixed.V(0, 20))} {
			physics.Must(space.Spawn(f, body, physics.Circle(fixed.One())))
		}
	}
	return []*sim.Game{{Rules: rules, Start: start, Systems: []sim.System{space.Step, func(f *sim.Frame) {
		if extra != nil {
			extra(f, space)
		}
	}}}}
}

func TestBenchGivesTheBodiesAtFrame600(t *testing.T) {
	report := runWith(t, drifting(nil), "bench", "--frames", "10", "--json").json(t)
	assert.InDelta(t, -50, report["mean_height"], 0.01)
	assert.InDelta(t, -10, report["top"], 0.01)
	assert.InDelta(t, 5, report["max_speed"], 0.01)
}

func TestDrawWritesEachFormat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "frame.PNG")
	report := runWith(t, drifting(nil), "draw", path, "--view", "-20,0,20,30", "--width", "80", "--json").json(t)
	assert.Equal(t, map[string]any{"file": path, "game": "drift", "frame": 600.0, "ended": false, "width": 80.0, "height": 60.0}, report)
	config, err := png.DecodeConfig(strings.NewReader(read(t, path)))
	require.NoError(t, err)
	assert.Equal(t, []int{80, 60}, []int{config.Width, config.Height})

	path = write(t, "frame.svg", "an older picture")
	runWith(t, drifting(nil), "draw", path, "--frame", "0").want(t, 0, "drift at frame 0,")
	assert.Equal(t, 4, strings.Count(read(t, path), "<circle"))
}

func TestDrawStopsWhereTheMatchEnds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "end.svg")
	run(t, "draw", path, "--game", "kickabout", "--set", "score_limit=1", "--frame", "100000").want(t, 0, "where the match ended")
}

func TestDrawShowsAFrameOfALog(t *testing.T) {
	dir := t.TempDir()
	log, path := filepath.Join(dir, "match.rtlog"), filepath.Join(dir, "frame.svg")
	runWith(t, drifting(nil), "check", "--frames", "200", "--keyframes", "50", "--record", log).want(t, 0, "agree")
	drawn := func(args ...string) string {
		runWith(t, drifting(nil), append([]string{"draw", path}, args...)...).want(t, 0, "wrote")
		return read(t, path)
	}
	assert.Equal(t, drawn("--frame", "130"), drawn("--frame", "130", "--log", log))
	assert.Equal(t, drawn("--frame", "200"), drawn("--log", log))
	assert.NotEqual(t, drawn("--frame", "130"), drawn("--log", log))

	whole := read(t, log)
	cut := write(t, "cut.rtlog", whole[:len(whole)*3/4])
	assert.Equal(t, drawn("--frame", "0"), drawn("--frame", "0", "--log", cut))
	runWith(t, drifting(nil), "draw", path, "--log", cut).want(t, 2, "give a --frame up to")
	runWith(t, drifting(nil), "draw", path, "--log", log, "--frame", "201").want(t, 2, "frames 0 to 200, not 201")

	changed := drifting(func(f *sim.Frame, space *physics.Space) { space.SetGravity(f, fixed.V(0, -1)) })
	runWith(t, changed, "draw", path, "--log", log, "--frame", "20").want(t, 1, "frame 20")
}

func TestDrawPaintsALookAndItsTextStaysText(t *testing.T) {
	const words = `<b a="1">&amp;`
	rules := sim.NewRules("sign", 1)
	sim.Input[struct{ Held bool }](rules)
	game := screen.Attach(&sim.Game{Rules: rules, Bot: func(*sim.Bot) {}}, func(world *sim.World) screen.Look {
		return screen.Look{Draw: func(c *screen.Canvas) {
			c.HUD.Disc(float64(world.Frame()), 20, 5, 0xff8800)
			c.HUD.Glow(50, 50, 9, screen.White)
			c.HUD.Text(50, 50, 10, screen.White, words)
		}}
	})
	path := filepath.Join(t.TempDir(), "sign.svg")
	runWith(t, []*sim.Game{game}, "draw", path, "--frame", "30", "--width", "160").want(t, 0, "160 by 90")

	var svg struct {
		Disc struct {
			X    float64 `xml:"cx,attr"`
			Fill string  `xml:"fill,attr"`
		} `xml:"circle"`
		Text string `xml:"text"`
	}
	require.NoError(t, xml.Unmarshal([]byte(read(t, path)), &svg))
	assert.Equal(t, words, svg.Text)
	assert.Equal(t, "#ff8800", svg.Disc.Fill)
	assert.InDelta(t, 30, svg.Disc.X, 0)
}

func TestDrawRefusesAndLeavesNothingBehind(t *testing.T) {
	dir := t.TempDir()
	path, folder, kept := filepath.Join(dir, "a.png"), filepath.Join(dir, "folder.png"), filepath.Join(dir, "kept.png")
	require.NoError(t, os.Mkdir(folder, 0o700))
	require.NoError(t, os.WriteFile(kept, []byte("kept"), 0o400))
	for want, args := range map[string][]string{
		"its look, which is written only as .svg":                           {path},
		"--view and --contacts are for physics":                             {filepath.Join(dir, "a.svg"), "--contacts"},
		"tally has no physics and no look to draw; these games have: arena": {path, "--log", "../testdata/logs/tally.rtlog"},
		"must end in .png or .svg":                                          {filepath.Join(dir, "a.jpg"), "--game", "mixed"},
		"cannot write " + filepath.Join(dir, "none"):                        {filepath.Join(dir, "none", "a.png"), "--game", "mixed"},
		"not a regular file":                                                {folder, "--game", "mixed", "--frame", "0", "--width", "9"},
		"read-only":                                                         {kept, "--game", "mixed", "--frame", "0", "--width", "9"},
		"would overwrite the log":                                           {kept, "--log", kept},
		"kept.png: ":                                                        {path, "--log", kept},
		"[log seed]":                                                        {path, "--log", kept, "--seed", "2"},
		"--frame wants a whole number from 0":                               {path, "--frame", "-1"},
		"--width wants a whole number from 1 to 4096":                       {path, "--width", "4097"},
		`such as -20,0,20,30, not "1,2,3"`:                                  {path, "--view", "1,2,3"},
		`not "0,0,0,0"`:                                                     {path, "--view", "0,0,0,0"},
		`not "5,0,1,9"`:                                                     {path, "--view", "5,0,1,9"},
		`not "0,0,1,x"`:                                                     {path, "--view", "0,0,1,x"},
	} {
		run(t, append([]string{"draw"}, args...)...).want(t, 2, want)
	}
	runWith(t, drifting(func(*sim.Frame, *physics.Space) { panic("oops") }), "draw", path).want(t, 1, "oops")

	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 2)
	assert.Equal(t, "kept", read(t, kept))
}
