package site

import (
	"encoding/json"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/internal/versions"
)

// Module is the path of retick's own.
const Module = versions.Module

// swapHarness writes an overlay for go build, in which the files of a folder import package web
// under the name of package harness. It changes no file of the user's.
func swapHarness(source, cache string) (overlay string, err error) {
	entries, err := os.ReadDir(source)
	if err != nil {
		return "", err
	}
	replacements := map[string]string{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(source, name))
		if err != nil {
			return "", err
		}
		if swapped := swapImport(text); swapped != nil {
			replacements[filepath.Join(source, name)] = filepath.Join(cache, name)
			if err := replaceFile(filepath.Join(cache, name), swapped); err != nil {
				return "", err
			}
		}
	}
	data, _ := json.Marshal(struct{ Replace map[string]string }{replacements}) // strings cannot fail
	overlay = filepath.Join(cache, "overlay.json")
	return overlay, replaceFile(overlay, data)
}

// swapImport returns nil for a file that does not import the harness. One that does not parse
// is left for the compiler to complain of.
func swapImport(text []byte) []byte {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", text, parser.ImportsOnly)
	for _, spec := range file.Imports {
		if path, _ := strconv.Unquote(spec.Path.Value); path != Module+"/harness" {
			continue
		}
		swapped := strconv.Quote(Module + "/web")
		if spec.Name == nil {
			swapped = "harness " + swapped
		}
		from := files.Position(spec.Path.Pos()).Offset
		return slices.Concat(text[:from], []byte(swapped), text[from+len(spec.Path.Value):])
	}
	return nil
}
