package inspect

import (
	"fmt"
	"math"

	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/session/desync"
)

// Unlimited is the limit that leaves nothing out.
const Unlimited = math.MaxInt

// Options say what to show.
type Options struct {
	Frame   *int   // to look at, or nil
	Limit   int    // on the rows of each column, the differences and other long lists; at least 1
	Program string // the name of the command, for what to run next
}

// A summary says what one file is.
type summary struct {
	File  string   `json:"file"`
	Kind  kind     `json:"kind"`
	Match *match   `json:"match"`
	Log   *outline `json:"log"`
	Error string   `json:"error,omitempty"` // why a part of it cannot be read

	file *File
}

func (f *File) summary(limit int) summary {
	return summary{File: f.path, Kind: f.kind, Match: f.match(limit), Log: f.outline(limit), file: f}
}

// close notes what went wrong in reading the file, and reports whether nothing did.
func (s *summary) close() (whole bool) {
	if s.file.fault != nil {
		s.Error = clip(wire.Printable(s.file.fault.Error()))
	}
	return s.Error == ""
}

// findings are what an inspection and a comparison both can hold.
type findings struct {
	Desync       *desync.Place `json:"desync"`
	Peers        []peer        `json:"peers,omitempty"`
	BuildsDiffer []string      `json:"builds_differ,omitempty"`
	Differences  *differences  `json:"differences"`
	Warnings     []string      `json:"warnings,omitempty"` // about the peers
	Notes        []string      `json:"notes,omitempty"`    // about the states
	Next         []suggestion  `json:"next,omitempty"`

	options   Options
	report    *desync.Report
	opponents [2]*desync.Account
	pair      *pair
}

// A suggestion is a command that is worth running next.
type suggestion struct {
	Command string `json:"command"`
	Why     string `json:"why"`
}

func (f *findings) warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

func (f *findings) note(format string, args ...any) {
	f.Notes = append(f.Notes, fmt.Sprintf(format, args...))
}

func (f *findings) suggest(why, format string, args ...any) {
	f.Next = append(f.Next, suggestion{quoted(f.options.Program) + " " + fmt.Sprintf(format, args...), why})
}
