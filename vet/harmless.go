package vet

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"
)

// findHarmless marks the loops over maps whose order cannot show, the sorts without ties,
// and the products that are rounded on purpose.
func (s *source) findHarmless() {
	s.harmless, s.keyedBy = map[token.Pos]bool{}, map[*ast.CallExpr]string{}
	for at := range inspector.New(s.files).Root().Preorder((*ast.RangeStmt)(nil), (*ast.CallExpr)(nil)) {
		if loop, ok := at.Node().(*ast.RangeStmt); ok {
			s.harmless[loop.For] = isMap(s.info.TypeOf(loop.X)) && s.isOrderFree(at)
			continue
		}
		switch call, name := s.callOf(at.Node()); {
		case name == "maps.Keys" || name == "maps.Values" || name == "maps.All":
			s.harmless[call.Lparen] = s.forgetsOrder(at.Parent())
		case isSort(name):
			s.harmless[call.Lparen] = s.hasNoTies(call, name)
		case s.info.Types[call.Fun].IsType():
			if product, ok := ast.Unparen(call.Args[0]).(*ast.BinaryExpr); ok {
				s.harmless[product.OpPos] = true
			}
		}
	}
}

// forgetsOrder reports whether the user of a map's iterator does the same in any order.
func (s *source) forgetsOrder(user inspector.Cursor) bool {
	if _, ok := user.Node().(*ast.RangeStmt); ok {
		return s.isOrderFree(user)
	}
	switch call, name := s.callOf(user.Node()); name {
	case "maps.Collect", "maps.Insert":
		return true
	case "slices.Collect", "slices.AppendSeq":
		if assignment, ok := user.Parent().Node().(*ast.AssignStmt); ok && len(assignment.Lhs) == 1 {
			return s.fixesOrder(s.nextCallOn(assignment.Lhs[0], user.Parent()))
		}
		_, outer := s.callOf(user.Parent().Node())
		return outer == "len" || outer == "slices.Min" || outer == "slices.Max" || outer == "slices.Contains"
	default:
		return s.fixesOrder(call, name)
	}
}

// fixesOrder reports whether a call is a sort that leaves nothing of the order before. An
// unstable one with ties counts, as it is reported itself.
func (s *source) fixesOrder(call *ast.CallExpr, name string) bool {
	switch name {
	case "slices.Sort", "slices.Sorted", "sort.Ints", "sort.Strings", "sort.Float64s":
		return true
	case "slices.SortStableFunc", "slices.SortedStableFunc", "sort.SliceStable", "sort.Stable":
		return s.hasNoTies(call, name)
	}
	return isSort(name)
}

// nextCallOn returns the first use of a slice after a statement, if that is to pass it to a
// function, with the function's name.
func (s *source) nextCallOn(slice ast.Expr, statement inspector.Cursor) (*ast.CallExpr, string) {
	for next, ok := statement.NextSibling(); ok; next, ok = next.NextSibling() {
		if !mentions(next.Node(), slice) {
			continue
		}
		if alone, ok := next.Node().(*ast.ExprStmt); ok {
			if call, name := s.callOf(alone.X); call != nil && len(call.Args) > 0 && mentions(call.Args[0], slice) {
				return call, name
			}
		}
		break
	}
	return nil, ""
}

func spelledAlike(a, b ast.Expr) bool { return types.ExprString(a) == types.ExprString(b) }

func mentions(root ast.Node, e ast.Expr) bool {
	for node := range ast.Preorder(root) {
		if other, ok := node.(ast.Expr); ok && spelledAlike(other, e) {
			return true
		}
	}
	return false
}
