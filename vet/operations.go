package vet

import (
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// hazards notes what is wrong with an operation in itself, whatever its operands point to.
func (l *lowering) hazards(in ssa.Instruction) {
	hazard, text := l.hazardOf(in)
	if hazard == "" {
		return
	}
	var dst register
	if v, ok := in.(ssa.Value); ok {
		if hazard != goroutine && onlyLogged(v) {
			return
		}
		dst = l.register(v)
	}
	l.emit(instruction{Op: opHazard, Dst: dst, Name: string(hazard), Text: text})
}

func (l *lowering) hazardOf(in ssa.Instruction) (Hazard, string) {
	switch in := in.(type) {
	case *ssa.Go:
		return goroutine, "starts a goroutine, which runs when the scheduler likes"
	case *ssa.Select:
		return goroutine, "select picks a ready case at random"
	case *ssa.Send:
		return goroutine, "sends on a channel, which no rollback takes back"
	case *ssa.Range:
		if isMap(in.X.Type()) && !l.harmless[in.Pos()] {
			return mapOrder, "ranges over a map, whose order is random"
		}
	case *ssa.UnOp:
		if in.Op == token.ARROW {
			return goroutine, "receives from a channel, whose order depends on the scheduler"
		}
		if variable, ok := in.X.(*ssa.Global); ok {
			return variableHazard(variable.String())
		}
	case *ssa.BinOp:
		if in.Op == token.MUL && isFloat(in.Type()) && !l.harmless[in.Pos()] && mayFuse(in) {
			return float, "multiplies floats, which some processors fuse with an addition and round differently"
		}
		if isWord(in.Type()) && wraps(in) {
			return intWidth, "can overflow " + in.Type().Underlying().String() + ", which has 32 bits on some platforms and 64 on others"
		}
	case *ssa.Convert:
		return conversionHazard(in, in.X)
	case *ssa.MultiConvert:
		return conversionHazard(in, in.X)
	case *ssa.Call:
		if printsAddress(&in.Call) {
			return address, "formats an address with %p, and addresses differ from run to run"
		}
	}
	return "", ""
}

func isFloat(t types.Type) bool { return isBasic(t, types.IsFloat|types.IsComplex) }

// mayFuse reports whether a product can reach an addition. Inlining lets it do so through
// calls, results and local structs.
func mayFuse(product *ssa.BinOp) bool {
	return slices.ContainsFunc(*product.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.BinOp:
			return user.Op == token.ADD || user.Op == token.SUB
		case *ssa.Convert, *ssa.MakeInterface:
			return false
		}
		return true
	})
}

func conversionHazard(in ssa.Value, from ssa.Value) (Hazard, string) {
	if isFloat(from.Type()) && isBasic(in.Type(), types.IsInteger) {
		return float, "converts a float to an integer, which platforms do differently when it is out of range"
	}
	if isWord(in.Type()) && mayNotFit(from, in.(ssa.Instruction)) {
		return intWidth, "converts " + from.Type().Underlying().String() + " to " + in.Type().Underlying().String() + ", which has 32 bits on some platforms"
	}
	return "", ""
}

var pointerVerb = regexp.MustCompile(`%[-+# 0-9]*p`)

func printsAddress(call *ssa.CallCommon) bool {
	if name := calleeName(call); !strings.HasPrefix(name, "fmt.") || !strings.HasSuffix(name, "f") || isLogging(call) {
		return false
	}
	format, ok := call.Args[len(call.Args)-2].(*ssa.Const)
	return ok && pointerVerb.MatchString(strings.ReplaceAll(constant.StringVal(format.Value), "%%", ""))
}
