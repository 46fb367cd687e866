package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// collects reports whether a slice to which each round adds an item is then sorted.
func (l *mapLoop) collects(slice, item ast.Expr) bool {
	sort, name := l.nextCallOn(slice, l.at)
	if literal, ok := item.(*ast.CompositeLit); ok && sort != nil {
		for i, value := range literal.Elts {
			field := fieldOf(l.info.TypeOf(literal), i)
			if pair, ok := value.(*ast.KeyValueExpr); ok {
				field, value = types.ExprString(pair.Key)+".", pair.Value
			}
			if l.isKey(value) {
				l.keyedBy[sort] = field
			}
		}
	}
	return l.fixesOrder(sort, name) && l.accumulates(slice, "append", item)
}

// counts reports whether an index goes up by one in each round.
func (l *mapLoop) counts(index ast.Expr) bool {
	return slices.ContainsFunc(l.loop.Body.List, func(statement ast.Stmt) bool {
		next, ok := statement.(*ast.IncDecStmt)
		return ok && next.Tok == token.INC && spelledAlike(next.X, index)
	})
}
