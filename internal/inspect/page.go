package inspect

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed lanes.js
	lanesJS string
	//go:embed page.js
	pageJS string
)

// A page is all that page.html shows. What is nil or empty is left out.
type page struct {
	Title   string
	Bad     bool
	Files   []summary
	Facts   facts
	Jump    string // the label of the button
	Remarks []string

	*findings
	PeerHeadings    []string
	Manifest        []discrepancy
	ManifestLeftOut int
	Charts          []*chart
	States          *stateTable
	Writes          *writes
	Inputs          *grid

	Style                 template.CSS
	Script                template.JS
	StyleHash, ScriptHash string
}

// A stateTable is a pair, as far as a page has room for it.
type stateTable struct {
	Title    string
	Before   string // the heading of the agreed state
	Sides    []string
	Compared bool
	Partial  bool // one side's state is not at hand
	Sections []section
}

func tableOf(p *pair, d *differences) *stateTable {
	if p == nil {
		return nil
	}
	t := &stateTable{
		Title: "State", Sides: p.sides, Compared: d != nil && d.Total > 0, Partial: len(p.sides) > 1 && !p.whole(),
		Sections: p.sections(allowance{differing: 1500, equal: 3000}, allowance{differing: 200, equal: 300}),
	}
	if d != nil {
		t.Title = "States: " + d.title()
	} else if p.frame != noFrame {
		t.Title += fmt.Sprint(" at frame ", p.frame)
	}
	if p.before != nil {
		t.Before = fmt.Sprint("both at ", p.beforeFrame)
	}
	return t
}

const jumpToMismatch = "Jump to the first mismatch"

// Page returns the inspection as HTML that needs nothing else. The file must still be open.
func (in *Inspection) Page() ([]byte, error) {
	f := in.file
	p := newPage(&in.findings, in.summary)
	if p.Title = "A snapshot"; in.Match != nil {
		p.Title = "A match of " + in.Match.Game
	}
	mismatch, mark := noFrame, noFrame
	if in.Desync != nil {
		mismatch, mark = in.Desync.Frame, in.Desync.Frame
		p.diagnose(in.Desync)
	} else if f.report != nil {
		p.Title = "No desync in this match of " + f.manifest.Game
	}
	if v := in.Frame; v != nil {
		if mark = v.Frame; in.Desync == nil && !f.lone() {
			p.Jump = fmt.Sprint("Jump to frame ", mark)
		}
		if v.State == nil {
			p.Remarks = append(p.Remarks, v.missing())
		} else if v.image != nil && (in.pair == nil || in.pair.frame != v.Frame) {
			p.States = tableOf(&pair{frame: v.Frame, sides: []string{"value"}, images: [2]*snapshot.Image{v.image}}, nil)
			p.Remarks = nil
		}
	}
	if f.report != nil {
		p.Charts = peerCharts(f.report, "", mismatch)
	}
	if len(p.Charts) == 0 || in.Desync == nil {
		p.addChart(logChart(f, "the log", mark, fmt.Sprint("frame ", mark)))
	}
	if mark != noFrame {
		p.Inputs = gridOf(mark, f)
	}
	return p.render()
}

// Page returns the comparison as HTML that needs nothing else. The files must still be open.
func (c *Comparison) Page() ([]byte, error) {
	p := newPage(&c.findings, c.Files[:]...)
	p.Title, p.Bad, p.Facts = c.Verdict, !c.Agree, c.mismatches()
	p.Manifest, p.ManifestLeftOut = c.Manifest, c.ManifestLeftOut
	mark, column := noFrame, noFrame // a log's column has a frame, and the inputs of the step from it
	if c.Hashes != nil {
		mark, column = c.Hashes.Frame, c.Hashes.Frame
	}
	if c.Inputs != nil && (mark == noFrame || c.Inputs.Frame < mark) {
		mark, column = c.Inputs.Frame+1, c.Inputs.Frame
	}
	if c.Combined {
		mark = c.Desync.Frame
		p.diagnose(c.Desync)
		p.Charts = peerCharts(c.report, "", mark)
	}
	for side, f := range c.files {
		if f.report != nil && !c.Combined {
			p.Charts = append(p.Charts, peerCharts(f.report, sideNames[side]+": ", mark)...)
		}
	}
	for side, f := range c.files {
		if f.report == nil || len(p.Charts) == 0 {
			p.addChart(logChart(f, sideNames[side]+": the log", column, "first mismatch"))
		}
	}
	if mark != noFrame {
		p.Inputs = gridOf(mark, c.files[:]...)
	}
	if mark != noFrame || p.States != nil && p.States.Compared {
		p.Jump = jumpToMismatch
	}
	return p.render()
}

func newPage(f *findings, files ...summary) *page {
	p := &page{Files: files, findings: f, PeerHeadings: peerHeadings, States: tableOf(f.pair, f.Differences), Remarks: slices.Clone(f.Notes)}
	if f.opponents[0] != nil {
		p.Writes = writesOf(f.report.Manifest.Schema, f.opponents)
	}
	return p
}

func (p *page) diagnose(place *desync.Place) {
	p.Title, p.Bad, p.Jump, p.Facts = fmt.Sprintf("Desync at frame %d of %s", place.Frame, p.report.Manifest.Game), true, jumpToMismatch, nil
	p.Facts.add("system", place.System)
	p.Facts.add("could be", strings.Join(place.Candidates, ", "))
	p.Facts.add("entity", place.Entity)
	p.Facts.add("component", place.Component)
	p.Facts.add("field", place.Field)
	for i, value := range place.Values[:min(len(place.Values), len(place.Sides))] {
		p.Facts.add(place.Sides[i], value)
	}
	if stray := place.Stray; stray != nil {
		p.Facts.add("stray write", stray.String()+". "+stray.Explanation)
	}
}

func (p *page) addChart(c *chart) {
	if c != nil {
		p.Charts = append(p.Charts, c)
	}
}

// Legend returns the kinds of lane that the charts have, with what each shows.
func (p *page) Legend() facts {
	legend := facts{
		{"prediction", "frames predicted"}, {"rollback", "rollback, by depth"}, {"stall", "stalled"}, {"skip", "skipped, to keep pace"},
		{"arrival", "inputs arrived"}, {"own", "own input"}, {"input", "input changed"}, {"command", "command"},
		{"keyframe", "keyframe"}, {"recovery", "recovery"},
	}
	return append(slices.DeleteFunc(legend, func(f fact) bool {
		return !slices.ContainsFunc(p.Charts, func(c *chart) bool {
			return slices.ContainsFunc(c.Lanes, func(l *lane) bool { return l.Kind == f.Label })
		})
	}), fact{"away", "seat absent"})
}

func (p *page) render() ([]byte, error) {
	style, script := asParsed(pageCSS), asParsed(lanesJS+pageJS)
	p.Style, p.Script, p.StyleHash, p.ScriptHash = template.CSS(style), template.JS(script), digest(style), digest(script)
	t, err := template.New("page").Parse(pageHTML)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, p)
	return out.Bytes(), err
}

// asParsed gives text the line ends that a browser hashes, whatever those of the checkout.
func asParsed(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}
