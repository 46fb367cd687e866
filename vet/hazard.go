package vet

import (
	"cmp"
	"fmt"
	"strings"
)

// A Hazard names a kind of finding, as a waiver does.
type Hazard string

const (
	mapOrder    Hazard = "map-order"
	goroutine   Hazard = "goroutine"
	clock       Hazard = "clock"
	random      Hazard = "random"
	mapHash     Hazard = "maphash"
	float       Hazard = "float"
	intWidth    Hazard = "int-width"
	address     Hazard = "address"
	unstable    Hazard = "sort"
	environment Hazard = "environment"
	global      Hazard = "global"
	captured    Hazard = "captured"
	shared      Hazard = "sync"
	kept        Hazard = "kept"
	readOnly    Hazard = "read-only"
	badWaiver   Hazard = "waiver"
)

var remedies = map[Hazard]string{
	mapOrder:    "Range over slices.Sorted(maps.Keys(m)), or keep the items in a slice.",
	goroutine:   "Do the work in order, on the system's own goroutine.",
	clock:       "Count steps, with f.Frame() or a sim.Timer.",
	random:      "Draw from f.Rand().",
	mapHash:     "Use a hash without a random seed, such as hash/fnv.",
	float:       "Compute with fixed.Num, and keep floats for drawing.",
	intWidth:    "Use a sized type such as uint32 or int64, and a sized limit such as math.MaxInt32.",
	address:     "Use the values of fields, and name things by sim.Entity or an index.",
	unstable:    "Use slices.SortStableFunc, or break ties by entity or by every field.",
	environment: "Pass it in through sim.Setup or a sim.Asset, which peers compare.",
	global:      "Keep state in a sim.Resource, settings in sim.Setup, and working memory in a sim.Scratch.",
	captured:    "Keep state in a sim.Resource, and working memory in a sim.Scratch.",
	shared:      "Keep state in a sim.Resource and working memory in a sim.Scratch, and fill tables at package level.",
	kept:        "Keep the sim.Entity or a copy of the value, and look it up again in each step.",
	readOnly:    "Change a copy, or write in a system, through Write, Edit or Mut.",
	badWaiver:   "Write " + directive + " HAZARD reason.",
}

// A Position is a place in a source file. Lines and columns count from 1.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// String returns the position as compilers print it.
func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

func (p Position) compare(q Position) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// A Call is a function, with the place at which it calls the next of a chain. The last
// function's place is that of the hazard.
type Call struct {
	Function string `json:"function"`
	Position
}

// A Finding is one hazard.
type Finding struct {
	Position        // where to act
	Hazard   Hazard `json:"hazard"`
	Message  string `json:"message"`
	Remedy   string `json:"remedy"`
	Chain    []Call `json:"chain"` // from the system on; empty for a mistaken waiver
}

// String returns the finding on several lines: what is wrong, the chain, and the remedy.
func (f Finding) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%v: %s: %s\n", f.Position, f.Hazard, f.Message)
	for _, call := range f.Chain {
		fmt.Fprintf(&text, "\tin %s, at %s:%d\n", call.Function, call.File, call.Line)
	}
	return text.String() + "\t" + f.Remedy
}
