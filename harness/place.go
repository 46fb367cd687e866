package harness

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/retick/retick/snapshot"
)

// A Place says where two states differ. What cannot be shown is empty, and null
// in JSON.
type Place struct {
	Frame     int
	System    string
	Entity    string // an index and a generation, as in "3#7"
	Component string // or resource, or table
	Field     string // begins with the row's number, in a table
	Values    []string
}

func placeOf(frame int, d snapshot.Difference) Place {
	p := Place{Frame: frame, Component: d.Column.Name, Field: d.Field, Values: []string{d.A, d.B}}
	if d.Entity != (snapshot.ID{}) {
		p.Entity = d.Entity.String()
	}
	if d.Column.Role == snapshot.RoleTable {
		p.Field = strings.TrimSuffix(fmt.Sprintf("[%d].%s", d.Index, d.Field), ".")
	}
	return p
}

// firstDifference compares two encoded states of one frame.
func firstDifference(frame int, a, b []byte) Place {
	imageA, errA := snapshot.Parse(a)
	imageB, errB := snapshot.Parse(b)
	if errA == nil && errB == nil {
		if differences, err := snapshot.Diff(imageA, imageB); err == nil {
			for d := range differences {
				return placeOf(frame, d)
			}
		}
	}
	return Place{Frame: frame}
}

// String returns the place as in "frame 12, entity 3#7, Body Pos.X: 1.5 and 2".
func (p Place) String() string {
	text := fmt.Sprintf("frame %d", p.Frame)
	if p.Entity != "" {
		text += ", entity " + p.Entity
	}
	if p.Component != "" {
		text += ", " + strings.TrimSpace(p.Component+" "+p.Field) + ": " + strings.Join(p.Values, " and ")
	}
	return text
}

// MarshalJSON writes every key, with null for what cannot be shown.
func (p Place) MarshalJSON() ([]byte, error) {
	orNull := func(text string) *string {
		if text == "" {
			return nil
		}
		return &text
	}
	return json.Marshal(struct {
		Frame     int      `json:"frame"`
		System    *string  `json:"system"`
		Entity    *string  `json:"entity"`
		Component *string  `json:"component"`
		Field     *string  `json:"field"`
		Values    []string `json:"values"`
	}{p.Frame, orNull(p.System), orNull(p.Entity), orNull(p.Component), orNull(p.Field), p.Values})
}

// A Hash is that of a state. As text it is 16 hexadecimal digits.
type Hash uint64

func (h Hash) String() string { return fmt.Sprintf("%016x", uint64(h)) }

// MarshalText returns the digits.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }
