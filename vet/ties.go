package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

func isSort(name string) bool {
	return name == "sort.Slice" || name == "sort.Sort" || name == "slices.SortFunc" || name == "slices.SortedFunc"
}

// A comparison gathers which parts of two items a sort's function compares.
type comparison struct {
	*source
	params  []types.Object
	indexed bool // the parameters are the items' indices
	item    types.Type
	parts   map[string]bool
}

// hasNoTies reports whether a sort compares items as wholes, by every field, or by all the
// fields that identify them.
func (s *source) hasNoTies(call *ast.CallExpr, name string) bool {
	var by ast.Node = call.Args[len(call.Args)-1]
	if name == "sort.Sort" || name == "sort.Stable" {
		sorted := call.Args[0]
		if reverse, name := s.callOf(sorted); name == "sort.Reverse" {
			sorted = reverse.Args[0]
		}
		less, _, _ := types.LookupFieldOrMethod(s.info.TypeOf(sorted), true, s.pkg, "Less")
		if hasPrefix(nameOf(less), "sort.IntSlice.", "sort.StringSlice.") {
			return true
		}
		by = s.declarations[less]
	} else if object := s.objectOf(by.(ast.Expr)); object != nil {
		if isOrdering(nameOf(object)) {
			return true
		}
		by = s.declarations[object]
	}

	c := &comparison{source: s, indexed: strings.HasPrefix(name, "sort."), parts: map[string]bool{}}
	switch by := by.(type) {
	case *ast.FuncLit:
		c.read(by.Body, by.Type.Params)
	case *ast.FuncDecl:
		c.read(by.Body, by.Recv, by.Type.Params)
	}
	return c.item != nil && (c.covers(c.item, "") || c.identifies() || c.parts[s.keyedBy[call]])
}

// isOrdering reports whether a function tells any two different values apart.
func isOrdering(name string) bool {
	return hasPrefix(name, "cmp.Compare", "cmp.Less", "strings.Compare", "bytes.Compare", "slices.Compare",
		engine+"fixed.Num.Cmp", engine+"fixed.Num.Compare", engine+"fixed.Num.Less", engine+"fixed.Num.Greater")
}

func (c *comparison) read(body *ast.BlockStmt, lists ...*ast.FieldList) {
	for _, list := range lists {
		for i := 0; list != nil && i < len(list.List); i++ {
			for _, name := range list.List[i].Names {
				c.params = append(c.params, c.info.Defs[name])
			}
		}
	}
	if body == nil || len(c.params) < 2 {
		return
	}
	c.params = c.params[len(c.params)-2:]
	for node := range ast.Preorder(body) {
		if both, ok := node.(*ast.BinaryExpr); ok && slices.Contains([]token.Token{token.LSS, token.GTR, token.LEQ, token.GEQ, token.SUB}, both.Op) {
			c.compares(both.X, both.Y)
		} else if call, name := c.callOf(node); isOrdering(name) && len(call.Args) == 2 {
			c.compares(call.Args[0], call.Args[1])
		} else if isOrdering(name) {
			if receiver, ok := call.Fun.(*ast.SelectorExpr); ok {
				c.compares(receiver.X, call.Args[0])
			}
		}
	}
}

func (c *comparison) compares(a, b ast.Expr) {
	first, part := c.partOf(a)
	if second, other := c.partOf(b); first >= 0 && second >= 0 && first != second && part == other {
		c.parts[part] = true
	}
}

// partOf returns which of the two items an expression is a part of, or -1, and the part.
func (c *comparison) partOf(e ast.Expr) (int, string) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		object := c.info.ObjectOf(e)
		if i := slices.Index(c.params, object); i >= 0 && !c.indexed {
			c.item = object.Type()
			return i, ""
		}
		if value, ok := c.declarations[object].(ast.Expr); ok {
			return c.partOf(value)
		}
	case *ast.IndexExpr:
		if i := slices.Index(c.params, c.objectOf(e.Index)); i >= 0 && c.indexed {
			c.item = c.info.TypeOf(e)
			return i, ""
		}
	case *ast.UnaryExpr:
		return c.partOf(e.X)
	case *ast.SelectorExpr:
		i, part := c.partOf(e.X)
		return i, part + e.Sel.Name + "."
	case *ast.CallExpr:
		if c.info.Types[e.Fun].IsType() {
			return c.partOf(e.Args[0])
		}
		_, name := c.callOf(e)
		if receiver, ok := e.Fun.(*ast.SelectorExpr); ok && (name == engine+"sim.Entity.Index" || name == engine+"fixed.Num.Raw") {
			return c.partOf(receiver.X)
		}
	}
	return -1, ""
}

func (c *comparison) covers(t types.Type, part string) bool {
	fields, ok := t.Underlying().(*types.Struct)
	if c.parts[part] || !ok {
		return c.parts[part]
	}
	for field := range fields.Fields() {
		if !c.covers(field.Type(), part+field.Name()+".") {
			return false
		}
	}
	return true
}

func (c *comparison) identifies() (identified bool) {
	fields, ok := pointee(c.item).Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		if field := fields.Field(i); typeName(field.Type()) == engine+"sim.Entity" || isIdentifier(field.Name()) {
			if identified = c.parts[field.Name()+"."]; !identified {
				break
			}
		}
	}
	return identified
}

func isIdentifier(field string) bool {
	return slices.Contains([]string{"id", "index", "seat"}, strings.ToLower(field))
}
