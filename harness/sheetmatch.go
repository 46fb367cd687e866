package harness

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/sheet"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

// maxSheetLogBytes bounds the log of a sheet, which is held in memory.
const maxSheetLogBytes = 1 << 30

// logFromCSV returns the inputs of a CSV file as a log without hashes. It takes no step, so
// a game that fails on them has yet to do so.
func logFromCSV(ctx context.Context, games catalogue, path string) ([]byte, error) {
	match, err := openSheet(path, func(s *Scenario) (*sim.Game, error) { return games.find(s.Game) })
	if err != nil {
		return nil, err
	}
	if err := match.world.Save(0); err != nil {
		return nil, err
	}
	var log bytes.Buffer
	writer := replay.NewWriter(&log, match.world, replay.Options{Keyframes: replay.NoKeyframes})
	writer.Begin(0, match.world.Hash(0), 0)
	for _, seats := range match.steps {
		if writer.Record(seats, 0, -1); ctx.Err() != nil {
			return nil, errInterrupted
		}
		if log.Len() > maxSheetLogBytes {
			return nil, fmt.Errorf("%s: its log outgrows %d bytes", path, maxSheetLogBytes)
		}
	}
	err = writer.Close()
	return log.Bytes(), err
}

// A sheetMatch is the match that a CSV file describes, ready to be played once.
type sheetMatch struct {
	world      *sim.World
	steps      iter.Seq2[int, []input.Seat]
	frames     int
	unfinished bool
	warnings   []string

	played int
	hash   desync.Hash
}

// openSheet reads a CSV file. choose may change what it says of its match, and
// returns the game.
func openSheet(path string, choose func(*Scenario) (*sim.Game, error)) (*sheetMatch, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	match := new(sheetMatch)
	inputs, err := sheet.Read(file)
	if err == nil {
		err = catch(func() error { return match.prepare(inputs, choose) })
	} else if isLog(path) {
		err = errors.New("it is a log, not CSV")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return match, nil
}

func (m *sheetMatch) prepare(inputs *sheet.Sheet, choose func(*Scenario) (*sim.Game, error)) error {
	scenario := DefaultScenario()
	scenario.Game, scenario.Players, scenario.Frames = inputs.Game, inputs.Players, inputs.Frames
	if inputs.Seed != nil {
		scenario.Seed = *inputs.Seed
	}
	game, err := choose(&scenario)
	if err != nil {
		return err
	}
	if scenario.Frames < 0 {
		return errors.New("there are no rows below the header, and nothing says how many frames to play")
	}

	config := sim.Config{Players: cmp.Or(scenario.Players, playersNear(game, max(inputs.Seats, 2))), Seed: scenario.Seed}
	if config.Setup, err = inputs.Setup(game.DefaultSetup()); err != nil {
		return err
	}
	if _, err := scenario.worldConfig(game); err != nil { // it knows what to say of a bad --set
		return err
	}
	for _, a := range scenario.Setup {
		if err := config.Setup.Set(a.Path, a.Value); err != nil {
			return err
		}
	}
	if m.world, err = sim.NewWorld(game, config); err != nil {
		return err
	}
	manifest := m.world.Manifest()
	m.frames, m.unfinished = scenario.Frames, inputs.Unfinished
	if m.steps, err = inputs.Steps(manifest, m.frames); err != nil {
		if scenario.Game == "" {
			return fmt.Errorf("%w (no game is named, so it is %s)", err, game.Name())
		}
		return err
	}

	if inputs.Recoveries > 0 {
		m.warnings = append(m.warnings, "its log held recoveries from a desync, so these inputs may lead to other states")
	}
	for _, name := range inputs.OtherAssets(manifest.Assets) {
		m.warnings = append(m.warnings, fmt.Sprintf("its log had another asset %s, and the game's own is used", name))
	}
	return nil
}

// record plays the match, checks its invariants, and returns its log. If the rules
// end the match sooner, the later inputs do nothing, but are kept.
func (m *sheetMatch) record(ctx context.Context, options replay.Options, progress func(frame int)) ([]byte, error) {
	var log bytes.Buffer
	writer := replay.NewWriter(&log, m.world, options)
	err := catch(func() error {
		watched := watch(m.world)
		if err := cmp.Or(m.world.Save(0), watched.broken); err != nil {
			return err
		}
		m.hash = desync.Hash(m.world.Hash(0))
		writer.Begin(0, uint64(m.hash), 0)
		for frame, seats := range m.steps {
			if ctx.Err() != nil {
				return errInterrupted
			}
			watched.Advance(seats)
			if err := m.world.Save(0); err != nil {
				return err
			}
			m.played, m.hash = frame+1, desync.Hash(m.world.Hash(0))
			writer.Record(seats, uint64(m.hash), 0)
			if err := cmp.Or(watched.broken, writer.Err()); err != nil {
				return err
			}
			if log.Len() > maxSheetLogBytes {
				return fmt.Errorf("at frame %d the log outgrows %d bytes: ask for fewer frames or keyframes", frame, maxSheetLogBytes)
			}
			progress(m.played)
		}
		if !m.unfinished || m.world.Ended() {
			writer.Finish(m.world.Result())
		}
		return writer.Close()
	})
	if err != nil {
		return nil, err
	}
	return log.Bytes(), nil
}
