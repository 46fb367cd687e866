package vet

import (
	"go/types"
	"slices"
	"strconv"
)

func shapeOf(t types.Type) shape {
	switch typeName(t) {
	case engine + "sim.Frame":
		return frameShape
	case engine + "sim.View", engine + "sim.World", engine + "sim.Bot":
		return viewShape
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return plain
	case *types.Pointer, *types.Slice:
		return reference
	case *types.Signature:
		return callable
	case *types.Array:
		if shapeOf(t.Elem()) != plain {
			return compound
		}
		return plain
	case *types.Struct:
		for field := range t.Fields() {
			if shapeOf(field.Type()) != plain {
				return compound
			}
		}
		return plain
	}
	return compound
}

// isBasic reports whether a type, or all that a type parameter allows, is of a basic kind.
func isBasic(t types.Type, info types.BasicInfo) bool {
	allowed := terms(t)
	return len(allowed) > 0 && !slices.ContainsFunc(allowed, func(t types.Type) bool {
		basic, ok := t.(*types.Basic)
		return !ok || basic.Info()&info == 0
	})
}

// terms returns the underlying type, or those that a type parameter's constraint names.
func terms(t types.Type) (all []types.Type) {
	switch u := t.Underlying().(type) {
	case *types.Union:
		for term := range u.Terms() {
			all = append(all, terms(term.Type())...)
		}
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			all = append(all, terms(embedded)...)
		}
	default:
		all = append(all, u)
	}
	return all
}

// underlying is Underlying, but for a type parameter it is that of the first type allowed.
func underlying(t types.Type) types.Type { return append(terms(t), t.Underlying())[0] }

func isMap(t types.Type) bool {
	_, ok := underlying(t).(*types.Map)
	return ok
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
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
