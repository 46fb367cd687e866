package vet

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// calleeName returns the name of a call's function or interface method, if it has one.
func calleeName(call *ssa.CallCommon) string {
	if call.IsInvoke() {
		return nameOf(call.Method)
	}
	if fn, ok := call.Value.(*ssa.Function); ok {
		return functionName(fn)
	}
	return ""
}

func (l *lowering) call(site ssa.CallInstruction) {
	call := site.Common()
	in := instruction{Op: opCall, Name: calleeName(call), Harmless: l.harmless[call.Pos()] || isLogging(call)}
	_, in.Detached = site.(*ssa.Go)
	if v := site.Value(); v != nil {
		in.Dst, in.Shape, in.Harmless = l.register(v), shapeOf(v.Type()), in.Harmless || onlyLogged(v)
	}
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		l.builtin(callee.Name(), in, call.Args)
		return
	case *ssa.Function:
		if callee.Pkg != nil && callee.Name() == "init" && callee.Signature.Recv() == nil {
			return // each package's initialiser is run when it is needed
		}
		in.Args = []register{l.mention(callee)}
	default:
		in.Args = l.all(callee)
	}
	if call.IsInvoke() {
		in.Op, in.Text = opInvoke, call.Method.Name()
		if isTypeParam(call.Value.Type()) {
			in.Op = opGeneric
		}
	}
	in.Args = append(in.Args, l.all(call.Args...)...)
	l.emit(in)
}

func (l *lowering) builtin(name string, in instruction, values []ssa.Value) {
	args := l.all(values...)
	switch name {
	case "append":
		l.append(in.Dst, values[0], args)
	case "copy":
		l.store(args[0], l.derive(opLoad, "", args[1]))
	case "clear", "delete":
		l.store(args[0], nothing)
	default:
		if name == "len" && isMap(values[0].Type()) {
			l.derive(opLoad, "", args[0])
		}
		l.emit(instruction{Op: opCopy, Dst: in.Dst, Shape: in.Shape, Args: args})
	}
}

func (l *lowering) append(dst register, slice ssa.Value, args []register) {
	grown := l.derive(opNew, "")
	l.emit(instruction{Op: opCopy, Dst: dst, Args: []register{grown}})
	l.store(grown, l.derive(opLoad, "", args[1]))
	cut, isCut := slice.(*ssa.Slice)
	if isCut && cut.Max != nil { // the idiom for a copy
		l.store(grown, l.derive(opLoad, "", args[0]))
		return
	}
	l.emit(instruction{Op: opCopy, Dst: dst, Args: args[:1]})
	if isShortened(slice, 2) {
		l.store(args[0], nothing)
	}
}

// isShortened reports whether a slice was cut short, so that appending overwrites the rest.
func isShortened(v ssa.Value, depth int) bool {
	if phi, ok := v.(*ssa.Phi); ok && depth > 0 {
		for _, edge := range phi.Edges {
			if isShortened(edge, depth-1) {
				return true
			}
		}
	}
	cut, ok := v.(*ssa.Slice)
	return ok && cut.High != nil && cut.Max == nil
}

// mention has a function lowered if nothing else will, and returns its type arguments.
func (l *lowering) mention(fn *ssa.Function) register {
	if fn.Parent() != nil {
		l.need(fn)
		return typeArgs
	}
	if isWrapper(fn) {
		l.need(fn)
	}
	if len(fn.TypeArgs()) == 0 {
		return nothing
	}
	boxes := l.temporary()
	for _, t := range fn.TypeArgs() {
		if isTypeParam(pointee(t)) {
			l.emit(instruction{Op: opCopy, Dst: boxes, Args: []register{typeArgs}})
		} else {
			l.box(boxes, nothing, t, nil)
		}
	}
	return boxes
}

func (l *lowering) functionValue(dst register, fn *ssa.Function, captures []ssa.Value) register {
	args := append([]register{l.mention(fn)}, l.all(captures...)...)
	return l.emit(instruction{Op: opFunc, Dst: dst, Name: functionName(fn), Args: args})
}

// box puts a value of type t in an interface of type as, which may be nil.
func (l *lowering) box(dst, value register, t, as types.Type) {
	in := instruction{Op: opBox, Dst: dst, Name: typeName(t), Args: []register{value, nothing}}
	if pkg, _ := splitName(in.Name); !trusted(pkg) && !types.IsInterface(t) {
		for selection := range l.program.MethodSets.MethodSet(t).Methods() {
			object := selection.Obj().(*types.Func)
			m := method{Name: object.Name(), Function: nameOf(object)}
			if fn := l.program.MethodValue(selection); fn != nil {
				m.Function = functionName(fn)
				if isWrapper(fn) {
					l.need(fn)
				} else if len(fn.TypeArgs()) > 0 && in.Args[1] == nothing {
					in.Args[1] = l.typesOf(fn)
				}
			}
			m.Asked = as != nil && l.program.MethodSets.MethodSet(as).Lookup(object.Pkg(), m.Name) != nil
			in.Methods = append(in.Methods, m)
		}
	}
	l.emit(in)
}

// typesOf is mention, for a method of a generic type. Such a type may be its own argument.
func (l *lowering) typesOf(fn *ssa.Function) register {
	for _, t := range fn.TypeArgs() {
		if strings.Contains(t.String(), "[") {
			return nothing
		}
	}
	return l.mention(fn)
}

func (l *lowering) assertion(in *ssa.TypeAssert) {
	if types.IsInterface(in.AssertedType) && !isTypeParam(in.AssertedType) {
		l.defineFirst(in, opCopy, "", l.register(in.X))
	} else {
		l.defineFirst(in, opUnbox, typeName(in.AssertedType), l.register(in.X))
	}
}

// handOver notes a value that is put in a field from which the engine will call it.
func (l *lowering) handOver(code ssa.Value, field string) {
	switch strings.TrimPrefix(field, engine) {
	case "sim.Game.Accept.", "input.Options.Validate.", "input.Options.Predict.", "input.Options.Serializer.":
		l.emit(instruction{Op: opRoot, Args: l.all(code)})
	case "sim/view.Options.Position.", "sim/view.Options.Angle.", "sim/view.Options.Key.":
		l.emit(instruction{Op: opLend, Args: l.all(code)})
	}
}
