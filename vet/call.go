package vet

import "slices"

// maxForeign is how many calls deep other modules are followed, outside the simulation. That
// finds a setter of a global, and spares running all of a graphics library.
const maxForeign = 2

func (s step) call() {
	args := make([][]ref, len(s.in.Args))
	for i := range args {
		args[i] = s.arg(i)
	}
	switch {
	case s.in.Op == opGeneric:
		for _, t := range targets(s.f.registers[typeArgs].refs) {
			if name := t.to.method(s.in.Text); name != "" {
				s.give(s.callNamed(name, field(s.f.content(t.to), instance), nil, args))
			}
		}
		s.give(s.invoke(filter(args[0], func(r ref) bool { return r.to.kind == box }), args[1:]))
	case s.in.Op == opInvoke:
		s.give(s.invoke(args[0], args[1:]))
	case s.in.Name != "":
		s.give(s.callNamed(s.in.Name, args[0], nil, args[1:]))
	default:
		s.give(s.callValue(args[0], args[1:]))
	}
}

// method returns the function of a box's method, or "".
func (o *object) method(name string) string {
	if o.kind == box {
		if i := slices.IndexFunc(o.origin.Methods, func(m method) bool { return m.Name == name }); i >= 0 {
			return o.origin.Methods[i].Function
		}
	}
	return ""
}

func (s step) invoke(receiver []ref, args [][]ref) (results []ref) {
	others := filter(receiver, func(r ref) bool { return r.to.kind != box || len(r.to.origin.Methods) == 0 })
	if len(others) > 0 || len(receiver) == 0 {
		results = s.assume(s.in.Name, append([][]ref{others}, args...))
	}
	for _, r := range targets(receiver) {
		if name := r.to.method(s.in.Text); name != "" {
			results = append(results, s.callMethod(r.to, name, args)...)
		}
	}
	return results
}

func (s step) callMethod(o *object, name string, args [][]ref) []ref {
	content := s.f.content(o)
	return s.callNamed(name, field(content, instance), nil, append([][]ref{field(content, boxed)}, args...))
}

func (s step) callValue(fn []ref, args [][]ref) []ref {
	results := taints(fn)
	for _, r := range targets(fn) {
		if r.to.kind == closure {
			r.to.called = true
			results = append(results, s.callNamed(r.to.name, nil, r.to, args)...)
		} else if r.to.kind != unknown && len(args) == 1 { // an iterator, whose content is what it yields
			items := s.f.content(r.to)
			s.callClosures(args[0], append(taints(fn), items...))
		}
	}
	return results
}

// callClosures calls the functions in a value, with the same for each parameter.
func (s step) callClosures(fn, each []ref) (results []ref) {
	for _, r := range targets(fn) {
		if r.to.kind == closure && s.functions[r.to.name] != nil {
			results = append(results, s.callValue([]ref{r}, slices.Repeat([][]ref{each}, len(s.functions[r.to.name].Params)))...)
		}
	}
	return results
}

// callNamed calls a function, which is that of the closure c unless c is nil.
func (s step) callNamed(name string, types []ref, c *object, args [][]ref) []ref {
	fn, when := s.functions[name], s.f.phase
	if fn == nil || !s.own[fn] && when != simulating && s.f.foreign >= maxForeign {
		return s.assume(name, args)
	}
	if s.in.Detached {
		when = max(when, outside)
	}
	key := frameKey{fn, when, c, s.in, s.f.site}
	if s.f.fn.Label == "" && s.f.site != nil { // a wrapper does not count as a caller
		key.before, key.site = s.f.before, s.f.site
	}
	callee, isNew := s.frame(key)
	if isNew {
		callee.parent = s.f
		if !s.own[fn] {
			callee.foreign = s.f.foreign + 1
		}
	}
	if !slices.Contains(callee.callers, s.f) {
		callee.callers = append(callee.callers, s.f)
	}
	s.f.calls = append(s.f.calls, edge{callee, s.in.At})
	s.flow(callee, typeArgs, types)
	s.pass(callee, args)
	if c != nil {
		s.f.content(c)
		s.bind(callee, c)
	}
	return callee.registers[result].refs
}

func (p *program) pass(f *frame, args [][]ref) {
	for i, arg := range args[:min(len(args), len(f.fn.Params))] {
		if f.fn.Params[i] == plain {
			arg = taints(arg)
		}
		p.flow(f, firstParam+register(i), arg)
	}
}

// bind gives a frame what its closure captured.
func (p *program) bind(f *frame, c *object) {
	c.called = true
	p.flow(f, typeArgs, field(c.content.refs, instance))
	for i := range f.fn.Captures {
		p.flow(f, firstParam+register(len(f.fn.Params)+i), field(c.content.refs, element(i)))
	}
}

// root runs the functions in a value, or the methods of an interface, as simulation code.
func (s step) root(code []ref, args ...[]ref) {
	for _, r := range targets(code) {
		content := s.f.content(r.to)
		if fn := s.functions[r.to.name]; r.to.kind == closure && fn != nil {
			s.pass(s.enter(fn, simulating, r.to, s.in.At), args)
		}
		for i := 0; r.to.kind == box && i < len(r.to.origin.Methods); i++ {
			if m := r.to.origin.Methods[i]; m.Asked && s.functions[m.Function] != nil {
				f := s.enter(s.functions[m.Function], simulating, nil, s.in.At)
				s.flow(f, typeArgs, field(content, instance))
				s.pass(f, [][]ref{field(content, boxed)})
			}
		}
	}
}
