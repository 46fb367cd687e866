// Package starter writes the project that "retick new" begins a game with.
//
// The folder project is that game, compiled here like any other code. The folder extras has what
// cannot lie in place within this module.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

const (
	engine = "github.com/retick/retick"

	// The files have these where a project has its own.
	placeholderModule = engine + "/internal/starter/project"
	placeholderName   = "starter"

	maxNameBytes = 40 // leaves room for the version, in the name by which rooms know a game
)

//go:embed project extras
var sources embed.FS

// places says where each of the extras goes.
var places = map[string]string{
	"extras/README.md":        "README.md",
	"extras/ci.yml":           ".github/workflows/ci.yml",
	"extras/game_test.go.txt": "game/game_test.go",
	"extras/gitattributes":    ".gitattributes",
	"extras/gitignore":        ".gitignore",
}

// A Project is a new game.
type Project struct {
	Folder string   `json:"folder"`
	Game   string   `json:"game"`
	Module string   `json:"module"`
	Retick string   `json:"retick"` // the folder of the copy that it builds against
	Files  []string `json:"files"`
}

// Create writes a project into a folder that is new or empty. If modulePath is empty it follows
// from the folder's name, and if retick is empty a copy is looked for.
func Create(folder, modulePath, retick string) (*Project, error) {
	if folder == "" {
		return nil, errors.New("the folder's name is empty")
	}
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	p := &Project{Folder: filepath.Clean(folder), Game: nameFor(filepath.Base(absolute)), Module: modulePath}
	if p.Module == "" {
		p.Module = "example.com/" + p.Game
	}
	if err := module.CheckImportPath(p.Module); err != nil {
		return nil, fmt.Errorf("--module wants a path such as example.com/%s: %w", p.Game, err)
	}
	if host, _, _ := strings.Cut(p.Module, "/"); !strings.Contains(host, ".") {
		return nil, fmt.Errorf("--module wants a path such as example.com/%s, since one without a dot may clash with Go's own", p.Game)
	}
	if err := checkEmpty(p.Folder); err != nil {
		return nil, err
	}
	if p.Retick, err = findEngine(retick); err != nil {
		return nil, err
	}

	files, err := p.sourceFiles()
	if err == nil {
		files["testdata/first.rtlog"], err = record(p.Game)
	}
	if err == nil {
		files["go.mod"], files["go.sum"], err = p.moduleFiles(absolute)
	}
	if err != nil {
		return nil, err
	}
	p.Files = slices.Sorted(maps.Keys(files))
	return p, p.write(files)
}

// nameFor returns a game's name that is also fit for a module and a program.
func nameFor(folder string) string {
	name := strings.Join(regexp.MustCompile(`[a-z0-9]+`).FindAllString(strings.ToLower(folder), -1), "-")
	if name = name[:min(len(name), maxNameBytes)]; name == "" || module.CheckImportPath(name) != nil {
		return "mygame"
	}
	return name
}

// checkEmpty lets a fresh git repository pass.
func checkEmpty(folder string) error {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() != ".git" }); i >= 0 {
		return fmt.Errorf("%s is not empty, since it holds %s: choose a new folder", folder, entries[i].Name())
	}
	return err
}

func (p *Project) sourceFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	rename := strings.NewReplacer(placeholderModule, p.Module, placeholderName, p.Game, "\r\n", "\n")
	return files, fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		place, inPlace := strings.CutPrefix(name, "project/")
		if !inPlace {
			place = places[name]
		}
		data, err := sources.ReadFile(name)
		if files[place] = []byte(rename.Replace(string(data))); err == nil && path.Ext(place) == ".go" {
			files[place], err = format.Source(files[place]) // the imports have a new order
		}
		return err
	})
}

func (p *Project) write(files map[string][]byte) error {
	for _, name := range p.Files {
		file := filepath.Join(p.Folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, files[name], 0o666); err != nil {
			return err
		}
	}
	return nil
}
