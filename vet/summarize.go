package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A source is a package that has been type-checked, on its way to a summary.
type source struct {
	fset  *token.FileSet
	files []*ast.File
	pkg   *types.Package
	info  *types.Info

	program      *ssa.Program
	declarations map[types.Object]ast.Node // of functions, and the values of variables and constants
	harmless     map[token.Pos]bool        // loops, calls and products that the syntax clears
	keyedBy      map[*ast.CallExpr]string  // the field of a sort's items that was a map's key
	queued       map[*ssa.Function]bool
	queue        []*ssa.Function
}

// summarize lowers a package, and returns its mistaken waivers too. Tests are left out:
// they change worlds and globals on purpose.
func summarize(fset *token.FileSet, files []*ast.File, pkg *types.Package, info *types.Info, own bool) (*summary, []Finding) {
	s := &source{fset: fset, pkg: pkg, info: info, program: ssa.NewProgram(fset, 0), queued: map[*ssa.Function]bool{}}
	sum := &summary{Path: pkg.Path(), Own: own}
	for _, imported := range pkg.Imports() {
		s.program.CreatePackage(imported, nil, nil, true)
		sum.Plays = sum.Plays || imported.Path() == engine+"sim" || imported.Path() == engine+"input"
	}
	built := s.program.CreatePackage(pkg, files, info, false)
	built.Build()

	s.files = slices.DeleteFunc(slices.Clone(files), func(file *ast.File) bool { return s.inTest(file.Pos()) })
	s.findDeclarations()
	s.findHarmless()
	s.need(built.Func("init"))
	var mistakes []Finding
	for _, file := range s.files {
		sum.Files = append(sum.Files, s.position(file.Package).File)
		waivers, mistaken := s.waivers(file)
		sum.Waivers, mistakes = append(sum.Waivers, waivers...), append(mistakes, mistaken...)
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && decl.Name.Name != "_" {
				s.need(s.program.FuncValue(info.Defs[decl.Name].(*types.Func)))
			}
		}
	}
	for len(sum.Functions) < len(s.queue) { // lowering adds closures and wrappers
		sum.Functions = append(sum.Functions, s.lower(s.queue[len(sum.Functions)]))
	}
	return sum, mistakes
}

func (s *source) need(fn *ssa.Function) {
	if !s.queued[fn] && !s.inTest(fn.Pos()) {
		s.queued[fn], s.queue = true, append(s.queue, fn)
	}
}

func (s *source) inTest(pos token.Pos) bool {
	return strings.HasSuffix(s.position(pos).File, "_test.go")
}

func (s *source) position(pos token.Pos) Position {
	at := s.fset.Position(pos)
	return Position{at.Filename, at.Line, at.Column}
}

func (s *source) findDeclarations() {
	s.declarations = map[types.Object]ast.Node{}
	define := func(name *ast.Ident, node ast.Node) {
		if object := s.info.Defs[name]; object != nil {
			s.declarations[object] = node
		}
	}
	for _, file := range s.files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				define(node.Name, node)
			case *ast.ValueSpec:
				if len(node.Names) == len(node.Values) {
					for i, name := range node.Names {
						define(name, node.Values[i])
					}
				}
			case *ast.AssignStmt:
				for i, left := range node.Lhs {
					if name, ok := left.(*ast.Ident); ok && len(node.Lhs) == len(node.Rhs) {
						define(name, node.Rhs[i])
					}
				}
			}
		}
	}
}

// objectOf returns what a name, a selection or an instantiation refers to, or nil.
func (s *source) objectOf(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return s.info.ObjectOf(e)
	case *ast.SelectorExpr:
		return s.info.ObjectOf(e.Sel)
	case *ast.IndexExpr:
		if fn, ok := s.objectOf(e.X).(*types.Func); ok {
			return fn
		}
	}
	return nil
}

// callOf returns an expression as a call, with the name of its function.
func (s *source) callOf(node ast.Node) (*ast.CallExpr, string) {
	if call, ok := node.(*ast.CallExpr); ok {
		return call, nameOf(s.objectOf(call.Fun))
	}
	return nil, ""
}
