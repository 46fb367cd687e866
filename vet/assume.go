package vet

import (
	"slices"
	"strings"
)

// assume does what a function that is not followed is taken to do, and returns its result.
// A method's receiver is its first argument.
func (s step) assume(name string, args [][]ref) []ref {
	member, ours := strings.CutPrefix(name, engine)
	if ours {
		if results, known := s.assumeEngine(member, args); known {
			return results
		}
	}
	if hasPrefix(name, "log.", "log/slog.", "fmt.Print") {
		return nil
	}

	var marks, items []ref
	if hazard, text := callHazard(name); hazard != "" && !s.in.Harmless {
		marks = s.commit(hazard, text)
	}
	for _, arg := range args {
		arg = s.unbox(arg, "")
		content := s.load(filter(arg, func(r ref) bool { return r.to.kind != closure }))
		items = append(items, content...)
		for _, t := range taints(slices.Concat(arg, s.unbox(content, ""))) {
			marks = append(marks, ref{to: t.to})
		}
	}
	if s.f.phase == simulating {
		marks = nil
	}
	if !hasPrefix(name, "slices.", "maps.") {
		s.callFormatters(name, items)
		items = nil
	}
	for _, arg := range args {
		marks = append(marks, taints(s.callClosures(arg, items))...)
		s.callAsked(arg)
	}
	if ours && !hasPrefix(member, "fixed.") { // what the engine is given, peers compare
		marks = nil
	}

	written := writtenArgument(name)
	if written >= 0 && written < len(args) {
		s.store(s.unbox(args[written], ""), slices.Concat(marks, items))
	}
	if s.in.Shape == plain {
		return marks
	}
	made := s.make(opaque)
	s.fill(made, items)
	if written == 0 && hasPrefix(name, "slices.") || name == "slices.Clip" || name == "slices.Grow" || name == "sort.Reverse" {
		marks = append(marks, args[0]...)
	}
	return append(marks, ref{to: made})
}

// callAsked calls the methods for which a value was put in an interface, as sort.Sort would.
func (s step) callAsked(arg []ref) {
	for _, r := range targets(arg) {
		for i := 0; r.to.kind == box && i < len(r.to.origin.Methods); i++ {
			if m := r.to.origin.Methods[i]; m.Asked && s.functions[m.Function] != nil {
				s.callMethod(r.to, m.Function, nil)
			}
		}
	}
}

// callFormatters calls the methods through which fmt makes text that is not only logged.
func (s step) callFormatters(name string, operands []ref) {
	if !hasPrefix(name, "fmt.Sprint", "fmt.Append", "fmt.Fprint") || s.in.Harmless {
		return
	}
	for _, r := range targets(operands) {
		if method := r.to.method("String"); s.functions[method] != nil {
			s.callMethod(r.to, method, nil)
		}
	}
}

// assumeEngine knows the engine's functions that lend memory or take simulation code.
func (s step) assumeEngine(name string, args [][]ref) (results []ref, known bool) {
	switch name {
	case "sim.ComponentHandle.Read", "sim/physics.Space.Read":
		return pointerTo(s.theLent), true
	case "sim.ComponentHandle.Write":
		return pointerTo(s.theState), true
	case "sim.Join1", "sim.Join2", "sim.Join3", "sim.Join4":
		return s.join(args[:name[len(name)-1]-'0']), true
	case "sim.AssetHandle.Get", "sim.MemoHandle.Get", "sim/anim.Library.Clips", "sim/anim.Library.Read":
		return pointerTo(s.theAsset), true
	case "sim/anim.Library.Advance":
		s.store(args[2], nil)
		return pointerTo(s.theAsset), true
	case "sim.List.Items":
		return args[0], true
	case "sim.Cache":
		handle := pointerTo(s.make(opaque))
		s.root(args[1], nil, s.memoryOf(handle, cache))
		return handle, true
	case "sim.Memo":
		s.root(args[3], pointerTo(s.theAsset))
		return pointerTo(s.make(opaque)), true
	case "sim.CacheHandle.Get":
		return s.memoryOf(args[0], cache), true
	case "sim.ScratchHandle.Make", "sim.ScratchHandle.Take", "sim.ScratchHandle.All":
		return s.memoryOf(args[0], scratch), true
	case "sim.ScratchHandle.Append":
		s.store(s.memoryOf(args[0], scratch), args[2])
		return nil, true
	case "sim/physics.Space.StepWith":
		s.root(args[1])
		return nil, true
	case "sim.World.Run":
		for _, r := range targets(args[1]) {
			r.to.once = true
		}
		return nil, true
	}
	if hasPrefix(name, "sim.Query") { // a query is its own iterator
		return args[0], true
	}
	if slices.ContainsFunc(slices.Concat(args...), func(r ref) bool { return r.to == s.theFrame }) {
		switch s.in.Shape {
		case reference:
			return pointerTo(s.theState), true
		case callable:
			return pointerTo(s.states), true
		}
	}
	return nil, false
}

// join returns a query, whose content is the row that it yields.
func (s step) join(accesses [][]ref) []ref {
	query := s.make(opaque)
	for i, access := range accesses {
		if len(accesses) > 1 {
			access = wrap(access, string(rune('A'+i))+".")
		}
		s.fill(query, access)
	}
	return pointerTo(query)
}

// memoryOf returns what a world keeps for a handle.
func (p *program) memoryOf(handle []ref, k kind) (refs []ref) {
	for _, r := range targets(handle) {
		key := handleKey{r.to, k}
		if p.handled[key] == nil {
			p.handled[key] = p.newObject(k, nil, nil)
		}
		refs = append(refs, ref{to: p.handled[key]})
	}
	return refs
}

type handleKey struct {
	handle *object
	kind   kind
}
