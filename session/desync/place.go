package desync

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/retick/retick/snapshot"
)

// A Place says where two runs differ. What cannot be shown is empty, and null in JSON.
type Place struct {
	Frame     int      `json:"frame"`     // of the first state that differs
	System    string   `json:"system"`    // that is known to have made the difference
	Entity    string   `json:"entity"`    // an index and a generation, as in "3#7"
	Component string   `json:"component"` // or resource, or table
	Field     string   `json:"field"`     // begins with the row's number, in a table
	Values    []string `json:"values"`
	Sides     []string `json:"sides"` // whose each value is

	// Candidates are the systems that could have made it, if System is empty. There are
	// none if it is known that no system did.
	Candidates []string `json:"candidates"`
	// Explanation says in a sentence what the evidence shows.
	Explanation string `json:"explanation"`
	// Stray is a write that went round the engine, and may be the cause.
	Stray *Place `json:"stray"`
}

// PlaceOf returns the place of a difference in the state of a frame.
func PlaceOf(frame int, d snapshot.Difference) Place {
	p := Place{Frame: frame}
	p.locate(d)
	return p
}

func (p *Place) locate(d snapshot.Difference) {
	p.Entity, p.Component, p.Field, p.Values = "", d.Column.Name, d.Field, []string{d.A, d.B}
	if d.Entity != (snapshot.ID{}) {
		p.Entity = d.Entity.String()
	}
	if d.Column.Role == snapshot.RoleTable {
		p.Field = strings.TrimSuffix(fmt.Sprintf("[%d].%s", d.Index, d.Field), ".")
	}
}

// String returns the place as in "frame 12, system pong.fly, entity 3#7, Body Pos.X: 1.5 and 2".
func (p Place) String() string {
	text := fmt.Sprintf("frame %d", p.Frame)
	if p.System != "" {
		text += ", system " + p.System
	}
	if p.Entity != "" {
		text += ", entity " + p.Entity
	}
	if p.Component != "" {
		text += ", " + strings.TrimSpace(p.Component+" "+p.Field)
	}
	if len(p.Values) > 0 {
		text += ": " + strings.Join(p.Values, " and ")
	}
	return text
}

// Describe returns all that is known of the place, a line for each thing, indented.
func (p Place) Describe() string {
	var text strings.Builder
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "  %-10s %s\n", label, value)
		}
	}
	line("frame", strconv.Itoa(p.Frame))
	line("system", p.System)
	line("could be", strings.Join(p.Candidates, ", "))
	line("entity", p.Entity)
	line("component", p.Component)
	line("field", p.Field)
	for i, value := range p.Values {
		if i < len(p.Sides) {
			value += "  (" + p.Sides[i] + ")"
		}
		line("value", value)
	}
	line("evidence", p.Explanation)
	if p.Stray != nil {
		line("stray", p.Stray.String())
		line("evidence", p.Stray.Explanation)
	}
	return text.String()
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
		Frame       int      `json:"frame"`
		System      *string  `json:"system"`
		Entity      *string  `json:"entity"`
		Component   *string  `json:"component"`
		Field       *string  `json:"field"`
		Values      []string `json:"values"`
		Sides       []string `json:"sides"`
		Candidates  []string `json:"candidates"`
		Explanation *string  `json:"explanation"`
		Stray       *Place   `json:"stray,omitempty"`
	}{p.Frame, orNull(p.System), orNull(p.Entity), orNull(p.Component), orNull(p.Field), p.Values, p.Sides, p.Candidates, orNull(p.Explanation), p.Stray})
}

// A Hash is that of a state. As text it is 16 hexadecimal digits.
type Hash uint64

func (h Hash) String() string { return fmt.Sprintf("%016x", uint64(h)) }

// MarshalText returns the digits.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads them.
func (h *Hash) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	if *h = Hash(n); err != nil {
		return fmt.Errorf("%.40q is not a hash", text)
	}
	return nil
}
