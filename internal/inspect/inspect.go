package inspect

import (
	"cmp"
	"slices"

	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

// An Inspection is what one file holds.
type Inspection struct {
	// OK is false if a part of the file is cut off or damaged.
	OK bool `json:"ok"`
	summary
	Author string `json:"author,omitempty"`
	findings
	Step  *step      `json:"step,omitempty"` // that led to the desync
	Frame *frameView `json:"frame,omitempty"`
}

// A frameView is all that a file has of one frame.
type frameView struct {
	Frame    int          `json:"frame"`
	Hash     *desync.Hash `json:"hash"`
	Previous *step        `json:"previous_step"` // that led to it
	Step     *step        `json:"step"`          // that starts from it
	State    *listing     `json:"state"`
	Stored   []int        `json:"stored"` // the frames whose states the file has

	image *snapshot.Image
}

// Inspect describes a file. It is an error to ask for a frame that the file has nothing of.
func Inspect(f *File, options Options) (*Inspection, error) {
	in := &Inspection{summary: f.summary(options.Limit), findings: findings{options: options}}
	frame := options.Frame
	if f.lone() && frame == nil {
		frame = &f.stored()[0]
	}
	if frame != nil {
		if err := f.mustHold(*frame); err != nil {
			return nil, err
		}
		in.Frame = f.view(*frame, options.Limit)
	}
	if r := f.report; r != nil {
		in.Author = r.Accounts[r.Author].Name
		in.study(r)
		in.Differences = in.pair.differences(options.Limit)
		if r.Place != nil {
			in.Step = f.step(r.Place.Frame - 1)
		}
		in.advise(f)
	}
	in.OK = in.close()
	return in, nil
}

func (f *File) mustHold(frame int) error {
	switch stored := f.stored(); {
	case slices.Contains(stored, frame), f.hashes[frame] != 0, f.log != nil && f.log.First <= frame && frame <= f.log.Last:
		return nil
	case f.log != nil && f.fault != nil:
		return f.errorf("%v; give a --frame from %d to %d", f.fault, f.log.First, f.log.Last)
	case f.log != nil:
		return f.errorf("there is no frame %d: the log holds frames %d to %d", frame, f.log.First, f.log.Last)
	case f.lone() && stored[0] == noFrame:
		return f.errorf("the %s does not say what frame it is of: leave out --frame", f.kind)
	case f.lone():
		return f.errorf("there is no frame %d: the %s is of frame %d", frame, f.kind, stored[0])
	default:
		return f.errorf("there is no frame %d: the report has no log, and the frames that it stores are: %s", frame, listed(stored))
	}
}

func (f *File) view(frame, limit int) *frameView {
	v := &frameView{Frame: frame, Hash: known(f.hash(frame)), Previous: f.step(frame - 1), Step: f.step(frame), Stored: f.stored()}
	if s := f.state(frame); s != nil {
		v.State, v.image = s.list(limit), s.image
	}
	return v
}

// advise lists what to run next on a report.
func (in *Inspection) advise(f *File) {
	r, path := f.report, argument(f.path)
	if r.Place == nil {
		in.suggest("draws each peer's timeline", "inspect %s --html timelines.html", path)
		return
	}
	in.suggest("shows the timelines, the states and each system's writes", "inspect %s --html desync.html", path)
	if r.Before != nil {
		in.suggest("lists the last state on which all agree", "inspect %s --frame %d", path, r.BeforeFrame)
	}
	for _, a := range in.opponents {
		if a != nil && a.Name != in.Author && (a.State == nil || a.Steps.Len() == 0) {
			in.suggest("adds what the report of "+cmp.Or(a.Name, "that peer")+" holds", "diff %s THEIRS%s", path, desync.Extension)
			break
		}
	}
	if f.log != nil {
		in.suggest("shows whether this build agrees with "+in.Author, "replay %s", path)
	}
	if f.log != nil && slices.Contains(in.BuildsDiffer, platformTrait) {
		in.suggest("plays its log on other platforms", "cross %s", path)
	}
	in.suggest("looks for the cause on one machine", "synctest --game %s", quoted(r.Manifest.Game))
	in.Next = append(in.Next, suggestion{"retick vet ./...", "looks for the cause in the game's source"}) // a game's own command lacks vet
}
