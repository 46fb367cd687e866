package inspect

import (
	"fmt"
	"io"

	"github.com/retick/retick/snapshot"
)

// WriteText writes the inspection for a person to read.
func (in *Inspection) WriteText(out io.Writer) {
	p := newPrinter(out)
	defer p.Flush() //nolint:errcheck // a failed write to the terminal has nowhere to be reported
	fmt.Fprintf(p, "%s: %s\n", in.File, in.Title())

	// With a frame, that is what was asked for.
	if in.options.Frame == nil {
		p.diagnosis(&in.findings)
		if in.Step != nil {
			p.steps(in.Step)
		}
		p.differences(&in.findings)
		if in.Match != nil {
			p.heading("match")
			p.facts(in.Match.Facts())
		}
		if in.Log != nil {
			p.heading("log")
			p.facts(in.LogFacts())
		}
		p.next(in.Next)
	}
	if in.Frame != nil {
		p.frame(in.Frame)
	}
	p.fault(in.summary)
}

// WriteText writes the comparison for a person to read.
func (c *Comparison) WriteText(out io.Writer) {
	p := newPrinter(out)
	defer p.Flush() //nolint:errcheck // a failed write to the terminal has nowhere to be reported
	for side, s := range c.Files {
		fmt.Fprintf(p, "%s  %s: %s\n", sideNames[side], s.File, s.Title())
	}
	if c.Combined {
		p.heading("These are reports of one desync. Together they show this.")
		p.diagnosis(&c.findings)
		p.differences(&c.findings)
	}
	p.heading("%s.", c.Verdict)
	p.facts(c.mismatches())
	if len(c.Manifest) > 0 {
		p.heading("manifests")
		var rows [][4]string
		for _, d := range c.Manifest {
			rows = append(rows, [4]string{d.What, d.Values[0], d.Values[1]})
		}
		p.sideBySide([4]string{"what", "A", "B"}, rows)
		p.leftOut(c.ManifestLeftOut, "difference", "differences")
	}
	if in := c.Inputs; in != nil {
		p.heading("inputs that differ in the step from frame %d to %d", in.Frame, in.Frame+1)
		for _, seat := range in.Seats {
			p.row(fmt.Sprint("seat ", seat), "A", in.Steps[0].seat(seat))
			p.row("", "B", in.Steps[1].seat(seat))
		}
	}
	if !c.Combined {
		p.differences(&c.findings)
	}
	p.next(c.Next)
	p.fault(c.Files[0])
	p.fault(c.Files[1])
}

func (p printer) fault(s summary) {
	if s.Error != "" {
		p.heading("FAILED: %s: %s", s.File, s.Error)
	}
}

func (p printer) diagnosis(f *findings) {
	if f.report == nil {
		return
	}
	if f.Desync != nil {
		p.heading("desync")
		fmt.Fprint(p, f.Desync.Describe())
	} else {
		p.heading("There was no desync.")
	}
	p.heading("peers")
	p.row(peerHeadings...)
	for _, peer := range f.Peers {
		p.row(peer.Cells()...)
	}
	if camps := f.Camps(); camps != "" {
		p.row(camps)
	}
	p.rows(f.Warnings)
	if f.Desync == nil {
		p.heading("timelines")
		for _, peer := range f.Peers {
			p.row(peer.Name, peer.pace())
		}
	}
}

func (p printer) steps(steps ...*step) {
	for _, s := range steps {
		if s == nil {
			continue
		}
		p.heading("inputs of the step from frame %d to %d", s.From, s.From+1)
		for _, g := range s.Seats {
			p.row(fmt.Sprint("seat ", g.Seat), g.String())
		}
	}
}

func (d *differences) title() string {
	title := "no field differs"
	if d.Total > 0 {
		title = count(d.Total, "field differs", "fields differ")
	}
	if d.Frame != noFrame {
		title += fmt.Sprint(" at frame ", d.Frame)
	}
	return title
}

func (p printer) differences(f *findings) {
	d := f.Differences
	if d == nil {
		if len(f.Notes) > 0 {
			p.heading("states")
			p.rows(f.Notes)
		}
		return
	}
	p.heading("%s", d.title())
	p.rows(f.Notes)
	headings := [4]string{"field", d.Sides[0], d.Sides[1]}
	if d.BeforeFrame != nil {
		headings[3] = fmt.Sprint("both at ", *d.BeforeFrame)
	}
	var rows [][4]string
	for _, l := range d.Fields {
		rows = append(rows, [4]string{l.Place(), l.Values[0], l.Values[1], l.Before})
	}
	p.sideBySide(headings, rows)
	if d.Total > len(d.Fields) {
		p.leftOut(d.Total-len(d.Fields), "field", "fields")
		var columns []string
		for _, s := range d.Columns {
			columns = append(columns, fmt.Sprintf("%s %d of %d", s.Name, s.Differing, s.Rows))
		}
		p.row("rows that differ: " + listed(columns))
	}
}

func (p printer) next(suggestions []suggestion) {
	if len(suggestions) > 0 {
		p.heading("next")
	}
	for _, s := range suggestions {
		p.row(s.Command, "# "+s.Why)
	}
}

func (p printer) frame(v *frameView) {
	if v.Frame != noFrame {
		hash := "not hashed"
		if v.Hash != nil {
			hash = "hash " + v.Hash.String()
		}
		p.heading("frame %d: %s", v.Frame, hash)
	}
	p.steps(v.Previous, v.Step)
	switch {
	case v.State == nil:
		p.heading("%s", v.missing())
	case v.State.Columns == nil:
		p.heading("The state has %d bytes, which only the game can read.", v.State.Bytes)
	default:
		for _, column := range v.State.Columns {
			p.column(column)
		}
	}
}

// missing says what can be had in place of a state that is not stored.
func (v *frameView) missing() string {
	text := fmt.Sprintf("The state of frame %d is not stored. The frames that are: %s.", v.Frame, listed(v.Stored))
	if len(v.Stored) > maxListed {
		text += " The nearest: " + listed(nearest(v.Stored, v.Frame)) + "."
	}
	return text
}

func (p printer) column(c listedColumn) {
	switch c.Role {
	case snapshot.RoleResource:
		p.heading("%s (resource)", c.Name)
	case snapshot.RoleEntities:
		p.heading("%s (%d alive)", c.Name, c.Count)
		return
	default:
		p.heading("%s (%s, %s)", c.Name, c.Role, count(c.Count, "row", "rows"))
	}
	for _, row := range c.Rows {
		if name := rowName(c.Role, row.Index, row.Entity); name != "" {
			p.row(name, row.Value)
		} else {
			p.row(row.Value)
		}
	}
	p.leftOut(c.Count-len(c.Rows), "row", "rows")
}
