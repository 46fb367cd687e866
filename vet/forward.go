package vet

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// lastStored returns the value that a load from a local variable is sure to give, or nil.
// Linking knows no order, so without this a slice that was replaced by its clone would
// still seem to be the original.
func lastStored(load *ssa.UnOp) ssa.Value {
	variable, path := localPath(load.X)
	if variable == nil || shapeOf(load.Type()) == plain {
		return nil
	}
	stores, ok := storesTo(variable, path)
	if !ok || len(stores) < 2 {
		return nil
	}
	for _, last := range stores {
		_, written := localPath(last.Addr)
		later := func(other *ssa.Store) bool { return other != last && !precedes(other, last) }
		if written == path && precedes(last, load) && !slices.ContainsFunc(stores, later) {
			return last.Val
		}
	}
	return nil
}

// localPath returns the local variable that an address lies in, and the fields that lead there.
func localPath(v ssa.Value) (*ssa.Alloc, string) {
	switch v := v.(type) {
	case *ssa.Alloc:
		return v, ""
	case *ssa.FieldAddr:
		variable, path := localPath(v.X)
		return variable, path + element(v.Field)
	}
	return nil, ""
}

// storesTo returns the stores through an address that touch a path, and whether that is
// all. A function that is given the address is trusted not to put back what was replaced.
func storesTo(address ssa.Value, path string) (stores []*ssa.Store, complete bool) {
	for _, in := range *address.Referrers() {
		switch in := in.(type) {
		case *ssa.UnOp, *ssa.Call:
		case *ssa.Store:
			if in.Addr != address {
				return nil, false
			}
			stores = append(stores, in)
		case *ssa.FieldAddr:
			if _, field := localPath(in); overlap(field, path) {
				more, ok := storesTo(in, path)
				if !ok {
					return nil, false
				}
				stores = append(stores, more...)
			}
		case *ssa.MakeClosure:
			inside := in.Fn.(*ssa.Function).FreeVars[slices.Index(in.Bindings, address)]
			if more, ok := storesTo(inside, ""); !ok || len(more) > 0 {
				return nil, false
			}
		default:
			return nil, false
		}
	}
	return stores, true
}

func overlap(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }

// precedes reports whether every way to b passes a.
func precedes(a, b ssa.Instruction) bool {
	if a.Block() != b.Block() {
		return a.Block().Dominates(b.Block())
	}
	return slices.Index(a.Block().Instrs, a) < slices.Index(a.Block().Instrs, b)
}
