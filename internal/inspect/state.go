package inspect

import (
	"errors"
	"strconv"

	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

// noFrame is the frame of a state that does not say which it is of.
const noFrame = -1

type state struct {
	data  []byte
	image *snapshot.Image // nil if the game encodes its state in a way of its own
}

func parseState(data []byte) (*state, error) {
	image, err := snapshot.Parse(data)
	if err != nil && !errors.Is(err, snapshot.ErrForeign) {
		return nil, err
	}
	return &state{data, image}, nil
}

// heldState returns a state of a report, which has been checked, or nil if it lacks that.
func heldState(data []byte) *state {
	if image, err := snapshot.Parse(data); err == nil {
		return &state{data, image}
	}
	return nil
}

// fields returns nil if there is no state, or it cannot be read.
func (s *state) fields() *snapshot.Image {
	if s == nil {
		return nil
	}
	return s.image
}

func (s *state) frame() int {
	if s.image == nil {
		return noFrame
	}
	for row := range s.image.Rows("sim.Clock") {
		for path, leaf := range row.Value.Leaves() {
			if frame, err := strconv.ParseUint(leaf.String(), 10, 31); path == "Frame" && err == nil {
				return int(frame)
			}
		}
	}
	return noFrame
}

// A listing is the first rows of each column of a state.
type listing struct {
	Bytes   int            `json:"bytes"`
	Columns []listedColumn `json:"columns"` // nil if the game has its own encoding
}

type listedColumn struct {
	Name  string        `json:"name"`
	Role  snapshot.Role `json:"role"`
	Count int           `json:"count"`
	Rows  []listedRow   `json:"rows"`
}

type listedRow struct {
	Index  int    `json:"index"`
	Entity string `json:"entity,omitempty"`
	Value  string `json:"value"`
}

func (s *state) list(limit int) *listing {
	l := &listing{Bytes: len(s.data)}
	if s.image == nil {
		return l
	}
	for _, heading := range s.image.Schema() {
		column := listedColumn{Name: heading.Name, Role: heading.Role, Rows: []listedRow{}}
		for row := range s.image.Rows(heading.Name) {
			if column.Count++; limit == Unlimited {
				column.Rows = append(column.Rows, listedRow{row.Index, entityName(row.Entity), row.Value.String()})
			} else if column.Count <= limit {
				column.Rows = append(column.Rows, listedRow{row.Index, entityName(row.Entity), brief(row.Value)})
			}
		}
		l.Columns = append(l.Columns, column)
	}
	return l
}

func entityName(id snapshot.ID) string {
	if id == (snapshot.ID{}) {
		return ""
	}
	return id.String()
}

// rowName tells a row from the others of its column. A resource has no others.
func rowName(role snapshot.Role, index int, entity string) string {
	if role == snapshot.RoleTable {
		return "[" + strconv.Itoa(index) + "]"
	}
	return entity
}

// known returns nil for the hash of a state that was not hashed.
func known(hash desync.Hash) *desync.Hash {
	if hash == 0 {
		return nil
	}
	return &hash
}
