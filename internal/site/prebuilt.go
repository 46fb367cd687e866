package site

import (
	"bytes"
	"compress/gzip"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// prebuilt has a folder for each package that a release carries compiled, so that its demo needs
// neither Go nor the source. In any other build it has none.
//
//go:embed prebuilt
var prebuilt embed.FS

const prebuiltWasm, prebuiltGlue = "game.wasm.gz", "wasm_exec.js"

func prebuiltFolder(pkg string) string {
	return path.Join("prebuilt", strings.TrimPrefix(pkg, Module+"/"))
}

// IsPrebuilt reports whether this program carries a package, given by its import path.
func IsPrebuilt(pkg string) bool {
	_, err := fs.Stat(prebuilt, path.Join(prebuiltFolder(pkg), prebuiltWasm))
	return err == nil && strings.HasPrefix(pkg, Module+"/")
}

// Prebuilt returns a package that this program carries.
func Prebuilt(pkg string) (App, error) {
	folder, p := prebuiltFolder(pkg), new(Program)
	app := App{Name: path.Base(pkg), Program: p}
	var err error
	if p.Gzipped, err = prebuilt.ReadFile(path.Join(folder, prebuiltWasm)); err != nil {
		return app, err
	}
	if p.Glue, err = prebuilt.ReadFile(path.Join(folder, prebuiltGlue)); err != nil {
		return app, err
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(p.Gzipped))
	if err == nil {
		p.Wasm, err = io.ReadAll(unpacked)
	}
	if err != nil {
		return app, fmt.Errorf("the built-in copy of %s is damaged: %w", pkg, err)
	}
	app.Page, err = fs.Sub(prebuilt, path.Join(folder, "page"))
	return app, err
}

// PrebuiltFiles returns what to add to this package's folder, for Prebuilt to find a package there.
// The page may be nil.
func PrebuiltFiles(pkg string, p *Program, page fs.FS) (map[string][]byte, error) {
	folder := prebuiltFolder(pkg) + "/"
	files := map[string][]byte{folder + prebuiltWasm: p.Gzipped, folder + prebuiltGlue: p.Glue}
	return files, gather(files, page, folder+"page/")
}
