package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// A mapLoop gathers what the body of a loop over a map does.
type mapLoop struct {
	*source
	at      inspector.Cursor
	loop    *ast.RangeStmt
	inputs  []ast.Expr        // all that it reads
	totals  []ast.Expr        // what outlasts a round, and so must not be read by another
	keyed   []ast.Expr        // the maps of which each round changes, and may read, its own entry
	changes map[string]string // the one way in which each total changes
	exit    string            // the one way in which it ends early
	others  bool              // it does more than set flags
}

// isOrderFree reports whether a loop over a map plainly does the same in any order: it sums,
// counts, searches, fills another map by key, or collects what is then sorted.
func (s *source) isOrderFree(at inspector.Cursor) bool {
	l := &mapLoop{source: s, at: at, loop: at.Node().(*ast.RangeStmt), changes: map[string]string{}}
	if l.loop.Key == nil {
		return true
	}
	if l.loop.Tok != token.DEFINE || !l.allows(l.loop.Body) || l.exit != "" && (l.others || len(l.changes) > 1) {
		return false
	}
	return !slices.ContainsFunc(l.inputs, func(input ast.Expr) bool {
		return !l.isPure(input) || l.readsOtherEntries(input) || slices.ContainsFunc(l.totals, func(total ast.Expr) bool { return mentions(input, total) })
	})
}

func (l *mapLoop) allows(statement ast.Stmt) bool {
	switch s := statement.(type) {
	case nil:
		return true
	case *ast.BlockStmt:
		return !slices.ContainsFunc(s.List, func(s ast.Stmt) bool { return !l.allows(s) })
	case *ast.IfStmt:
		if l.keepsExtreme(s) {
			return true
		}
		l.inputs = append(l.inputs, s.Cond)
		return l.allows(s.Init) && l.allows(s.Body) && l.allows(s.Else)
	case *ast.SwitchStmt:
		if s.Tag != nil {
			l.inputs = append(l.inputs, s.Tag)
		}
		return l.allows(s.Init) && l.allows(s.Body)
	case *ast.CaseClause:
		l.inputs = append(l.inputs, s.List...)
		return l.allows(&ast.BlockStmt{List: s.Body})
	case *ast.RangeStmt:
		l.inputs = append(l.inputs, s.X)
		return s.Tok != token.ASSIGN && l.allows(s.Body)
	case *ast.BranchStmt:
		return s.Label == nil && (s.Tok == token.CONTINUE || l.exits("break"))
	case *ast.ReturnStmt:
		way := "return"
		for _, e := range s.Results {
			if way += " " + types.ExprString(e); !l.isConstant(e) {
				return false
			}
		}
		return l.exits(way)
	case *ast.IncDecStmt:
		return l.accumulates(s.X, "+")
	case *ast.ExprStmt:
		call, name := l.callOf(s.X)
		return name == "delete" && len(call.Args) == 2 && l.isKey(call.Args[1]) && l.writesOwnEntry(call.Args[0])
	case *ast.AssignStmt:
		if s.Tok == token.DEFINE {
			l.inputs = append(l.inputs, s.Rhs...)
			return true
		}
		return len(s.Lhs) == 1 && l.assigns(s.Lhs[0], s.Tok, s.Rhs[0])
	}
	return false
}

func (l *mapLoop) exits(way string) bool {
	first := l.exit == "" || l.exit == way
	l.exit = way
	return first
}

func (l *mapLoop) assigns(to ast.Expr, operator token.Token, from ast.Expr) bool {
	if entry, ok := to.(*ast.IndexExpr); ok && (l.isKey(entry.Index) || operator == token.ASSIGN && l.isInverse(entry.Index) && !mentions(from, to)) {
		return l.writesOwnEntry(entry.X, from)
	}
	if l.isLocal(to) {
		l.inputs, l.others = append(l.inputs, from), true
		return true
	}
	if item, ok := to.(*ast.IndexExpr); ok && !isMap(l.info.TypeOf(item.X)) && l.counts(item.Index) {
		return l.collects(item.X, from)
	}
	switch operator {
	case token.ADD_ASSIGN, token.SUB_ASSIGN:
		return isBasic(l.info.TypeOf(to), types.IsInteger) && l.accumulates(to, "+", from)
	case token.OR_ASSIGN, token.AND_ASSIGN, token.XOR_ASSIGN, token.MUL_ASSIGN:
		return isBasic(l.info.TypeOf(to), types.IsInteger) && l.accumulates(to, operator.String(), from)
	case token.ASSIGN:
		if l.isConstant(from) {
			_, isEntry := to.(*ast.IndexExpr)
			l.others = l.others || isEntry
			return l.total(to, "= "+types.ExprString(from))
		}
		return l.folds(to, from)
	}
	return false
}

// folds knows x = f(x, ...), for each f to which order is nothing.
func (l *mapLoop) folds(to, from ast.Expr) bool {
	if both, ok := from.(*ast.BinaryExpr); ok && spelledAlike(both.X, to) && isBasic(l.info.TypeOf(to), types.IsInteger|types.IsBoolean) {
		commutes := []token.Token{token.ADD, token.OR, token.XOR, token.LAND, token.LOR}
		return slices.Contains(commutes, both.Op) && l.accumulates(to, both.Op.String(), both.Y)
	}
	switch call, name := l.callOf(from); strings.TrimPrefix(name, engine) {
	case "min", "max":
		return spelledAlike(call.Args[0], to) && l.accumulates(to, name, call.Args[1:]...)
	case "append":
		return spelledAlike(call.Args[0], to) && len(call.Args) == 2 && l.collects(to, call.Args[1])
	case "fixed.Num.Add", "fixed.Num.Min", "fixed.Num.Max", "fixed.Vec.Add", "fixed.Vec.Min", "fixed.Vec.Max":
		receiver, ok := call.Fun.(*ast.SelectorExpr)
		return ok && spelledAlike(receiver.X, to) && l.accumulates(to, name, call.Args...)
	}
	return false
}

// keepsExtreme knows "if v > best { best = v }".
func (l *mapLoop) keepsExtreme(s *ast.IfStmt) bool {
	test, isTest := s.Cond.(*ast.BinaryExpr)
	if !isTest || s.Init != nil || s.Else != nil || len(s.Body.List) != 1 || test.Op != token.LSS && test.Op != token.GTR {
		return false
	}
	set, ok := s.Body.List[0].(*ast.AssignStmt)
	return ok && set.Tok == token.ASSIGN && len(set.Lhs) == 1 && spelledAlike(set.Lhs[0], test.Y) && spelledAlike(set.Rhs[0], test.X) &&
		l.accumulates(test.Y, test.Op.String(), test.X)
}

func (l *mapLoop) writesOwnEntry(of ast.Expr, inputs ...ast.Expr) bool {
	l.keyed, l.inputs, l.others = append(l.keyed, of), append(l.inputs, inputs...), true
	return true
}

func (l *mapLoop) readsOtherEntries(input ast.Expr) (found bool) {
	ast.Inspect(input, func(node ast.Node) bool {
		if entry, ok := node.(*ast.IndexExpr); ok && l.isKey(entry.Index) {
			return false
		}
		e, ok := node.(ast.Expr)
		found = found || ok && slices.ContainsFunc(l.keyed, func(m ast.Expr) bool { return spelledAlike(m, e) })
		return true
	})
	return found
}

func (l *mapLoop) accumulates(total ast.Expr, way string, inputs ...ast.Expr) bool {
	l.inputs, l.others = append(l.inputs, inputs...), true
	return l.total(total, way)
}

func (l *mapLoop) total(total ast.Expr, way string) bool {
	if entry, ok := total.(*ast.IndexExpr); ok {
		total, l.inputs = entry.X, append(l.inputs, entry.Index)
	}
	name := types.ExprString(total)
	before, changed := l.changes[name]
	l.totals, l.changes[name] = append(l.totals, total), way
	return !changed || before == way
}

// isKey reports whether an expression is different in each round.
func (l *mapLoop) isKey(e ast.Expr) bool {
	_, iterator := l.callOf(l.loop.X)
	return iterator != "maps.Values" && spelledAlike(e, l.loop.Key)
}

// isInverse reports whether an expression is the key of a map that turns this one round.
func (l *mapLoop) isInverse(e ast.Expr) bool {
	if field, ok := e.(*ast.SelectorExpr); ok && isIdentifier(field.Sel.Name) {
		e = field.X
	}
	return l.loop.Value != nil && spelledAlike(e, l.loop.Value)
}

// isLocal reports whether an expression is a variable of one round, or a field of one.
func (l *mapLoop) isLocal(e ast.Expr) bool {
	if field, ok := e.(*ast.SelectorExpr); ok {
		isValue := l.loop.Value != nil && spelledAlike(field.X, l.loop.Value)
		return isValue || shapeOf(l.info.TypeOf(field.X)) != reference && l.isLocal(field.X)
	}
	name, ok := e.(*ast.Ident)
	return ok && (name.Name == "_" || l.info.ObjectOf(name).Pos() > l.loop.Pos() && l.info.ObjectOf(name).Pos() < l.loop.End())
}

func (l *mapLoop) isConstant(e ast.Expr) bool {
	literal, ok := e.(*ast.CompositeLit)
	return l.info.Types[e].Value != nil || l.info.Types[e].IsNil() || ok && len(literal.Elts) == 0
}

// isPure reports whether an expression calls only what is given nothing that it could change.
func (l *mapLoop) isPure(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		call, name := l.callOf(node)
		if call == nil || l.info.Types[call.Fun].IsType() || l.info.Types[call.Fun].IsBuiltin() {
			continue
		}
		fn, ok := l.objectOf(call.Fun).(*types.Func)
		if !ok {
			return false
		}
		if hasPrefix(name, "slices.Contains", "slices.Clone", "fmt.Sprint", engine+"sim.state.") {
			continue
		}
		changeable := func(v *types.Var) bool { return shapeOf(v.Type()) != plain && shapeOf(v.Type()) != viewShape }
		if slices.ContainsFunc(slices.Collect(fn.Signature().Params().Variables()), changeable) {
			return false
		}
		if receiver := fn.Signature().Recv(); receiver != nil && changeable(receiver) && !isHandle(name) {
			return false
		}
	}
	return true
}
