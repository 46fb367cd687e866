package vet

import (
	"fmt"
	"path/filepath"
	"slices"
)

// A suspect is a hazard in a frame. It is a finding unless every way to it is waived.
type suspect struct {
	hazard  Hazard
	message string
	frame   *frame
	at      Position
	key     string     // is the same for all that are one hazard; empty if its place says that
	source  []Position // where it was committed, if before the simulation, and the calls to there
	also    []Position // other places that have a part in it
	misused *object    // what it writes, if the fault is with whoever handed that over
}

// A write is a change to memory, outside the initialisation of packages.
type write struct {
	frame *frame
	at    Position
	part  string
}

type judge struct {
	*program
	written  map[*object][]write
	suspects []suspect
}

func (p *program) suspects() []suspect {
	p.held = p.holders()
	j := &judge{program: p, written: map[*object][]write{}}
	for _, f := range p.order {
		for _, e := range f.effects {
			if e.kind == writes && f.phase != initialising {
				j.written[e.target.to] = append(j.written[e.target.to], write{f, e.at, e.target.part})
			}
		}
	}
	for _, f := range p.order {
		for _, e := range f.effects {
			s := suspect{hazard: e.hazard, message: e.text, frame: f, at: e.at}
			switch e.kind {
			case inherits:
				t := e.target.to
				s.hazard, s.source, s.key = Hazard(t.name), t.frame.trail(t.at), t.at.String()
				s.message = fmt.Sprintf("%s, and simulation code reads the result at %s", t.text, brief(e.at))
			case reads:
				j.read(&s, e.target)
			case writes:
				j.write(&s, e)
			}
			if s.hazard != "" && !p.waives(s.hazard, s.also...) {
				j.suspects = append(j.suspects, s)
			}
		}
	}
	return j.suspects
}

func brief(at Position) string { return fmt.Sprintf("%s:%d", filepath.Base(at.File), at.Line) }

func (j *judge) write(s *suspect, e effect) {
	h, stepping := j.held[e.target.to], s.frame.phase == simulating
	switch fleeting := fleeting(e.stored, 2); {
	case e.target.to.kind == lent:
		s.hazard, s.message = readOnly, "writes a component that its query asked for with Read, so the change is not saved or hashed"
	case e.target.to.kind == asset:
		s.hazard, s.message = readOnly, "writes to an asset, which no rollback restores"
	case h.cache && !stepping:
		s.hazard, s.message = readOnly, "writes to a cache from outside the simulation, so on one peer only"
	case stepping && fleeting != "" && (h.cache || h.hazard != ""):
		s.hazard, s.message = kept, fmt.Sprintf("keeps %s in %s, but it lasts only as long as the system", fleeting, h.name)
	case stepping && h.hazard != "":
		s.hazard, s.message = h.hazard, fmt.Sprintf("writes %s, which no rollback restores", h.name)
		s.also = []Position{h.at}
	}
	if s.hazard == readOnly || s.hazard == global {
		s.misused = e.target.to
	}
}

// read blames a read of memory that code outside the simulation changes. If the simulation
// changes it too, that is the thing to report.
func (j *judge) read(s *suspect, target ref) {
	h := j.held[target.to]
	if h.hazard == "" {
		return
	}
	// What main makes, it also fills, and only code that has a world can be sure to come later.
	madeLate := target.to.frame != nil && target.to.frame.phase != initialising
	for _, w := range j.written[target.to] {
		if w.frame.phase == simulating && overlap(w.part, target.part) {
			s.hazard = ""
			return
		}
		trail := w.frame.trail(w.at)
		if s.hazard == "" && w.frame.phase == outside && overlap(w.part, target.part) && (!madeLate || w.frame.hasWorld()) && !j.waives(h.hazard, trail...) {
			s.hazard, s.also, s.key = h.hazard, slices.Concat(trail, []Position{h.at}), h.at.String()+target.part
			s.message = fmt.Sprintf("reads %s, which is changed outside the simulation at %s", h.name, brief(w.at))
		}
	}
}

func (f *frame) hasWorld() bool {
	return f != nil && (slices.Contains(f.fn.Params, viewShape) || f.parent.hasWorld())
}
