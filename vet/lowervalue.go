package vet

import (
	"go/token"

	"golang.org/x/tools/go/ssa"
)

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
		if field, ok := in.Addr.(*ssa.FieldAddr); ok {
			l.handOver(in.Val, typeName(field.X.Type())+"."+fieldOf(field.X.Type(), field.Field))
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
