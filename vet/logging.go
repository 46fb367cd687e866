package vet

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

func isLogging(call *ssa.CallCommon) bool {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return strings.HasPrefix(builtin.Name(), "print")
	}
	name := calleeName(call)
	if hasPrefix(name, "fmt.Fprint", "os.File.Write") {
		return isTerminal(call.Args[0])
	}
	return hasPrefix(name, "log.", "log/slog.", "fmt.Print")
}

func isTerminal(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.MakeInterface:
		return isTerminal(v.X)
	case *ssa.UnOp:
		return isTerminal(v.X)
	case *ssa.Global:
		return v.String() == "os.Stderr" || v.String() == "os.Stdout"
	}
	return false
}

// onlyComputes reports whether a call does nothing but return a value.
func onlyComputes(call *ssa.CallCommon) bool {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return slices.Contains([]string{"len", "min", "max"}, builtin.Name())
	}
	return hasPrefix(calleeName(call), "time.Since", "time.Time.", "time.Duration.", "math.", "fmt.Sprint", "fmt.Errorf", "strconv.Format",
		engine+"fixed.Num.", engine+"fixed.Vec.", engine+"sim.state.", engine+"sim.View.", engine+"sim.Entity.")
}

// onlyLogged reports whether a value is used, and only for a log or a panic.
func onlyLogged(v ssa.Value) bool { return loggedWithin(v, 12) }

func loggedWithin(v ssa.Value, steps int) bool {
	users := *v.Referrers()
	return steps > 0 && len(users) > 0 && !slices.ContainsFunc(users, func(user ssa.Instruction) bool { return !logs(user, steps-1) })
}

func logs(in ssa.Instruction, steps int) bool {
	switch in := in.(type) {
	case *ssa.Panic:
		return true
	case *ssa.If:
		return guardsLog(in)
	case *ssa.Call:
		if isLogging(&in.Call) {
			return true
		}
		return onlyComputes(&in.Call) && loggedWithin(in, steps)
	case *ssa.Store:
		if list := argumentList(in); list != nil {
			users := *list.Referrers()
			return logs(users[len(users)-1], steps) // the last slices it for the call
		}
	case *ssa.BinOp, *ssa.UnOp, *ssa.Convert, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.Extract, *ssa.Slice:
		return loggedWithin(in.(ssa.Value), steps)
	}
	return false
}

// argumentList returns the arguments of a variadic call, if a store is to one of them.
func argumentList(store *ssa.Store) *ssa.Alloc {
	if item, ok := store.Addr.(*ssa.IndexAddr); ok {
		if list, ok := item.X.(*ssa.Alloc); ok && list.Comment == "varargs" {
			return list
		}
	}
	return nil
}

// guardsLog reports whether a branch decides only whether something is logged.
func guardsLog(branch *ssa.If) bool {
	then, after := branch.Block().Succs[0], branch.Block().Succs[1]
	skipping := slices.Index(after.Preds, branch.Block())
	for _, block := range branch.Parent().Blocks {
		if !then.Dominates(block) {
			continue
		}
		escapes := func(next *ssa.BasicBlock) bool { return next != after && !then.Dominates(next) }
		if slices.ContainsFunc(block.Instrs, hasEffect) || slices.ContainsFunc(block.Succs, escapes) {
			return false
		}
		for _, in := range after.Instrs {
			if phi, ok := in.(*ssa.Phi); ok && slices.Contains(after.Preds, block) && phi.Edges[slices.Index(after.Preds, block)] != phi.Edges[skipping] {
				return false
			}
		}
	}
	return true
}

func hasEffect(in ssa.Instruction) bool {
	switch in := in.(type) {
	case ssa.CallInstruction:
		return !isLogging(in.Common()) && !onlyComputes(in.Common())
	case *ssa.Store:
		return argumentList(in) == nil
	case *ssa.MapUpdate, *ssa.Send, *ssa.Return, *ssa.Panic:
		return true
	}
	return false
}
