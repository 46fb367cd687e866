// Package trace has what a world notes of its steps, for the tools that explain a desync.
package trace

import (
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/store"
)

// Outside stands for the system of an edit that none made, such as one by drawing code.
const Outside = -1

// Options say how much of its steps a world notes.
type Options struct {
	// Budget is how many bytes a step may compare. Its edits are noted only while the
	// size of the state, times the number of systems, is within that.
	Budget int
	// Assets also looks for writes to the assets.
	Assets bool
}

// A Step is what a traced world noted of one step.
type Step struct {
	Frame   int          `json:"frame"` // of the state that it began from
	Seats   []input.Seat `json:"-"`
	Watched bool         `json:"watched"` // it was within the budget, so Edits has them all
	Edits   []Edit       `json:"edits,omitempty"`
	Uses    []Use        `json:"uses,omitempty"`
	Played  uint64       `json:"-"` // a hash of the inputs once validated, if it was watched
}

// An Edit is a change of one row, by a system.
type Edit struct {
	System int `json:"system"` // its place in Game.Systems, or Outside
	store.Edit
}

// A Stray is a write through read-only access, or through a pointer that was kept.
type Stray struct {
	Frame int    // of the first state that holds it
	Asset string // if it was to one, in which case only the edit's System is set
	Exact bool   // false if an asset changed up to a second earlier, by any system
	Edit
}

// A Use is what one system did with a scratch list or a cache. Those are not state, so a
// difference can pass through them with no edit to show it.
type Use struct {
	System int    `json:"system"`
	Handle int    `json:"handle"` // tells the game's lists and caches apart
	Type   string `json:"type"`   // of an item, or of the cache
	Cache  bool   `json:"cache,omitempty"`
	Read   bool   `json:"read,omitempty"`

	Items  int    `json:"items,omitempty"`  // that it appended
	Digest uint64 `json:"digest,omitempty"` // of those, or 0 if they are not plain data
}
