package desync

import (
	"encoding/json"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/trace"
)

// Steps are what each system changed in some steps, for Report.Diagnose and for inspect to read.
type Steps struct{ list []step }

type step struct {
	trace.Step
	Inputs Hash `json:"inputs"` // of all that the seats gave, and of what validation made of it
}

// Len returns how many there are.
func (s Steps) Len() int { return len(s.list) }

// MarshalJSON gives them as a report has them.
func (s Steps) MarshalJSON() ([]byte, error) { return json.Marshal(s.list) }

// UnmarshalJSON reads that, and leaves the checking to Parse.
func (s *Steps) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &s.list) }

// Backstage is for retick's own packages.
func (s Steps) Backstage(backstage.Pass) []step { return s.list }
