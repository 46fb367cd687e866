package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// The compiler folds constants and unsafe's functions away, so their hazards are looked for
// in the syntax.

// constantsIn notes those of a function, but not of the literals in it.
func (l *lowering) constantsIn(fn ast.Node) {
	var body *ast.BlockStmt
	switch fn := fn.(type) {
	case *ast.FuncDecl:
		body = fn.Body
	case *ast.FuncLit:
		body = fn.Body
	}
	if body != nil && l.out.Label != "" {
		l.eachConstant(body, func(at token.Pos, hazard Hazard, text string) {
			l.emit(instruction{Op: opHazard, Name: string(hazard), Text: text, At: l.position(at)})
		})
	}
}

// declareGlobals says where each variable of the package is, and which constants decide it.
func (l *lowering) declareGlobals() {
	scope := l.pkg.Scope()
	for _, name := range scope.Names() {
		variable, ok := scope.Lookup(name).(*types.Var)
		if !ok {
			continue
		}
		at := l.position(variable.Pos())
		pointer := l.emit(instruction{Op: opGlobal, Dst: l.temporary(), Name: nameOf(variable), Text: l.pkg.Path(), At: at})
		if value := l.declarations[variable]; value != nil && shapeOf(variable.Type()) == plain {
			l.eachConstant(value, func(pos token.Pos, hazard Hazard, text string) {
				tainted := l.emit(instruction{Op: opHazard, Dst: l.temporary(), Name: string(hazard), Text: text, At: l.position(pos)})
				l.emit(instruction{Op: opStore, Args: []register{pointer, tainted}, At: at})
			})
		}
	}
}

func (s *source) eachConstant(root ast.Node, found func(token.Pos, Hazard, string)) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.GenDecl:
			return node.Tok != token.CONST // which counts where it is used
		case *ast.CallExpr:
			_, name := s.callOf(node)
			return !hasPrefix(name, "log.", "log/slog.", "fmt.Print") && name != "panic"
		case *ast.UnaryExpr:
			if t := s.info.Types[node]; node.Op == token.XOR && t.Value != nil && isWord(t.Type) && isBasic(t.Type, types.IsUnsigned) {
				found(node.Pos(), intWidth, types.ExprString(node)+" depends on the width of int")
			}
		case *ast.Ident:
			object := s.info.Uses[node]
			if hazard, text := constantHazard(nameOf(object)); hazard != "" {
				found(node.Pos(), hazard, text)
			} else if _, isConstant := object.(*types.Const); isConstant && s.declarations[object] != nil {
				s.eachConstant(s.declarations[object], func(_ token.Pos, hazard Hazard, text string) {
					found(node.Pos(), hazard, text+", and decides "+node.Name)
				})
			}
		}
		return true
	})
}

func constantHazard(name string) (Hazard, string) {
	switch name {
	case "math/bits.UintSize", "strconv.IntSize", "math.MaxInt", "math.MinInt", "math.MaxUint":
		return intWidth, shortName(name) + " depends on the width of int"
	case "runtime.GOARCH", "runtime.GOOS", "runtime.Compiler":
		return environment, name + " differs between builds"
	case "unsafe.String", "unsafe.StringData", "unsafe.SliceData": // which only spare a copy
		return "", ""
	}
	if strings.HasPrefix(name, "unsafe.") {
		return address, name + " shows addresses or padding, which differ between machines"
	}
	return "", ""
}
