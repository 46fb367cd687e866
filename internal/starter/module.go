package starter

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// findEngine returns the folder of a copy of retick: the one given, or else the one that this
// program was built from, or that it runs in.
func findEngine(given string) (string, error) {
	if given != "" {
		if !isEngine(given) {
			return "", fmt.Errorf("--retick %s is not a copy of retick: it has no go.mod of %s", given, engine)
		}
		return filepath.Abs(given)
	}
	_, source, _, _ := runtime.Caller(0)
	here, _ := os.Getwd()
	for _, folder := range []string{filepath.Dir(source), here} {
		for ; filepath.IsAbs(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if isEngine(folder) {
				return folder, nil
			}
		}
	}
	return "", errors.New("a game builds against a copy of retick's source, and none was found: clone it, and name its folder with --retick")
}

func isEngine(folder string) bool {
	data, _ := os.ReadFile(filepath.Join(folder, "go.mod"))
	return modfile.ModulePath(data) == engine
}

// moduleFiles returns go.mod and go.sum. They list all that retick's own do, so the project
// builds as it is, with nothing to resolve.
func (p *Project) moduleFiles(folder string) (mod, sum []byte, err error) {
	name := filepath.Join(p.Retick, "go.mod")
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, nil, err
	}
	theirs, err := modfile.ParseLax(name, data, nil)
	if err != nil {
		return nil, nil, err
	}
	if theirs.Go == nil {
		return nil, nil, fmt.Errorf("%s names no version of Go", name)
	}

	if p.Module == engine || strings.HasPrefix(p.Module, engine+"/") || slices.ContainsFunc(theirs.Require, func(r *modfile.Require) bool { return r.Mod.Path == p.Module }) {
		return nil, nil, fmt.Errorf("--module %s is retick's own, or one that it needs", p.Module)
	}

	var text strings.Builder
	fmt.Fprintf(&text, "module %s\n\ngo %s\n\n", modfile.AutoQuote(p.Module), theirs.Go.Version)
	fmt.Fprintf(&text, "require %[1]s v0.0.0\n\n// retick is not published, so it comes from a folder.\nreplace %[1]s => %[2]s\n\ntool %[1]s/cmd/retick\n\nrequire (\n",
		engine, modfile.AutoQuote(pathFrom(folder, p.Retick)))
	for _, r := range theirs.Require {
		fmt.Fprintf(&text, "\t%s %s // indirect\n", r.Mod.Path, r.Mod.Version)
	}
	sum, err = os.ReadFile(filepath.Join(p.Retick, "go.sum"))
	return []byte(text.String() + ")\n"), sum, err
}

// pathFrom is relative between two folders that lie side by side, so that they can move together.
func pathFrom(project, retick string) string {
	if filepath.Dir(project) == filepath.Dir(retick) {
		return "../" + filepath.Base(retick)
	}
	return filepath.ToSlash(retick)
}
