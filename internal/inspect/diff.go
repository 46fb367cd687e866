package inspect

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

var sideNames = []string{"A", "B"}

// A Comparison is how two files differ.
type Comparison struct {
	// OK is false if a part of either file is cut off or damaged.
	OK bool `json:"ok"`
	// Same says that they agree, and that neither log has more than the other.
	Same bool `json:"same"`
	// Agree says that they have something in common, and differ in none of it.
	Agree   bool       `json:"agree"`
	Verdict string     `json:"verdict"`
	Files   [2]summary `json:"files"`

	Manifest        []discrepancy `json:"manifest"`
	ManifestLeftOut int           `json:"manifest_left_out,omitempty"`

	Shared   *[2]int        `json:"shared"` // the first and the last frame that both logs hold
	Inputs   *inputMismatch `json:"inputs"`
	Hashes   *hashMismatch  `json:"hashes"`
	Combined bool           `json:"combined"` // they are reports of one desync
	findings

	files    [2]*File
	compared bool // some hash or state
	unequal  bool // states that have no hashes to show it
}

// Diff compares two files. It is an error to ask for a frame whose states cannot be compared.
func Diff(a, b *File, options Options) (*Comparison, error) {
	c := &Comparison{files: [2]*File{a, b}, findings: findings{options: options}}
	c.Files = [2]summary{a.summary(options.Limit), b.summary(options.Limit)}
	all := compareManifests(a, b)
	c.Manifest = all[:min(len(all), options.Limit)]
	c.ManifestLeftOut = len(all) - len(c.Manifest)

	c.compareLogs()
	for _, f := range c.files {
		for frame := range f.hashes { // the earliest mismatch wins, in any order
			c.compareHeld(frame)
		}
	}
	if r := combine(a.report, b.report); r != nil {
		c.Combined = true
		c.study(r)
	}
	if err := c.chooseStates(); err != nil {
		return nil, err
	}
	c.Differences = c.pair.differences(options.Limit)

	wholeA, wholeB := c.Files[0].close(), c.Files[1].close()
	c.OK = wholeA && wholeB
	c.judge()
	return c, nil
}

// compareHeld compares the hashes of a frame that one file holds outside a log.
func (c *Comparison) compareHeld(frame int) {
	hashes := c.hashesAt(frame)
	if hashes[0] == 0 || hashes[1] == 0 {
		return
	}
	if c.compared = true; hashes[0] != hashes[1] && (c.Hashes == nil || frame < c.Hashes.Frame) {
		c.Hashes = &hashMismatch{Frame: frame, Values: hashes}
	}
}

func (c *Comparison) hashesAt(frame int) [2]desync.Hash {
	return [2]desync.Hash{c.files[0].hash(frame), c.files[1].hash(frame)}
}

// bothStore returns the frames whose states both files have, in order.
func (c *Comparison) bothStore() []int {
	others := c.files[1].stored()
	return slices.DeleteFunc(c.files[0].stored(), func(frame int) bool {
		_, found := slices.BinarySearch(others, frame)
		return !found
	})
}

// chooseStates picks the states that say the most of the first mismatch.
func (c *Comparison) chooseStates() error {
	a, b := c.files[0], c.files[1]
	switch {
	case c.options.Frame != nil:
		frame := *c.options.Frame
		if c.pair, c.Notes = nil, nil; !c.tryFrame(frame) {
			return fmt.Errorf("the states of frame %d cannot be compared; the frames that both files store are: %s", frame, listed(c.bothStore()))
		}
	case c.pair != nil:
	case a.lone() && b.lone():
		frameA, frameB := a.stored()[0], b.stored()[0]
		if c.setStates(frameA, a.state(frameA), b.state(frameB)); frameA != frameB {
			c.note("A is of frame %d, and B of frame %d.", frameA, frameB)
		}
	case c.Hashes != nil:
		c.nearestStates(c.Hashes.Frame)
	}
	return nil
}

func (c *Comparison) nearestStates(first int) {
	both := c.bothStore()
	i, _ := slices.BinarySearch(both, first+1)
	switch {
	case c.tryFrame(first):
		if c.pair != nil && c.pair.mended && i < len(both) {
			c.suggest("compares the next state that both store", "diff %s %s --frame %d", argument(c.files[0].path), argument(c.files[1].path), both[i])
		}
	case i < len(both) && c.tryFrame(both[i]):
		c.note("Frame %d is the nearest that both store. It is %s after the first mismatch, so the difference may have spread.",
			both[i], count(both[i]-first, "frame", "frames"))
	default:
		c.note("No state from frame %d on is stored by both, so no field can be named. Record with --keyframes N to store more.", first)
	}
}

// tryFrame takes the states of a frame if both are at hand, or one is and the other's hash shows a field.
func (c *Comparison) tryFrame(frame int) bool {
	a, b := c.files[0].state(frame), c.files[1].state(frame)
	if a != nil && b != nil {
		c.setStates(frame, a, b)
		return true
	}
	p, hashes := c.newPair(frame, a, b), c.hashesAt(frame)
	has := p.lead()
	if p.images[has] == nil || hashes[1-has] == 0 || !p.mend(hashes) {
		return false
	}
	c.pair = p
	c.note(mendedNote, sideNames[1-has], frame, sideNames[has])
	return true
}

func (c *Comparison) setStates(frame int, a, b *state) {
	if c.compared = true; a.image != nil && b.image != nil {
		c.pair = c.newPair(frame, a, b)
		return
	}
	if c.unequal = !bytes.Equal(a.data, b.data); c.unequal {
		at := 0
		for at < min(len(a.data), len(b.data)) && a.data[at] == b.data[at] {
			at++
		}
		c.note("The game encodes its own state, so no field can be named. The states have %d and %d bytes, and first differ at byte %d.", len(a.data), len(b.data), at)
	}
}

func (c *Comparison) newPair(frame int, a, b *state) *pair {
	p := &pair{frame: frame, sides: sideNames, images: [2]*snapshot.Image{a.fields(), b.fields()}}
	if c.Hashes == nil {
		return p
	}
	for side, f := range c.files {
		stored := f.stored()
		i, _ := slices.BinarySearch(stored, min(frame, c.Hashes.Frame))
		if i == 0 || p.before != nil && stored[i-1] <= p.beforeFrame {
			continue
		}
		if hashes := c.hashesAt(stored[i-1]); hashes[side] != 0 && hashes[0] == hashes[1] {
			p.before, p.beforeFrame = f.state(stored[i-1]).fields(), stored[i-1]
		}
	}
	return p
}

func (c *Comparison) judge() {
	fields := c.Differences != nil && c.Differences.Total > 0
	c.Agree = c.compared && len(c.Manifest) == 0 && c.Inputs == nil && c.Hashes == nil && !c.unequal && (!fields || c.Combined)
	a, b := c.Files[0].Log, c.Files[1].Log
	logs := a != nil && b != nil
	spans := logs && (a.First != b.First || a.Last != b.Last)
	endings := logs && (a.Finished != b.Finished || orDash(a.Result) != orDash(b.Result))
	c.Same = c.Agree && !spans && !endings

	switch {
	case c.Inputs != nil && (c.Hashes == nil || c.Inputs.Frame < c.Hashes.Frame):
		c.Verdict = fmt.Sprintf("The inputs first differ in the step from frame %d", c.Inputs.Frame)
	case c.Hashes != nil && c.Hashes.LastAgreed != nil:
		c.Verdict = fmt.Sprintf("The hashes first differ at frame %d, after the same inputs", c.Hashes.Frame)
	case len(c.Manifest) > 0:
		c.Verdict = "The manifests differ"
	case c.Hashes != nil:
		c.Verdict = fmt.Sprintf("The states differ at frame %d", c.Hashes.Frame)
	case !c.compared:
		c.Verdict = "They have no frame in common"
	case !c.Agree:
		c.Verdict = "The states differ"
	case c.Combined:
		c.Verdict = "The two authors agree with each other"
	case c.Same && logs:
		c.Verdict = fmt.Sprintf("They are the same, from frame %d to %d", a.First, a.Last)
	case c.Same:
		c.Verdict = "They are the same in all that both hold"
	case spans && c.Shared != nil:
		c.Verdict = fmt.Sprintf("They agree from frame %d to %d, but A holds frames %d to %d, and B %d to %d", c.Shared[0], c.Shared[1], a.First, a.Last, b.First, b.Last)
	default:
		c.Verdict = "They agree in all that both hold, but end differently"
	}
}
