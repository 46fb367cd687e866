package project

import (
	"fmt"
	"go/constant"
	"go/types"
	"iter"
	"slices"
	"strconv"
	"strings"
)

func isPublic(path string) bool {
	name, ours := strings.CutPrefix(path, module)
	parts := strings.Split(name, "/")
	return ours && !slices.Contains(parts, "internal") && parts[0] != "cmd" && parts[0] != "examples"
}

// isCallable reports whether another module can call a method, or have one like it.
func isCallable(method *types.Func) bool {
	parameters := method.Signature().Params()
	return method.Exported() && (parameters.Len() == 0 || parameters.At(0).Type().String() != module+"internal/backstage.Pass")
}

// A listing has a line for each thing that a user's code can depend on. A change that could
// break such code loses a line, and any other at most adds some. Types are spelled here and not
// by go/types, whose wording may change with Go, and has the names of parameters.
type listing struct {
	lines  []string
	pkg    *types.Package
	hidden []*types.TypeName // that cannot be imported, but that the package hands out
}

func (l *listing) add(name, format string, args ...any) {
	l.lines = append(l.lines, strings.TrimPrefix(l.pkg.Path(), module)+": "+name+" "+fmt.Sprintf(format, args...))
}

func (l *listing) addPackage(pkg *types.Package) {
	l.pkg, l.hidden = pkg, nil
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			l.addObject(object)
		}
	}
	for i := 0; i < len(l.hidden); i++ { //nolint:intrange // each may bring more, which a range would miss
		l.addObject(l.hidden[i])
	}
}

func (l *listing) addObject(object types.Object) {
	switch name := l.nameOf(object); object := object.(type) {
	case *types.Const:
		value := object.Val().ExactString()
		if object.Val().Kind() == constant.String {
			value = strconv.QuoteToASCII(constant.StringVal(object.Val()))
		}
		l.add(name, "const %s = %s", l.spell(object.Type()), value)
	case *types.Var:
		l.add(name, "var %s", l.spell(object.Type()))
	case *types.Func:
		l.add(name, "func%s%s", l.typeParameters(object.Signature().TypeParams()), l.signature(object.Signature()))
	case *types.TypeName:
		if alias, ok := object.Type().(*types.Alias); ok {
			l.add(name, "type%s = %s", l.typeParameters(alias.TypeParams()), l.spell(alias))
		} else {
			l.addType(name, object.Type().(*types.Named))
		}
	}
}

func (l *listing) addType(name string, t *types.Named) {
	shape := "struct"
	switch under := t.Underlying().(type) {
	case *types.Struct:
		l.addFields(name, t, under, map[*types.Struct]bool{})
		if types.Comparable(t) {
			l.add(name, "is comparable")
		}
	case *types.Interface:
		// Users may implement it, so this line has every method. They cannot if one is unexported.
		shape = "interface { " + strings.Join(append(each(under.Methods(), (*types.Func).Name), l.constraints(under)...), "; ") + " }"
		if slices.ContainsFunc(slices.Collect(under.Methods()), func(m *types.Func) bool { return !isCallable(m) }) {
			shape = "sealed interface"
		}
	default:
		shape = l.spell(under)
	}
	l.add(name, "type%s %s", l.typeParameters(t.TypeParams()), shape)

	onValues := types.NewMethodSet(t)
	methods := types.NewMethodSet(types.NewPointer(t))
	if types.IsInterface(t) {
		methods = onValues
	}
	for method := range methods.Methods() {
		if m := method.Obj().(*types.Func); isCallable(m) {
			l.add(name+"."+m.Name(), "method%s", l.signature(method.Type().(*types.Signature)))
			if !types.IsInterface(t) && onValues.Lookup(nil, m.Name()) != nil {
				l.add(name+"."+m.Name(), "needs no pointer")
			}
		}
	}
}

// addFields lists the fields of a struct that can be selected on t, which is it or embeds it.
func (l *listing) addFields(name string, t *types.Named, s *types.Struct, seen map[*types.Struct]bool) {
	seen[s] = true
	for i := range s.NumFields() {
		field := s.Field(i)
		if selected, path, _ := types.LookupFieldOrMethod(t, true, nil, field.Name()); field.Exported() && selected == field {
			text := strings.TrimSpace(l.spell(field.Type()) + " " + s.Tag(i))
			if len(path) > 1 { // so a literal cannot name it
				text += ", promoted"
			}
			l.add(name+"."+field.Name(), "field %s", text)
		}
		embedded := field.Type()
		if pointer, ok := embedded.Underlying().(*types.Pointer); ok {
			embedded = pointer.Elem()
		}
		if inner, ok := embedded.Underlying().(*types.Struct); ok && field.Embedded() && !seen[inner] {
			l.addFields(name, t, inner, seen)
		}
	}
}

func (l *listing) nameOf(object types.Object) string {
	if object.Pkg() == nil || object.Pkg() == l.pkg {
		return object.Name()
	}
	return strings.TrimPrefix(object.Pkg().Path(), module) + "." + object.Name()
}

func (l *listing) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return strings.Replace(types.Typ[t.Kind()].Name(), "uint8", "byte", 1)
	case *types.Named:
		return l.named(t)
	case *types.TypeParam:
		return fmt.Sprint("$", t.Index()+1)
	case *types.Pointer:
		return "*" + l.spell(t.Elem())
	case *types.Slice:
		return "[]" + l.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), l.spell(t.Elem()))
	case *types.Map:
		return "map[" + l.spell(t.Key()) + "]" + l.spell(t.Elem())
	case *types.Chan:
		return map[types.ChanDir]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + l.spell(t.Elem())
	case *types.Signature:
		return "func" + l.signature(t)
	case *types.Struct:
		return "struct{" + strings.Join(each(t.Fields(), func(f *types.Var) string { return f.Name() + " " + l.spell(f.Type()) }), "; ") + "}"
	case *types.Interface:
		if t.Empty() {
			return "any"
		}
		methods := each(t.Methods(), func(m *types.Func) string { return m.Name() + l.signature(m.Signature()) })
		return "interface{" + strings.Join(append(methods, l.constraints(t)...), "; ") + "}"
	case *types.Union:
		return strings.Join(each(t.Terms(), func(term *types.Term) string {
			return map[bool]string{true: "~"}[term.Tilde()] + l.spell(term.Type())
		}), " | ")
	}
	panic(fmt.Sprintf("the listing cannot spell a %T", t))
}

func (l *listing) named(t *types.Named) string {
	object := t.Obj()
	if pkg := object.Pkg(); pkg != nil && strings.HasPrefix(pkg.Path(), module) && (!object.Exported() || !isPublic(pkg.Path())) && !slices.Contains(l.hidden, object) {
		l.hidden = append(l.hidden, object)
	}
	if t.TypeArgs().Len() == 0 {
		return l.nameOf(object)
	}
	return l.nameOf(object) + "[" + strings.Join(each(t.TypeArgs().Types(), l.spell), ", ") + "]"
}

// constraints returns what an interface asks for besides methods.
func (l *listing) constraints(t *types.Interface) (terms []string) {
	for embedded := range t.EmbeddedTypes() {
		if inner, ok := embedded.Underlying().(*types.Interface); !ok || !inner.IsMethodSet() {
			terms = append(terms, l.spell(embedded))
		}
	}
	return terms
}

func (l *listing) typeParameters(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	return "[" + strings.Join(each(list.TypeParams(), func(p *types.TypeParam) string { return l.spell(p) + " " + l.spell(p.Constraint()) }), ", ") + "]"
}

func (l *listing) signature(s *types.Signature) string {
	typeOf := func(v *types.Var) string { return l.spell(v.Type()) }
	parameters, results := each(s.Params().Variables(), typeOf), strings.Join(each(s.Results().Variables(), typeOf), ", ")
	if last := len(parameters) - 1; s.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	if s.Results().Len() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace("(" + strings.Join(parameters, ", ") + ") " + results)
}

func each[T any](items iter.Seq[T], spell func(T) string) (words []string) {
	for item := range items {
		words = append(words, spell(item))
	}
	return words
}
