package inspect

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// A printer writes paragraphs, each a heading with indented rows that line up.
type printer struct{ *tabwriter.Writer }

func newPrinter(out io.Writer) printer { return printer{tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)} }

func (p printer) heading(format string, args ...any) { fmt.Fprintf(p, "\n"+format+"\n", args...) }

func (p printer) row(cells ...string) {
	fmt.Fprintf(p, "  %s\n", strings.TrimRight(strings.Join(cells, "\t"), "\t"))
}

func (p printer) rows(texts []string) {
	for _, text := range texts {
		p.row(text)
	}
}

func (p printer) facts(list facts) {
	for _, f := range list {
		p.row(f.Label, f.Text)
	}
}

// sideBySide prints a table of places and their values. A row too wide for that follows
// it, with each value on a line of its own.
func (p printer) sideBySide(headings [4]string, rows [][4]string) {
	const widest = 44
	var wide [][4]string
	for i, row := range rows {
		if max(len(row[1]), len(row[2]), len(row[3])) > widest {
			wide = append(wide, row)
			continue
		}
		if i == len(wide) {
			p.row(headings[:]...)
		}
		p.row(row[:]...)
	}
	for _, row := range wide {
		p.row(row[0])
		for i := 1; i < len(row) && row[i] != ""; i++ {
			p.row("  "+headings[i], row[i])
		}
	}
}

func (p printer) leftOut(n int, one, many string) {
	if n > 0 {
		p.row("and " + count(n, "more "+one, "more "+many) + "; --limit 0 shows all")
	}
}
