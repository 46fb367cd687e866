package vet

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"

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

// conditions returns what decides whether a block runs. Checks for nil are left out, or all
// that follows a file's error would seem to come from the file.
func (l *lowering) conditions(block *ssa.BasicBlock) (registers []register) {
	for ; block != nil; block = block.Idom() {
		if !hasPrefix(block.Comment, "if.then", "if.else", "switch.body") {
			continue
		}
		for _, before := range block.Preds {
			if branch, ok := before.Instrs[len(before.Instrs)-1].(*ssa.If); ok && !checksNil(branch.Cond) {
				registers = append(registers, l.register(branch.Cond))
			}
		}
	}
	return registers
}

func checksNil(v ssa.Value) bool {
	test, ok := v.(*ssa.BinOp)
	return ok && shapeOf(test.Y.Type()) != plain
}

func element(i int) string { return strconv.Itoa(i) + "." }

func fieldOf(t types.Type, i int) string {
	if pointer, ok := underlying(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if fields, ok := underlying(t).(*types.Struct); ok {
		return fields.Field(i).Name() + "."
	}
	return element(i)
}

func (l *lowering) instruction(in ssa.Instruction) {
	switch in := in.(type) {
	case ssa.CallInstruction:
		l.call(in)
	case *ssa.Alloc:
		l.define(in, opNew, in.Comment)
	case *ssa.MakeMap, *ssa.MakeSlice, *ssa.MakeChan:
		l.define(in.(ssa.Value), opNew, "")
	case *ssa.MakeClosure:
		l.functionValue(l.register(in), in.Fn.(*ssa.Function), in.Bindings)
	case *ssa.MakeInterface:
		l.box(l.register(in), l.register(in.X), in.X.Type(), in.Type())
	case *ssa.TypeAssert:
		l.assertion(in)
	case *ssa.Field:
		l.define(in, opField, fieldOf(in.X.Type(), in.Field), l.register(in.X))
	case *ssa.Extract:
		l.define(in, opField, element(in.Index), l.register(in.Tuple))
	case *ssa.FieldAddr:
		l.define(in, opAddress, fieldOf(in.X.Type(), in.Field), l.register(in.X))
	case *ssa.UnOp:
		l.unary(in)
	case *ssa.Store:
		l.store(l.register(in.Addr), l.register(in.Val))
		if isRootField(in.Addr) {
			l.emit(instruction{Op: opRoot, Args: l.all(in.Val)})
		}
	case *ssa.Lookup:
		l.defineFirst(in, opLoad, "", l.register(in.X))
	case *ssa.MapUpdate:
		l.store(l.register(in.Map), l.derive(opCopy, "", l.register(in.Value), l.derive(opWrap, keyField, l.register(in.Key))))
	case *ssa.Range:
		l.emit(instruction{Op: opCopy, Dst: l.register(in), Args: l.all(in.X)})
	case *ssa.Next:
		entry := l.derive(opLoad, "", l.register(in.Iter))
		l.define(in, opWrap, element(1), l.derive(opField, keyField, entry))
		l.define(in, opWrap, element(2), entry)
	case *ssa.Return:
		l.results(in)
	case *ssa.Phi:
		args := l.all(in.Edges...)
		for _, before := range in.Block().Preds {
			args = append(args, l.conditions(before)...)
		}
		l.define(in, opCopy, "", args...)
	case ssa.Value: // arithmetic, conversions, indexing and slicing
		var args []register
		for _, operand := range in.(ssa.Instruction).Operands(nil) {
			args = append(args, l.register(*operand))
		}
		l.define(in, opCopy, "", args...)
	}
}

func (l *lowering) unary(in *ssa.UnOp) {
	if in.Op != token.MUL {
		l.define(in, opCopy, "", l.register(in.X))
	} else if stored := lastStored(in); stored != nil {
		l.define(in, opCopy, "", l.register(stored))
	} else {
		l.define(in, opLoad, "", l.register(in.X))
	}
}

func (l *lowering) results(in *ssa.Return) {
	for i, v := range in.Results {
		name := element(i)
		if len(in.Results) == 1 {
			name = ""
		}
		l.emit(instruction{Op: opWrap, Dst: result, Name: name, Args: l.all(v)})
	}
	if conditions := l.conditions(l.block); conditions != nil && len(in.Results) == 1 {
		l.emit(instruction{Op: opCopy, Dst: result, Args: conditions})
	}
}

// isRootField reports whether an address is that of simulation code without a Frame.
func isRootField(v ssa.Value) bool {
	field, ok := v.(*ssa.FieldAddr)
	if !ok {
		return false
	}
	switch typeName(field.X.Type()) + "." + fieldOf(field.X.Type(), field.Field) {
	case engine + "sim.Game.Accept.", engine + "input.Options.Validate.", engine + "input.Options.Predict.", engine + "input.Options.Serializer.":
		return true
	}
	return false
}
