// Package site makes the folder that a browser loads: a game compiled to wasm, and the page.
package site

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A Program is a main package, compiled for browsers.
type Program struct {
	Wasm, Gzipped []byte
	Glue          []byte // the wasm_exec.js of the Go that compiled it
}

// Compile builds the program whose main package is in a folder, with the user's Go. If that folder
// has another called wasm, it builds that. Otherwise the program's call of harness.Main becomes
// one of web.Main, because the harness would double its size. What has not changed is not built again.
func Compile(ctx context.Context, source, tags string) (*Program, error) {
	cache, err := Cache(source + " " + tags)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(cache, "game.wasm")
	args := []string{"build", "-trimpath", "-ldflags=-s -w", "-tags", tags, "-o", file}
	target, advice := "./wasm", ""
	if own, _ := filepath.Glob(filepath.Join(source, target, "*.go")); len(own) == 0 {
		overlay, err := swapHarness(source, cache)
		if err != nil {
			return nil, err
		}
		args, target = append(args, "-overlay", overlay), "."
		advice = "\nif main does more than call harness.Main, add a folder wasm beside it, with a main that calls web.Main"
	}
	if _, err := Go(ctx, source, []string{"GOOS=js", "GOARCH=wasm"}, append(args, target)...); err != nil {
		if advice != "" && strings.Contains(err.Error(), "GOMODCACHE") {
			advice = "\nits source is in the module cache: install it from a clone, or add a folder wasm beside main, with a main that calls web.Main"
		}
		return nil, fmt.Errorf("the game does not build for browsers: %w%s", err, advice)
	}

	built, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	p := &Program{Wasm: joinSegments(built)}
	root, err := Go(ctx, source, nil, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	if p.Glue, err = os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js")); err != nil {
		return nil, fmt.Errorf("this installation of Go lacks what runs wasm: %w", err)
	}
	p.Gzipped = gzipped(p.Wasm, file+".gz")
	return p, nil
}

// gzipped keeps its result in a file, with the digest of the data as its comment. It takes seconds.
func gzipped(data []byte, file string) []byte {
	digest := fmt.Sprintf("%x", sha256.Sum256(data))
	if kept, err := os.ReadFile(file); err == nil {
		if r, err := gzip.NewReader(bytes.NewReader(kept)); err == nil && r.Comment == digest {
			return kept
		}
	}
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	w.Comment = digest
	_, _ = w.Write(data) // a buffer takes all
	_ = w.Close()
	_ = replaceFile(file, packed.Bytes()) // without it, the next time is slower
	return packed.Bytes()
}

// Cache returns a folder, among the user's caches, for what is built from a source.
func Cache(source string) (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is nowhere to keep the build: %w", err)
	}
	folder := filepath.Join(base, "retick", "builds", fmt.Sprintf("%.8x", sha256.Sum256([]byte(source))))
	return folder, os.MkdirAll(folder, 0o755)
}

// Go runs the go command in a folder, with more environment, and returns what it printed.
func Go(ctx context.Context, folder string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	var complaint strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = folder, append(os.Environ(), env...), &complaint
	// If it were killed at once, it would leave its work folder behind.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 2*time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w: %.2000s", err, strings.TrimSpace(complaint.String()))
	}
	return strings.TrimSpace(string(out)), nil
}
