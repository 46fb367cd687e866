package vet

import "slices"

// An effect is something that a frame does which may turn out to be a hazard.
type effect struct {
	kind   effectKind
	at     Position
	target ref   // of a read or a write; for an inheritance, the taint
	stored []ref // by a write
	hazard Hazard
	text   string
}

type effectKind uint8

const (
	commits  effectKind = iota // a hazard of its own
	inherits                   // one from before the simulation
	reads
	writes
)

// A step is one instruction, in one frame.
type step struct {
	*program
	f  *frame
	in *instruction
}

func (s step) arg(i int) []ref { return s.f.registers[s.in.Args[i]].refs }

func (s step) note(e effect) {
	e.at = s.in.At
	s.f.effects = append(s.f.effects, e)
}

// give adds to the instruction's result.
func (s step) give(refs []ref) {
	if s.in.Shape == plain {
		refs = taints(refs)
	}
	s.flow(s.f, s.in.Dst, refs)
}

// make returns the object that the instruction makes.
func (s step) make(k kind) *object {
	if s.f.made[s.in] == nil {
		s.f.made[s.in] = s.newObject(k, s.f, s.in)
	}
	return s.f.made[s.in]
}

func (s step) run() {
	switch in := s.in; in.Op {
	case opCopy:
		for i := range in.Args {
			s.give(s.arg(i))
		}
	case opField:
		s.give(field(s.arg(0), in.Name))
	case opWrap:
		s.give(wrap(s.arg(0), in.Name))
	case opAddress:
		s.give(taints(s.arg(0)))
		for _, r := range targets(s.arg(0)) {
			s.give([]ref{{to: r.to, part: r.part + in.Name}})
		}
	case opNew:
		s.give(pointerTo(s.make(memory)))
	case opGlobal:
		s.give(pointerTo(s.global()))
	case opLoad:
		s.give(s.load(s.arg(0)))
	case opStore:
		s.store(s.arg(0), s.arg(1))
	case opBox, opFunc:
		s.enclose()
	case opUnbox:
		s.give(s.unbox(s.arg(0), in.Name))
	case opCall, opInvoke, opGeneric:
		s.call()
	case opRoot:
		s.root(s.arg(0))
	case opLend:
		s.callClosures(s.arg(0), pointerTo(s.theLent))
	case opHazard:
		s.give(s.commit(Hazard(in.Name), in.Text))
	}
}

func (s step) global() *object {
	o := s.globals[s.in.Name]
	if o == nil {
		o = s.newObject(variable, nil, s.in)
		s.globals[s.in.Name] = o
	}
	if s.in.At.File != "" {
		o.at = s.in.At
	}
	if s.f.phase != outside { // so a library that only draws is never initialised
		s.initialise(s.in.Text)
	}
	return o
}

func (s step) load(pointer []ref) []ref {
	loaded := taints(pointer)
	for _, r := range targets(pointer) {
		part := field(s.f.content(r.to), r.part)
		if s.f.phase == simulating && !s.in.Harmless {
			s.note(effect{kind: reads, target: r})
			for _, t := range taints(part) {
				if t.from == "" {
					s.note(effect{kind: inherits, target: t})
				}
			}
		}
		loaded = append(loaded, part...)
	}
	if s.f.phase == simulating { // the first use is the one to report
		return filter(loaded, func(r ref) bool { return r.to.kind != taint || r.from != "" })
	}
	return loaded
}

func (s step) store(pointer, stored []ref) {
	stored = append(taints(pointer), stored...)
	for _, r := range targets(pointer) {
		s.note(effect{kind: writes, target: r, stored: stored})
		if k := r.to.kind; k != state && k != lent && k != asset && k != frameMemory && r.to != s.states {
			s.fill(r.to, wrap(stored, r.part))
		}
	}
}

// A box holds its value in the first of these fields. Both it and a closure hold their type
// arguments in the second.
const boxed, instance = "(value).", "(types)."

func (s step) enclose() {
	if s.in.Op == opBox {
		o := s.make(box)
		s.fill(o, slices.Concat(wrap(s.arg(0), boxed), wrap(s.arg(1), instance)))
		s.give(pointerTo(o))
		return
	}
	o := s.make(closure)
	s.fill(o, wrap(s.arg(0), instance))
	for i := range s.in.Args[1:] {
		s.fill(o, wrap(s.arg(i+1), element(i)))
	}
	s.give(pointerTo(o))
	if fn := s.functions[o.name]; fn != nil && fn.Steps && s.f.phase != simulating {
		s.root(pointerTo(o))
	}
}

// unbox returns what the interfaces in a value hold, if they are of a type or that is empty.
func (s step) unbox(refs []ref, typ string) (held []ref) {
	for _, r := range refs {
		if r.to.kind != box || r.from != "" {
			held = append(held, r)
		} else if typ == "" || r.to.name == "" || r.to.name == typ {
			held = append(held, field(s.f.content(r.to), boxed)...)
		}
	}
	return held
}

// commit notes a hazard in simulation code. Elsewhere it returns a taint for the result,
// which matters only if simulation code comes to read it.
func (s step) commit(hazard Hazard, text string) []ref {
	if s.f.phase == simulating {
		s.note(effect{kind: commits, hazard: hazard, text: text})
		return nil
	}
	if hazard == shared || s.waives(hazard, s.f.trail(s.in.At)...) {
		return nil
	}
	if s.f.tainted[s.in] == nil {
		s.f.tainted[s.in] = &object{kind: taint, name: string(hazard), text: text, at: s.in.At, frame: s.f}
	}
	return pointerTo(s.f.tainted[s.in])
}

// trail returns a place in the frame, and then those of the calls that first led to it.
func (f *frame) trail(at Position) []Position {
	places := []Position{at}
	for ; f.parent != nil; f = f.parent {
		places = append(places, f.site.At)
	}
	return places
}
