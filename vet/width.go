package vet

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"math/bits"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// Nearly any int could overflow, and nearly none does. These rules know the shapes of the
// code in which it is meant to, or likely to: hashes, generators, and 64-bit values.

func kindOf(t types.Type) types.BasicKind {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Kind()
	}
	return types.Invalid
}

func isWord(t types.Type) bool {
	kind := kindOf(t)
	return kind == types.Int || kind == types.Uint || kind == types.Uintptr
}

func isWide(t types.Type) bool { return kindOf(t) == types.Int64 || kindOf(t) == types.Uint64 }

// magnitude returns the size of an integer constant, and whether v is one.
func magnitude(v ssa.Value) (uint64, bool) {
	c, ok := v.(*ssa.Const)
	if !ok || c.Value == nil || c.Value.Kind() != constant.Int {
		return 0, false
	}
	if n, exact := constant.Int64Val(c.Value); exact {
		return uint64(max(n, -n)), true
	}
	return math.MaxUint64, true
}

// wraps reports whether an operation is of the kind that relies on overflow.
func wraps(in *ssa.BinOp) bool {
	switch in.Op {
	case token.MUL:
		return scrambles(in, in.X, in.Y) || scrambles(in, in.Y, in.X)
	case token.SHL, token.SHR:
		count, known := magnitude(in.Y)
		return known && (count >= 32 || in.Op == token.SHL && mixesWithItself(in, count))
	}
	return false
}

// scrambles knows a hash's factor from a unit's by its being large and not round, or else
// odd and applied again and again.
func scrambles(product *ssa.BinOp, x, factor ssa.Value) bool {
	n, known := magnitude(factor)
	if !known || n%10 == 0 || bits.OnesCount64(n) == 1 {
		return false
	}
	return n > 1<<16 || n >= 31 && n%2 == 1 && feedsBack(product, x, 4)
}

// feedsBack reports whether v becomes the x of a later round without being reduced.
func feedsBack(v, x ssa.Value, steps int) bool {
	return steps > 0 && slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.Phi:
			return comesFrom(x, user) || feedsBack(user, x, steps-1)
		case *ssa.Store:
			return comesFrom(x, user.Addr)
		case *ssa.BinOp:
			return (user.Op == token.ADD || user.Op == token.SUB || user.Op == token.XOR) && feedsBack(user, x, steps-1)
		}
		return false
	})
}

// comesFrom reports whether x is a variable, or what an address holds, perhaps mixed with more.
func comesFrom(x, origin ssa.Value) bool {
	switch x := x.(type) {
	case *ssa.BinOp:
		return (x.Op == token.ADD || x.Op == token.XOR) && (comesFrom(x.X, origin) || comesFrom(x.Y, origin))
	case *ssa.UnOp:
		return same(x.X, origin)
	}
	return x == origin
}

// same reports whether two values are spelled alike.
func same(a, b ssa.Value) bool {
	switch a := a.(type) {
	case *ssa.UnOp:
		b, ok := b.(*ssa.UnOp)
		return ok && a.Op == b.Op && same(a.X, b.X)
	case *ssa.FieldAddr:
		b, ok := b.(*ssa.FieldAddr)
		return ok && a.Field == b.Field && same(a.X, b.X)
	}
	return a == b
}

// mixesWithItself knows x ^= x << n, and h = h<<5 + h.
func mixesWithItself(shift *ssa.BinOp, count uint64) bool {
	return slices.ContainsFunc(*shift.Referrers(), func(user ssa.Instruction) bool {
		mix, ok := user.(*ssa.BinOp)
		if !ok || !same(mix.X, shift.X) && !same(mix.Y, shift.X) {
			return false
		}
		return mix.Op == token.XOR || count >= 5 && (mix.Op == token.ADD || mix.Op == token.SUB) && feedsBack(mix, shift.X, 4)
	})
}

// mayNotFit reports whether a value may need more than 31 bits where it is converted.
func mayNotFit(v ssa.Value, conversion ssa.Instruction) bool {
	if call, ok := v.(*ssa.Call); ok && kindOf(v.Type()) == types.Uint32 { // all of whose bits are used
		name := calleeName(&call.Call)
		return kindOf(conversion.(ssa.Value).Type()) == types.Int && (strings.HasSuffix(name, "32") || strings.HasPrefix(name, "hash/"))
	}
	return !isSmall(v, 4) && !isCompared(v, conversion)
}

func isSmall(v ssa.Value, steps int) bool {
	if n, known := magnitude(v); known {
		return n <= 1<<31
	}
	if !isWide(v.Type()) || typeName(v.Type()) == "time.Duration" && isQuotient(v) {
		return true
	}
	small := func(v ssa.Value) bool { return steps > 0 && isSmall(v, steps-1) }
	switch v := v.(type) {
	case *ssa.Convert:
		return small(v.X)
	case *ssa.ChangeType:
		return small(v.X)
	case *ssa.Phi:
		return !slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !small(edge) })
	case *ssa.Call:
		if builtin, ok := v.Call.Value.(*ssa.Builtin); ok {
			return builtin.Name() == "min" && slices.ContainsFunc(v.Call.Args, small) || !slices.ContainsFunc(v.Call.Args, func(arg ssa.Value) bool { return !small(arg) })
		}
		return hasPrefix(calleeName(&v.Call), "time.Duration.Milliseconds")
	case *ssa.BinOp:
		switch count, _ := magnitude(v.Y); v.Op {
		case token.REM, token.AND:
			return small(v.X) || small(v.Y)
		case token.SHR:
			return count >= 32 || small(v.X)
		case token.QUO: // widened only so that a product could be scaled back
			product, ok := v.X.(*ssa.BinOp)
			return count >= 1<<32 || small(v.X) || ok && small(product.X) && small(product.Y)
		case token.ADD, token.SUB:
			return small(v.X) && small(v.Y)
		}
	}
	return false
}

func isQuotient(v ssa.Value) bool {
	operation, ok := v.(*ssa.BinOp)
	return ok && operation.Op == token.QUO
}

// isCompared reports whether a value's size was tested before an instruction.
func isCompared(v ssa.Value, before ssa.Instruction) bool {
	for block := before.Block().Idom(); block != nil; block = block.Idom() {
		branch, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If)
		if !ok {
			continue
		}
		test, ok := branch.Cond.(*ssa.BinOp)
		if !ok || test.Op == token.EQL || test.Op == token.NEQ {
			continue
		}
		if limit, known := magnitude(test.Y); same(test.X, v) && (!known || limit > 0) || same(test.Y, v) {
			return true
		}
	}
	return false
}
