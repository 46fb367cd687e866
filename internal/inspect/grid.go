package inspect

import "slices"

const stepsBefore, stepsAfter = 8, 3

// A grid is the inputs of the steps round a frame, in one log or two.
type grid struct {
	Seats []int
	Rows  []gridRow
}

type gridRow struct {
	From, To int
	Marked   bool // it leads to the frame
	Hash     gridCell
	Cells    []gridCell
}

type gridCell struct {
	Texts   []string // one, or each side's if they differ
	Changed bool     // since the step before
}

// gridOf returns nil if none of the files has any of those steps.
func gridOf(frame int, files ...*File) *grid {
	g := new(grid)
	for from := frame - stepsBefore; from < frame+stepsAfter; from++ {
		var steps []*step
		for _, f := range files {
			if s := f.step(from); s != nil {
				steps = append(steps, s)
			}
		}
		if len(steps) == 0 {
			continue
		}
		if g.Seats == nil {
			for _, given := range steps[0].Seats {
				g.Seats = append(g.Seats, given.Seat)
			}
		}
		row := gridRow{From: from, To: from + 1, Marked: from+1 == frame, Hash: hashCell(steps)}
		for _, seat := range g.Seats {
			var cell gridCell
			for _, s := range steps {
				cell.Texts = slices.Compact(append(cell.Texts, s.seat(seat)))
			}
			cell.Changed = len(g.Rows) > 0 && !slices.Equal(cell.Texts, g.Rows[len(g.Rows)-1].Cells[seat].Texts)
			row.Cells = append(row.Cells, cell)
		}
		g.Rows = append(g.Rows, row)
	}
	if g.Rows == nil {
		return nil
	}
	return g
}

func hashCell(steps []*step) (cell gridCell) {
	for _, s := range steps {
		if s.Hash != nil {
			cell.Texts = slices.Compact(append(cell.Texts, s.Hash.String()))
		}
	}
	return cell
}
