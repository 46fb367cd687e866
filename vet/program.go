package vet

import "slices"

// A phase is when code runs.
type phase uint8

const (
	initialising phase = iota // packages
	outside                   // main, drawing, bots, invariants
	simulating
)

// A program is summaries, linked.
type program struct {
	summaries []*summary
	functions map[string]*function
	own       map[*function]bool
	waivers   map[string][]waiver // by file

	frames  map[frameKey]*frame
	order   []*frame // as they were made
	entries []*frame // those that no followed code calls
	queue   []*frame
	reached map[*function]bool

	globals map[string]*object
	objects []*object // as they were made
	handled map[handleKey]*object
	held    map[*object]holder // once all has settled

	theFrame, theState, theLent, theAsset, states *object
}

// A frameKey says which calls of a function are run as one.
type frameKey struct {
	fn           *function
	phase        phase
	closure      *object
	site, before *instruction
}

// A frame is a function's registers, for some of its calls.
type frame struct {
	frameKey
	registers []value
	made      map[*instruction]*object
	tainted   map[*instruction]*object
	callers   []*frame
	parent    *frame   // the first of them
	origin    Position // where an entry was named, if anywhere
	foreign   int      // calls since the user's own code
	queued    bool

	// Each run finds these anew.
	calls   []edge
	effects []effect
}

type edge struct {
	to *frame
	at Position
}

// link runs all the code that matters of some packages, until it knows all that it can.
func link(summaries []*summary) *program {
	p := &program{
		summaries: summaries, functions: map[string]*function{}, own: map[*function]bool{}, waivers: map[string][]waiver{},
		frames: map[frameKey]*frame{}, reached: map[*function]bool{}, globals: map[string]*object{}, handled: map[handleKey]*object{},
		theFrame: &object{kind: frameMemory}, theState: &object{kind: state}, theLent: &object{kind: lent},
		theAsset: &object{kind: asset}, states: &object{kind: opaque},
	}
	p.theAsset.content.add(ref{to: p.theAsset})
	p.states.content.add(ref{to: p.theState})
	if !slices.ContainsFunc(summaries, func(s *summary) bool { return s.Plays }) {
		return p
	}

	var own []*function
	mentioned := map[string]bool{}
	for _, s := range summaries {
		for _, w := range s.Waivers {
			p.waivers[w.File] = append(p.waivers[w.File], w)
		}
		for _, fn := range s.Functions {
			if p.functions[fn.Name] != nil { // a wrapper that two packages need
				continue
			}
			p.functions[fn.Name], p.own[fn] = fn, s.Own
			if s.Own && !fn.Literal && fn.Label != "" {
				own = append(own, fn)
				fn.mentions(mentioned)
			}
		}
	}
	for _, s := range summaries {
		if s.Own {
			p.initialise(s.Path)
		}
	}
	p.settle()
	// A function is entered from nowhere only if nothing turns out to call it. So callers go
	// first, and methods, which an interface may reach, last.
	slices.SortStableFunc(own, func(a, b *function) int { return a.rank(mentioned) - b.rank(mentioned) })
	closures := p.enterClosures(0)
	for _, fn := range own {
		if !p.reached[fn] {
			p.enter(fn, outside, nil, Position{})
			p.settle()
			closures = p.enterClosures(closures)
		}
	}
	return p
}

func (fn *function) mentions(names map[string]bool) {
	for _, in := range fn.Code {
		if in.Name != fn.Name && (in.Op == opCall || in.Op == opFunc) {
			names[in.Name] = true
		}
		for _, m := range in.Methods {
			names[m.Function] = true
		}
	}
}

func (fn *function) rank(mentioned map[string]bool) int {
	switch {
	case fn.Label == "main.main":
		return 0
	case !mentioned[fn.Name]:
		return 1
	}
	return 2
}

func (p *program) initialise(pkg string) {
	if fn := p.functions[pkg+".init"]; fn != nil && !p.reached[fn] {
		p.enter(fn, initialising, nil, Position{})
	}
}

// enterClosures runs the function values from an object on that nothing calls, such as a
// game's bot. It returns how many objects it has seen.
func (p *program) enterClosures(from int) int {
	for ; from < len(p.objects); from++ {
		if c := p.objects[from]; c.kind == closure && !c.called && p.own[p.functions[c.name]] {
			p.enter(p.functions[c.name], max(c.frame.phase, outside), c, c.at)
			p.settle()
		}
	}
	return from
}

// enter has a function run as if called from where nothing is known. c may be nil.
func (p *program) enter(fn *function, when phase, c *object, origin Position) *frame {
	f, isNew := p.frame(frameKey{fn: fn, phase: when, closure: c})
	if isNew {
		f.origin, p.entries = origin, append(p.entries, f)
		for i, param := range fn.Params {
			if param == frameShape {
				f.registers[firstParam+register(i)].add(ref{to: p.theFrame})
			} else if param != plain && f.phase == outside {
				given := p.newObject(unknown, f, nil)
				given.content.add(ref{to: given})
				f.registers[firstParam+register(i)].add(ref{to: given})
			}
		}
	}
	if c != nil {
		p.bind(f, c)
	}
	return f
}

func (p *program) frame(key frameKey) (f *frame, isNew bool) {
	if key.fn.Steps {
		key.phase = simulating
	}
	if !key.fn.Literal {
		key.closure = nil
	}
	if f := p.frames[key]; f != nil {
		return f, false
	}
	f = &frame{frameKey: key, registers: make([]value, key.fn.Registers), made: map[*instruction]*object{}, tainted: map[*instruction]*object{}}
	p.frames[key], p.order, p.reached[key.fn] = f, append(p.order, f), true
	p.wake(f)
	return f, true
}

func (p *program) newObject(k kind, f *frame, in *instruction) *object {
	o := &object{kind: k, frame: f, origin: in}
	if in != nil {
		o.name, o.at = in.Name, in.At
	}
	p.objects = append(p.objects, o)
	return o
}
