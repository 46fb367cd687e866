package vet

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// keyField is where a map holds its keys, apart from its values.
const keyField = "(key)."

// A lowering turns one function into instructions.
type lowering struct {
	*source
	out       *function
	registers map[ssa.Value]register
	at        Position        // of the instruction at hand, or the nearest before it
	block     *ssa.BasicBlock // that holds it
}

func (s *source) lower(fn *ssa.Function) *function {
	out := &function{
		Name: functionName(fn), Label: label(fn), Registers: int(firstParam),
		Captures: len(fn.FreeVars), Literal: fn.Parent() != nil || len(fn.FreeVars) > 0,
	}
	l := &lowering{source: s, out: out, registers: map[ssa.Value]register{}}
	for _, param := range fn.Params {
		l.register(param)
		out.Params = append(out.Params, shapeOf(param.Type()))
	}
	for _, variable := range fn.FreeVars {
		l.register(variable)
	}
	out.Steps = slices.Contains(out.Params, frameShape) || advances(fn)
	if fn.Synthetic == "package initializer" {
		l.declareGlobals()
	}
	for _, l.block = range fn.Blocks {
		for _, in := range l.block.Instrs {
			if in.Pos().IsValid() && out.Label != "" {
				l.at = s.position(in.Pos())
			}
			if !s.inTest(in.Pos()) {
				l.instruction(in)
				l.hazards(in)
			}
		}
	}
	l.constantsIn(fn.Syntax())
	return out
}

// advances reports whether a function is the step of a game without the ECS, and not a
// wrapper of another's.
func advances(fn *ssa.Function) bool {
	if fn.Name() != "Advance" || len(fn.Params) != 2 || fn.Params[1].Type().String() != "[]"+engine+"input.Seat" {
		return false
	}
	return !slices.ContainsFunc(*fn.Params[1].Referrers(), func(in ssa.Instruction) bool {
		call, ok := in.(*ssa.Call)
		return ok && (call.Call.IsInvoke() || calleeName(&call.Call) == engine+"sim.World.Advance")
	})
}

func (l *lowering) temporary() register {
	l.out.Registers++
	return register(l.out.Registers - 1)
}

// emit adds an instruction, and returns its Dst.
func (l *lowering) emit(in instruction) register {
	if in.Op > opAddress && in.Op != opGlobal && in.At.File == "" {
		in.At = l.at
	}
	l.out.Code = append(l.out.Code, in)
	return in.Dst
}

// derive adds an instruction whose result goes to a new register.
func (l *lowering) derive(op op, name string, args ...register) register {
	return l.emit(instruction{Op: op, Dst: l.temporary(), Name: name, Args: args})
}

func (l *lowering) register(v ssa.Value) register {
	switch v := v.(type) {
	case nil, *ssa.Const, *ssa.Builtin:
		return nothing
	case *ssa.Function:
		return l.functionValue(l.temporary(), v, nil)
	}
	if r, ok := l.registers[v]; ok {
		return r
	}
	r := l.temporary()
	l.registers[v] = r
	if variable, ok := v.(*ssa.Global); ok && variable.Object() != nil {
		l.emit(instruction{Op: opGlobal, Dst: r, Name: nameOf(variable.Object()), Text: variable.Object().Pkg().Path()})
	}
	return r
}

func (l *lowering) all(values ...ssa.Value) []register {
	registers := make([]register, len(values))
	for i, v := range values {
		registers[i] = l.register(v)
	}
	return registers
}

func (l *lowering) define(v ssa.Value, op op, name string, args ...register) {
	harmless := op == opLoad && (isHandle(typeName(v.Type())) || onlyLogged(v))
	l.emit(instruction{Op: op, Dst: l.register(v), Shape: shapeOf(v.Type()), Name: name, Args: args, Harmless: harmless})
}

// defineFirst defines v, or the first of its two values if it has an "ok".
func (l *lowering) defineFirst(v ssa.Value, op op, name string, arg register) {
	pair, ok := v.Type().(*types.Tuple)
	if !ok {
		l.define(v, op, name, arg)
		return
	}
	first := l.emit(instruction{Op: op, Dst: l.temporary(), Shape: shapeOf(pair.At(0).Type()), Name: name, Args: []register{arg}})
	l.define(v, opWrap, element(0), first)
}

func (l *lowering) store(to, value register) {
	if conditions := l.conditions(l.block); conditions != nil {
		value = l.derive(opCopy, "", append(conditions, value)...)
	}
	l.emit(instruction{Op: opStore, Args: []register{to, value}})
}
