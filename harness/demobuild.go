//go:build !retick_offline

package harness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/retick/retick/internal/site"
	"github.com/retick/retick/session/desync"
)

// build writes the site into a folder.
func (d *demo) build(ctx context.Context, folder string) (*site.Program, error) {
	program, source, err := d.buildGames(ctx)
	if err != nil {
		return nil, err
	}
	var apps []site.App
	for _, pkg := range d.apps {
		app, err := buildApp(ctx, source, pkg)
		if err != nil {
			return nil, fmt.Errorf("--app %s: %w", pkg, err)
		}
		apps = append(apps, app)
	}
	return program, site.Export(folder, program, d.settings, d.pages, apps...)
}

// buildGames also returns the folder from which to look for other packages.
func (d *demo) buildGames(ctx context.Context) (_ *site.Program, source string, err error) {
	build := desync.ThisBuild()
	if site.IsPrebuilt(build.Program) {
		app, err := site.Prebuilt(build.Program)
		return app.Program, ".", err
	}
	if source, err = thisProgram(d.cmd).folder(ctx); err != nil {
		return nil, "", fmt.Errorf("demo builds the game for browsers, and %w", err)
	}
	fmt.Fprintln(d.cmd.ErrOrStderr(), "building for browsers, which is slow only the first time")
	program, err := site.Compile(ctx, source, build.Tags)
	if ctx.Err() != nil {
		return nil, "", errInterrupted
	} else if err != nil {
		return nil, "", err
	}
	if file := changedSinceBuilt(ctx, source); file != "" && d.export == "" {
		fmt.Fprintf(d.cmd.ErrOrStderr(), "warning: %s has changed since this program was built, so the page may desync from its bots; build it again\n", file)
	}
	return program, source, nil
}

func buildApp(ctx context.Context, source, pkg string) (app site.App, err error) {
	if site.IsPrebuilt(pkg) {
		return site.Prebuilt(pkg)
	}
	if _, err := exec.LookPath("go"); err != nil {
		return app, fmt.Errorf("it must be built, and %w", errNoGo)
	}
	if strings.HasPrefix(pkg, ".") {
		source = "."
	}
	dir, err := site.Go(ctx, source, nil, "list", "-f", "{{.Dir}}", "--", pkg)
	if err != nil {
		return app, err
	}
	app = site.App{Name: filepath.Base(dir), Page: os.DirFS(filepath.Join(dir, "page"))}
	app.Program, err = site.Compile(ctx, dir, "")
	return app, err
}

// changedSinceBuilt returns a file of the program's source that is newer than the program, if any is.
func changedSinceBuilt(ctx context.Context, source string) string {
	self, _ := os.Executable()
	built, err := os.Stat(self)
	if err != nil || strings.Contains(self, "go-build") { // go run has just checked
		return ""
	}
	const template = `{{if not .Standard}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	files, _ := site.Go(ctx, source, nil, "list", "-deps", "-f", template) // without them there is no warning
	for file := range strings.SplitSeq(files, "\n") {
		if info, err := os.Stat(file); err == nil && info.ModTime().After(built.ModTime()) {
			return file
		}
	}
	return ""
}
