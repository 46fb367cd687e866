package vet

import (
	"go/types"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

const engine = "github.com/retick/retick/"

// trusted reports whether a package outside the standard library is taken at its word.
func trusted(pkg string) bool {
	rest, ours := strings.CutPrefix(pkg, engine)
	if !ours {
		return pkg == "github.com/cespare/xxhash/v2" // the engine's own hash
	}
	return !strings.HasPrefix(rest, "examples") && !strings.Contains(rest, "testdata/")
}

// nameOf returns an object's package, its receiver's type if it has one, and its name.
func nameOf(object types.Object) string {
	if object == nil {
		return ""
	}
	if signature, ok := object.Type().(*types.Signature); ok && signature.Recv() != nil {
		if _, isFunc := object.(*types.Func); isFunc {
			return typeName(signature.Recv().Type()) + "." + object.Name()
		}
	}
	if object.Pkg() == nil {
		return object.Name()
	}
	return object.Pkg().Path() + "." + object.Name()
}

// typeName returns the name of a type or of what it points to, without type arguments.
func typeName(t types.Type) string {
	if named, ok := pointee(t).(*types.Named); ok {
		return nameOf(named.Obj())
	}
	return ""
}

func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

// splitName parts a name into its package and the rest.
func splitName(name string) (pkg, member string) {
	folder, base := path.Split(name)
	pkg, member, _ = strings.Cut(base, ".")
	return folder + pkg, member
}

// shortName returns a name as code would spell it.
func shortName(name string) string { return path.Base(strings.Replace(name, "/v2.", ".", 1)) }

func declared(fn *ssa.Function) *ssa.Function {
	if origin := fn.Origin(); origin != nil {
		return origin
	}
	return fn
}

// isWrapper reports whether a function only adapts a method's receiver.
func isWrapper(fn *ssa.Function) bool {
	return hasPrefix(fn.Synthetic, "wrapper", "bound", "thunk")
}

func functionName(fn *ssa.Function) string {
	switch fn = declared(fn); {
	case isWrapper(fn):
		return fn.String() + "$wrapper"
	case fn.Parent() != nil:
		return functionName(fn.Parent()) + fn.Name()[strings.LastIndex(fn.Name(), "$"):]
	case fn.Object() == nil || strings.HasPrefix(fn.Name(), "init#"):
		return fn.String()
	}
	return nameOf(fn.Object())
}

func label(fn *ssa.Function) string {
	switch {
	case isWrapper(fn):
		return ""
	case fn.Parent() == nil:
		member, _, _ := strings.Cut(strings.TrimPrefix(functionName(fn), fn.Pkg.Pkg.Path()), "#")
		return fn.Pkg.Pkg.Name() + member
	case fn.Synthetic != "": // the body of a loop
		return label(fn.Parent())
	}
	return label(fn.Parent()) + ".func" + fn.Name()[strings.LastIndex(fn.Name(), "$")+1:]
}

// isHandle reports whether a name is that of one of the engine's handles, or of its method.
func isHandle(name string) bool {
	member, ours := strings.CutPrefix(name, engine)
	return ours && (strings.Contains(member, "Handle") || hasPrefix(member, "sim.Query", "sim.membership", "sim/physics.Space", "sim/anim.Library"))
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
