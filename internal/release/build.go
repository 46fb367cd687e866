package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/retick/retick/internal/site"
)

const command = "./cmd/retick"

// overlayDemo compiles the demo, and writes an overlay by which go build embeds it. The source
// stays as it is, and so counts as unmodified.
func overlayDemo(ctx context.Context, work string) (overlay string, err error) {
	replacements := map[string]string{}
	for pkg, page := range map[string]fs.FS{"cmd/retick": nil, "examples/plaza": os.DirFS("examples/plaza/page")} {
		source, err := filepath.Abs(pkg)
		if err != nil {
			return "", err
		}
		program, err := site.Compile(ctx, source, "")
		if err != nil {
			return "", err
		}
		files, err := site.PrebuiltFiles(site.Module+"/"+pkg, program, page)
		if err != nil {
			return "", err
		}
		for name, data := range files {
			stand := filepath.Join(work, strconv.Itoa(len(replacements)))
			if err := os.WriteFile(stand, data, 0o600); err != nil {
				return "", err
			}
			replacements[filepath.Join("internal", "site", name)] = stand
		}
	}
	data, _ := json.Marshal(struct{ Replace map[string]string }{replacements}) // strings cannot fail
	overlay = filepath.Join(work, "overlay.json")
	return overlay, os.WriteFile(overlay, data, 0o600)
}

// contents builds for a target, and returns the files of its archive.
func (r *release) contents(ctx context.Context, target, overlay, work string) ([]file, error) {
	system, processor, _ := strings.Cut(target, "/")
	env, program := []string{"GOOS=" + system, "GOARCH=" + processor}, "retick"
	if isWindows(target) {
		program += ".exe"
	}
	built := filepath.Join(work, program)
	args := []string{"build", "-overlay", overlay, "-o", built, "-ldflags=-s -w -X " + site.Module + "/internal/versions.Release=" + r.version}
	if !r.draft { // it must run on any machine of the target, and tell nothing of this one
		env, args = append(env, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0"), append(args, "-trimpath")
	}
	if _, err := site.Go(ctx, ".", env, append(args, command)...); err != nil {
		return nil, err
	}

	var files []file
	for _, path := range []string{built, "LICENSE", "README.md"} {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, file{filepath.Base(path), data, path == built})
	}
	notices, err := notices(ctx, env)
	return append(files, file{name: "THIRD-PARTY.txt", data: notices}), err
}

// notices gathers the licences of Go and of each module that is linked, which must go with a binary.
func notices(ctx context.Context, env []string) (text []byte, err error) {
	const template = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{else}}Go {{.Root}}{{end}}`
	listed, err := site.Go(ctx, ".", env, "list", "-deps", "-f", template, command)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{"": true}
	for line := range strings.Lines(listed) {
		name, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		if seen[name] {
			continue
		}
		seen[name] = true
		terms, err := licenceIn(folder)
		if err != nil {
			return nil, err
		}
		if terms == nil { // as where a system's package of Go keeps it elsewhere
			fmt.Fprintf(os.Stderr, "warning: %s has no licence in %s\n", name, folder)
		}
		text = fmt.Appendf(text, "======== %s\n\n%s", name, terms)
	}
	return text, nil
}

func licenceIn(folder string) (terms []byte, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		switch stem, _, _ := strings.Cut(strings.ToUpper(entry.Name()), "."); stem {
		case "LICENSE", "LICENCE", "COPYING", "NOTICE", "PATENTS":
			data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			terms = append(append(terms, data...), '\n')
		}
	}
	return terms, nil
}
