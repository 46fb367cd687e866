package site

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retick/retick/web"
)

// Settings are retick.json, which retick.js describes as Site.
type Settings struct {
	Server     string      `json:"server,omitempty"`
	Invite     string      `json:"invite,omitempty"`
	Game       string      `json:"game"`
	Players    int         `json:"players"`
	Setup      [][2]string `json:"setup,omitempty"`
	ICEServers []ICEServer `json:"iceServers,omitempty"`
	Apps       []string    `json:"apps,omitempty"`
	App        string      `json:"app,omitempty"` // to open in place of Game
	Bots       bool        `json:"bots"`
	Command    string      `json:"command"`
}

// An ICEServer is a STUN server.
type ICEServer struct {
	URL string `json:"url"`
}

// An App is another program of the site, in a folder of its name with its own page.
type App struct {
	Name    string
	Program *Program
	Page    fs.FS
}

// ledger is the file in which an export lists the digest of each that it wrote.
const ledger = ".retick-export"

// Export writes the site into a folder. The files of pages, which may be nil, are added, and win
// over those of the same name. It replaces only what an earlier export wrote and nobody has changed
// since. If anything else is in its way, it writes nothing.
func Export(folder string, p *Program, settings Settings, pages fs.FS, apps ...App) error {
	for _, app := range apps {
		settings.Apps = append(settings.Apps, app.Name)
	}
	encoded, _ := json.MarshalIndent(settings, "", "  ") // plain data cannot fail
	files := map[string][]byte{"game.wasm": p.Wasm, "game.wasm.gz": p.Gzipped, "wasm_exec.js": p.Glue, "retick.json": encoded}
	err := gather(files, web.Site(), "")
	for _, app := range apps {
		files[app.Name+"/game.wasm"], files[app.Name+"/game.wasm.gz"] = app.Program.Wasm, app.Program.Gzipped
		err = errors.Join(err, gather(files, app.Page, app.Name+"/"))
	}
	if err := errors.Join(err, gather(files, pages, "")); err != nil {
		return err
	}
	var written map[string]string
	if data, err := os.ReadFile(filepath.Join(folder, ledger)); err == nil {
		_ = json.Unmarshal(data, &written) // without it, no file counts as ours
	}

	names, digests := slices.Sorted(maps.Keys(files)), map[string]string{}
	for _, name := range names {
		digests[name] = digestOf(files[name])
		path := filepath.Join(folder, name)
		if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, files[name]) && digestOf(old) != written[name] {
			return fmt.Errorf("%s is not as an export left it, and would be lost: move it away, or keep it in a folder for --page", path)
		}
	}
	for _, name := range names {
		if err := replaceFile(filepath.Join(folder, name), files[name]); err != nil {
			return err
		}
	}
	encoded, _ = json.MarshalIndent(digests, "", "  ")
	return replaceFile(filepath.Join(folder, ledger), encoded)
}

// gather leaves out hidden files, such as those of git.
func gather(into map[string][]byte, from fs.FS, prefix string) error {
	if from == nil {
		return nil
	}
	return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil:
		case hidden && entry.IsDir():
			err = fs.SkipDir
		case !hidden && !entry.IsDir():
			into[prefix+name], err = fs.ReadFile(from, name)
		}
		return err
	})
}

func digestOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// replaceFile never leaves half a file, for a server or another build to read.
func replaceFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d.part", path, os.Getpid())
	err := os.WriteFile(draft, data, 0o644)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // it may not exist
	}
	return err
}
