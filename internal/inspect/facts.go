package inspect

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/session/desync"
)

// A fact is a labelled line, of the text and of the page.
type fact struct{ Label, Text string }

type facts []fact

// add leaves out a fact without text.
func (f *facts) add(label, text string) {
	if text != "" {
		*f = append(*f, fact{label, text})
	}
}

func orDash[T string | desync.Hash](value *T) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprint(*value)
}

// Title says what the file is.
func (s summary) Title() string {
	title := "a " + string(s.Kind)
	if s.Match != nil {
		title += " of " + s.Match.Game
	}
	switch f := s.file; {
	case f.report != nil:
		title += ", written by " + f.report.Accounts[f.report.Author].Name
	case f.log != nil:
		title += fmt.Sprintf(", frames %d to %d", f.log.First, f.log.Last)
	case f.stored()[0] != noFrame:
		title += fmt.Sprint(", at frame ", f.stored()[0])
	}
	return title
}

// Facts returns the facts of the match.
func (m *match) Facts() (f facts) {
	f.add("game", fmt.Sprintf("%s, version %d, with the engine's results of version %d", m.Game, m.Version, m.Results))
	f.add("players", fmt.Sprintf("%d, at %d steps a second", m.Players, m.TickRate))
	f.add("seed", fmt.Sprint(m.Seed))
	if m.Setup != nil {
		f.add("setup", *m.Setup)
	}
	for _, a := range m.Assets {
		text := fmt.Sprintf("%s, hash %v", a.Name, a.Hash)
		if a.Embedded {
			text += ", embedded"
		}
		f.add("asset", text)
	}
	if m.AssetsLeftOut > 0 {
		f.add("asset", fmt.Sprintf("and %d more", m.AssetsLeftOut))
	}
	return f
}

// LogFacts returns the facts of the file's log, which it must have.
func (s summary) LogFacts() (f facts) {
	o := s.Log
	length := time.Duration(o.Last-o.First) * time.Second / time.Duration(s.file.log.Manifest.TickRate)
	f.add("frames", fmt.Sprintf("%d to %d (%v)", o.First, o.Last, length.Round(time.Second/10)))
	switch {
	case o.Result != nil:
		f.add("ending", "the rules ended the match")
		f.add("result", *o.Result)
	case o.Finished:
		f.add("ending", "played to its last frame")
	case s.Error != "":
		f.add("ending", "not known")
	default:
		f.add("ending", "broken off")
	}
	f.add("last hash", orDash(o.Hash))
	f.add("keyframes", listed(o.Keyframes))
	f.add("recoveries", listed(o.Recoveries))
	for _, a := range o.Seats {
		f.add(fmt.Sprint("seat ", a.Seat), a.describe(o))
	}
	return f
}

func (a attendance) describe(o *outline) string {
	var spans []string
	for _, span := range a.Present {
		spans = append(spans, fmt.Sprintf("%d to %d", span[0], span[1]))
	}
	text := "present from " + strings.Join(spans, ", ")
	switch {
	case spans == nil:
		return "never present"
	case a.LeftOut > 0:
		text += " and " + count(a.LeftOut, "more time", "more times")
	case a.Present[0] == [2]int{o.First, o.Last}:
		text = "present throughout"
	}
	if a.Commands > 0 {
		text += "; " + count(a.Commands, "command", "commands")
	}
	return text
}

// Cells returns the peer's row under peerHeadings.
func (p peer) Cells() []string {
	platform, build := "-", "-"
	if b := p.Build; b != nil {
		const shortRevision = 12
		short := *b
		short.Revision = strings.ToValidUTF8(b.Revision[:min(len(b.Revision), shortRevision)], "")
		platform, build = platformOf(b), strings.Join(strings.Fields(b.Go+" "+b.Version+" "+revisionOf(&short)+" "+b.Tags), " ")
	}
	var holds []string
	for _, part := range []struct {
		name string
		held bool
	}{{"state", p.State}, {"trace", p.Traced}, {"timeline", p.Ticks > 0}} {
		if part.held {
			holds = append(holds, part.name)
		}
	}
	return []string{p.Name, fmt.Sprint(p.Frame), orDash(p.Hash), clip(platform), clip(build), listed(holds)}
}

var peerHeadings = []string{"peer", "frame", "hash", "platform", "build", "evidence"}

// Camps says who agrees with whom, where there are too many peers to see that at a glance.
func (f *findings) Camps() string {
	if f.Desync == nil || len(f.Peers) <= 2 {
		return ""
	}
	var order []desync.Hash
	names := map[desync.Hash][]string{}
	for _, p := range f.Peers {
		if p.Hash == nil {
			continue
		}
		if names[*p.Hash] == nil {
			order = append(order, *p.Hash)
		}
		names[*p.Hash] = append(names[*p.Hash], p.Name)
	}
	var camps []string
	for _, hash := range order {
		camps = append(camps, "("+listed(names[hash])+")")
	}
	return "By hash they fall into " + count(len(camps), "group", "groups") + ": " + listed(camps) + "."
}

// pace sums up the peer's timeline.
func (p peer) pace() string {
	text := count(p.Ticks, "tick", "ticks") + ": " + count(p.Rollbacks, "rollback", "rollbacks")
	if p.Rollbacks > 0 {
		text += " of up to " + count(p.MaxRollback, "frame", "frames")
	}
	return fmt.Sprintf("%s, %d stalled, %d skipped", text, p.Stalled, p.Skipped)
}

// mismatches returns the facts of the inputs and the hashes.
func (c *Comparison) mismatches() (f facts) {
	if len(c.Manifest) == 0 {
		f.add("manifests", "the same")
	}
	if c.Shared != nil {
		f.add("both hold", fmt.Sprintf("frames %d to %d", c.Shared[0], c.Shared[1]))
	}
	if in := c.Inputs; in != nil {
		f.add("inputs", fmt.Sprintf("first differ in the step from frame %d to %d, and in %s in all", in.Frame, in.Frame+1, count(in.Count, "step", "steps")))
	} else if c.Shared != nil {
		f.add("inputs", "the same")
	}
	h := c.Hashes
	switch {
	case h == nil && c.Shared != nil:
		f.add("hashes", "the same")
	case h == nil:
	case h.LastAgreed == nil:
		f.add("hashes", fmt.Sprintf("already differ at frame %d, the first that both hashed: %v and %v", h.Frame, h.Values[0], h.Values[1]))
	default:
		f.add("hashes", fmt.Sprintf("agree up to frame %d, and differ at %d: %v and %v", *h.LastAgreed, h.Frame, h.Values[0], h.Values[1]))
	}
	if h != nil && h.AgreeAgain != nil {
		f.add("later", fmt.Sprint("the hashes agree again at frame ", *h.AgreeAgain))
	}
	if c.files[0].schemaOnly().Compare(c.files[1].schemaOnly(), "") != nil {
		f.add("schemas", "differ, so equal play may hash differently; fields are matched by name")
	}
	return f
}

// nearest returns the stored frames on either side of one.
func nearest(stored []int, frame int) []int {
	i, _ := slices.BinarySearch(stored, frame)
	return stored[max(i-1, 0):min(i+1, len(stored))]
}

// Tally says how much of the column differs.
func (s section) Tally() string {
	if s.Fields == 0 {
		return count(s.Rows, "row", "rows")
	}
	return fmt.Sprintf("%s, in %d of %s", count(s.Fields, "field differs", "fields differ"), s.Differing, count(s.Rows, "row", "rows"))
}

// Omissions says what the section's lines lack, or is empty.
func (s section) Omissions() string {
	var parts []string
	if s.HiddenDifferences > 0 {
		parts = append(parts, count(s.HiddenDifferences, "field that differs", "fields that differ"))
	}
	if s.HiddenFields > 0 {
		parts = append(parts, count(s.HiddenFields, "other field", "other fields"))
	}
	if s.HiddenRows > 0 {
		parts = append(parts, count(s.HiddenRows, "other row", "other rows"))
	}
	return strings.Join(parts, ", ")
}
