package harness

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
	"github.com/retick/retick/sim/physics/picture"
)

type drawReport struct {
	File   string `json:"file"`
	Game   string `json:"game"`
	Frame  int    `json:"frame"`
	Ended  bool   `json:"ended"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// A drawing is what the draw command was asked for.
type drawing struct {
	games   catalogue
	path    string
	frame   *int // or nil for the default
	options picture.Options
}

var pictureFormats = map[string]func(*picture.Picture, io.Writer) error{
	".png": (*picture.Picture).WritePNG,
	".svg": (*picture.Picture).WriteSVG,
}

var drawSettings = []setting[drawing]{
	{"frame", "N", "the frame to draw; by default 600, or a log's last", func(d *drawing, text string) error {
		d.frame = new(int)
		return whole(d.frame, text, 0, maxFrames)
	}},
	{"width", "PIXELS", "by default it follows from the view", func(d *drawing, text string) error {
		return whole(&d.options.Width, text, 1, picture.MaxSide)
	}},
	{"height", "PIXELS", "by default it follows from the view", func(d *drawing, text string) error {
		return whole(&d.options.Height, text, 1, picture.MaxSide)
	}},
	{"view", "BOX", "LEFT,BOTTOM,RIGHT,TOP in metres; by default the whole scene", func(d *drawing, text string) error {
		return corners(&d.options.View, text)
	}},
}

func corners(to *fixed.Box, text string) error {
	wanted := errors.New("LEFT,BOTTOM,RIGHT,TOP in metres, at least 1 mm each way, such as -20,0,20,30")
	sides, fields := []*fixed.Num{&to.Min.X, &to.Min.Y, &to.Max.X, &to.Max.Y}, strings.Split(text, ",")
	if len(fields) != len(sides) {
		return wanted
	}
	for i, side := range sides {
		if side.UnmarshalText([]byte(strings.TrimSpace(fields[i]))) != nil {
			return wanted
		}
	}
	if to.Min == to.Max || (picture.Options{View: *to}).Validate() != nil {
		return wanted
	}
	return nil
}

func drawCommand(games catalogue) *cobra.Command {
	physical := games[max(slices.IndexFunc(games, func(g *sim.Game) bool { return physics.Of(g) != nil }), 0):]
	cmd := &cobra.Command{
		Use:   "draw FILE",
		Short: "Write a frame of a game as a .png or .svg file",
		Long: `Write a frame of a game as a .png or .svg file.

A game with physics is drawn from its shapes. Any other is drawn by its look, as .svg only.
The match is played by bots, 2 by default, or comes from a log.`,
		Example: "  retick draw frame.png " + physical.sample(2) + " --frame 120\n  retick draw last.svg --log match.rtlog --view -20,0,20,30",
		Args:    cobra.ExactArgs(1),

		ValidArgsFunction: cli.Files(".png", ".svg"),
	}
	d := drawing{games: games}
	flags := addScenarioFlags(cmd, games, "game", "players", "seed")
	log := cmd.Flags().String("log", "", "draw the match that is recorded in `FILE`")
	cli.Complete(cmd, "log", cli.Files(replay.Extension))
	for _, key := range []string{"game", "players", "seed", "set"} {
		cmd.MarkFlagsMutuallyExclusive("log", key)
	}
	addFlags(cmd, drawSettings)
	cmd.Flags().BoolVar(&d.options.Contacts, "contacts", false, "mark where shapes touch")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		d.path = args[0]
		if err := cmp.Or(checkPicturePath(d.path, *log), applyFlags(cmd, drawSettings, &d)); err != nil {
			return err
		}
		var game *sim.Game
		var world *sim.World
		var err error
		if cmd.Flags().Changed("log") {
			game, world, err = d.seek(cmd.Context(), *log)
		} else {
			game, world, err = d.play(cmd, flags)
		}
		if errors.Is(err, errInterrupted) || errors.Is(err, replay.ErrDiverged) {
			fmt.Fprintln(cmd.ErrOrStderr(), "FAILED:", err)
			return exitStatus(exitFailed)
		} else if err != nil {
			return err
		}
		report, err := d.write(game, world)
		if err != nil {
			return err
		}
		return conclude(cmd, report, exitOK)
	}
	return cmd
}

func formatOf(path string) func(*picture.Picture, io.Writer) error {
	return pictureFormats[strings.ToLower(filepath.Ext(path))]
}

// checkPicturePath finds the mistakes that need not wait for a long match to be played.
func checkPicturePath(path, log string) error {
	if formatOf(path) == nil {
		return fmt.Errorf("%s must end in .png or .svg", path)
	}
	if sameFile(path, log) {
		return fmt.Errorf("the picture would overwrite the log %s: give it a file name of its own", log)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func (d *drawing) frameOr(usual int) int { return *cmp.Or(d.frame, &usual) }

func (d *drawing) checkDrawable(game *sim.Game) error {
	switch {
	case physics.Of(game) != nil:
		return nil
	case !screen.HasLook(game):
		return d.nothingToDraw(game)
	case !strings.EqualFold(filepath.Ext(d.path), ".svg"):
		return fmt.Errorf("%s is drawn by its look, which is written only as .svg", game.Name())
	case d.options.Contacts || d.options.View != (fixed.Box{}):
		return fmt.Errorf("%s is drawn by its look, and --view and --contacts are for physics", game.Name())
	}
	return nil
}

func (d *drawing) nothingToDraw(game *sim.Game) error {
	var others catalogue
	for _, other := range d.games {
		if physics.Of(other) != nil || screen.HasLook(other) {
			others = append(others, other)
		}
	}
	if len(others) == 0 {
		return fmt.Errorf("%s has no physics and no look to draw", game.Name())
	}
	return fmt.Errorf("%s has no physics and no look to draw; these games have: %s", game.Name(), others.names())
}

func (d *drawing) play(cmd *cobra.Command, flags *scenarioFlags) (*sim.Game, *sim.World, error) {
	scenario := DefaultScenario()
	game, err := flags.apply(&scenario)
	if err == nil {
		err = d.checkDrawable(game)
	}
	if err != nil {
		return nil, nil, err
	}
	scenario.Frames = d.frameOr(settledFrame)
	progress, erase := showProgress(cmd, "playing", max(scenario.Frames, 1))
	defer erase()
	world, err := playOffline(cmd.Context(), game, scenario, progress)
	return game, world, err
}

func (d *drawing) seek(ctx context.Context, path string) (game *sim.Game, world *sim.World, err error) {
	err = withFile(path, func(file *os.File, size int64) (err error) {
		// What is whole of a broken log can still be drawn.
		log, fault := replay.Open(interruptible{ctx, file}, size)
		if log == nil {
			return fault
		}
		if game, err = d.games.find(log.Manifest.Game); err != nil {
			return err
		}
		if err = d.checkDrawable(game); err != nil {
			return err
		}
		if world, err = worldFor(game, log); err != nil {
			return err
		}
		if fault != nil && (d.frame == nil || *d.frame > log.Last) {
			return fmt.Errorf("%w; give a --frame up to %d", fault, log.Last)
		}
		return log.Seek(world, d.frameOr(log.Last))
	})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return game, world, nil
}

func (d *drawing) write(game *sim.Game, world *sim.World) (*drawReport, error) {
	paint := d.paintPhysics
	if physics.Of(game) == nil {
		paint = d.paintLook
	}
	report := &drawReport{File: d.path, Game: game.Name(), Frame: world.Frame(), Ended: world.Ended()}
	data, err := paint(world, report)
	if err != nil {
		return nil, err
	}
	if err := writeWhole(d.path, data); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", d.path, err)
	}
	return report, nil
}

// paintPhysics returns the file's bytes, and notes its size in the report.
func (d *drawing) paintPhysics(world *sim.World, report *drawReport) ([]byte, error) {
	p, err := picture.New(physics.Of(world.Game()), world, d.options)
	if err != nil {
		return nil, err
	}
	report.Width, report.Height = p.Size()
	var data bytes.Buffer
	err = formatOf(d.path)(p, &data)
	return data.Bytes(), err
}

// paintLook does the same, in the proportions of a display unless it is given both sides.
func (d *drawing) paintLook(world *sim.World, report *drawReport) ([]byte, error) {
	report.Width = min(cmp.Or(d.options.Width, d.options.Height*16/9, 1024), picture.MaxSide)
	report.Height = cmp.Or(d.options.Height, report.Width*9/16, 1)
	return lookAsSVG(world, report.Width, report.Height), nil
}

func (r *drawReport) summarize(out io.Writer) {
	remark := ""
	if r.Ended {
		remark = ", where the match ended"
	}
	fmt.Fprintf(out, "wrote %s: %s at frame %d%s, %d by %d pixels\n", r.File, r.Game, r.Frame, remark, r.Width, r.Height)
}
