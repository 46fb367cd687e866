package harness

import (
	"context"
	"fmt"
	"slices"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// maxListed is how many differences between two states a result lists.
const maxListed = 5

// A look says how closely a replay is followed.
type look struct {
	Budget int // for the trace; 0 for none
	// Stop ends the replay at frame At, with an account of that even if it matches.
	Stop bool
	At   int
}

// A stateDiff is how the states of one frame differ.
type stateDiff struct {
	Frame       int      `json:"frame"`
	Count       int      `json:"count"`
	Differences []string `json:"differences"` // the first few
}

func diffStates(frame int, a, b *snapshot.Image) *stateDiff {
	differences, err := snapshot.Diff(a, b)
	if err != nil {
		return nil
	}
	diff := &stateDiff{Frame: frame, Differences: []string{}}
	for d := range differences {
		if diff.Count++; diff.Count <= maxListed {
			diff.Differences = append(diff.Differences, d.String())
		}
	}
	return diff
}

func (d *stateDiff) lines() (text string) {
	for _, line := range d.Differences {
		text += "    " + line + "\n"
	}
	if more := d.Count - len(d.Differences); more > 0 {
		text += fmt.Sprintf("    and %d more\n", more)
	}
	return text
}

// evidence returns a report of the state last hashed: this run's account, and the log's.
func (w *watchedWorld) evidence(log *replay.Log, recorded uint64) *desync.Report {
	now, before := w.hashed[0], w.hashed[1]
	r := &desync.Report{Manifest: log.Manifest, BeforeFrame: now.frame}
	if before.slot != 0 && before.frame < now.frame {
		r.Before, r.BeforeFrame = w.Encode(before.slot), before.frame
	}
	logged := desync.Account{Name: "the log", Frame: now.frame, Hash: desync.Hash(recorded)}
	logged.State, _ = log.State(now.frame) // it has few
	own := desync.AccountOf("here", w.World, r.BeforeFrame, now.frame, now.slot)
	r.Accounts = []desync.Account{own, logged}
	return r
}

// diffAtNextKeyframe plays on from a state that differs to the next that the log stores,
// and compares those. It returns nil if there is none.
func diffAtNextKeyframe(log *replay.Log, world *sim.World, from int) *stateDiff {
	i := slices.IndexFunc(log.Keyframes, func(frame int) bool { return frame > from })
	if i < 0 || slices.ContainsFunc(log.Recoveries, func(frame int) bool { return from < frame && frame <= log.Keyframes[i] }) {
		return nil
	}
	var diff *stateDiff
	_ = catch(func() error { // the divergence is the failure, whatever comes of it
		for step, err := range log.Steps(from) {
			if err != nil {
				return err
			}
			if world.Advance(step.Seats); step.Frame+1 == log.Keyframes[i] {
				break
			}
		}
		played, err := liveImage(world)
		if err != nil {
			return err
		}
		stored, err := storedImage(log, log.Keyframes[i])
		if err == nil {
			diff = diffStates(log.Keyframes[i], played, stored)
		}
		return err
	})
	return diff
}

func liveImage(world *sim.World) (*snapshot.Image, error) {
	if err := world.Save(0); err != nil {
		return nil, err
	}
	return snapshot.Parse(world.Encode(0))
}

func storedImage(log *replay.Log, frame int) (*snapshot.Image, error) {
	state, err := log.State(frame)
	if err != nil {
		return nil, err
	}
	return snapshot.Parse(state)
}

// confront diagnoses a run that differs from a log against one that agrees with it. Each
// has a report in which its own account is the first. Without the second, the log's stands.
func confront(differing, agreeing *desync.Report, names [2]string, game *sim.Game) {
	logged := differing.Accounts[1]
	if agreeing != nil && agreeing.Accounts[0].Hash == logged.Hash && agreeing.Accounts[0].Frame == logged.Frame {
		logged = agreeing.Accounts[0]
		logged.Name = names[0]
	}
	differing.Accounts[0].Name = names[1]
	differing.Accounts, differing.Author = []desync.Account{logged, differing.Accounts[0]}, 1
	differing.Diagnose(game)
}

// evidenceFrom has a process of a program follow a log closely, and returns its report of
// where it stopped, or nil.
func evidenceFrom(ctx context.Context, p program, env []string, game string, source logSource, l look) *desync.Report {
	a, err := p.do(ctx, env, job{Game: game, Logs: []logSource{source}, Look: l})
	if err != nil {
		return nil
	}
	r, _ := desync.Parse(a.Verdicts[0].Evidence)
	return r
}
