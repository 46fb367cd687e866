//go:build !retick_offline

package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/versions"
)

// checkout returns the top of the source. go test does not see what other programs read there,
// and would keep a stale result, so it is shown the folders.
func checkout(t *testing.T) string {
	top, err := filepath.Abs("../..")
	require.NoError(t, err)
	require.NoError(t, filepath.WalkDir(top, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	}))
	return top
}

func skipOutsideCI(t *testing.T, why string) {
	require.Empty(t, os.Getenv("CI"), why)
	t.Skip(why)
}

func need(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil {
		skipOutsideCI(t, program+" is not on the PATH")
	}
}

// A shell runs programs in a folder, with more environment.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func (s shell) command(program string, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(s.t.Context(), program, args...)}
	p.Dir, p.Env, p.Stdout, p.Stderr = s.dir, append(os.Environ(), s.env...), &p.stdout, &p.stderr
	return p
}

func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	p := s.command(program, args...)
	require.NoError(s.t, p.Run(), "%s %q: %s%s", program, args, &p.stdout, &p.stderr)
	return strings.TrimSpace(p.stdout.String())
}

func (s shell) refusal(program string, args ...string) string {
	s.t.Helper()
	p := s.command(program, args...)
	require.Error(s.t, p.Run())
	assert.Equal(s.t, 2, p.ProcessState.ExitCode())
	return p.stderr.String()
}

// bare is an empty folder on a machine without Go.
func bare(t *testing.T) shell { return shell{t, t.TempDir(), []string{"PATH=" + t.TempDir()}} }

func executable(dir string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(dir, "retick.exe")
	}
	return filepath.Join(dir, "retick")
}

// forgetModule leaves the module cache without retick when the test ends. A cache of the test's
// own would be simpler, but all that is in it would be compiled again.
func forgetModule(t *testing.T, cache, version string) {
	// Go keeps a clone for each URL, under a digest of it.
	clone := filepath.Join(cache, "cache", "vcs", fmt.Sprintf("%x", sha256.Sum256([]byte("git3:https://"+versions.Module))))
	downloads := filepath.Join(cache, "cache", "download", versions.Module)
	source := filepath.Join(cache, versions.Module+"@"+version)
	ours := []string{source}
	for _, extension := range []string{".info", ".mod", ".zip", ".ziphash", ".lock"} {
		ours = append(ours, filepath.Join(downloads, "@v", version+extension))
	}
	for _, path := range []string{clone, clone + ".info", clone + ".lock", downloads} {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			ours = append(ours, path)
		}
	}
	t.Cleanup(func() {
		for _, path := range ours {
			assert.NoError(t, os.RemoveAll(path))
		}
		_, _ = os.Remove(filepath.Dir(source)), os.Remove(filepath.Dir(downloads)) // only if they are empty
	})
}

func TestGoInstallFromAGitURL(t *testing.T) {
	need(t, "git")
	top, repository, bin := checkout(t), t.TempDir(), t.TempDir()
	if _, err := os.Stat(filepath.Join(top, ".git")); err != nil {
		skipOutsideCI(t, "the source is not a git checkout")
	}
	// The repository gets one commit, of the source as it is now.
	git := shell{t, top, []string{
		"GIT_DIR=" + repository, "GIT_WORK_TREE=" + top, "GIT_INDEX_FILE=" + filepath.Join(repository, "index"),
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "TZ=UTC",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.org", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.org",
	}}
	git.run("git", "init", "--quiet")
	git.run("git", "add", "--all")
	git.run("git", "commit", "--quiet", "--message", "All of it")
	version := git.run("git", "log", "--abbrev=12", "--date=format-local:%Y%m%d%H%M%S", "--format=v0.0.0-%cd-%h")

	here := shell{t: t, dir: top}
	forgetModule(t, here.run("go", "env", "GOMODCACHE"), version)
	// With no proxy for Go and no protocol but files for git, nothing can be asked of the network.
	user := shell{t, t.TempDir(), []string{
		"GOBIN=" + bin, "GOPRIVATE=" + versions.Module, "GONOPROXY=" + versions.Module, "GOPROXY=off", "GOSUMDB=off", "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_VALUE_0=https://" + versions.Module,
		"GIT_CONFIG_KEY_0=url.file:///" + strings.TrimPrefix(filepath.ToSlash(repository), "/") + ".insteadOf",
	}}
	// In another folder retick's own packages must be compiled again, which is quicker without optimising.
	user.run("go", "install", "-modcacherw", "-ldflags=-s -w", "-gcflags="+versions.Module+"/...=-N -l -dwarf=false", versions.Module+"/cmd/retick@latest")

	retick, empty := executable(bin), bare(t)
	assert.Contains(t, empty.run(retick, "check"), "ok: the peers and an offline replay agree")
	assert.Contains(t, empty.run(retick, "--version"), "retick "+version+"\n")
	assert.Contains(t, empty.refusal(retick, "demo", "--export", "site"), "install Go")
}

// unpack writes the files of a tar.gz or a zip into a folder, and returns their names.
func unpack(t *testing.T, archive []byte, dir string) (names []string) {
	put := func(name string, mode fs.FileMode, content io.Reader) {
		data, err := io.ReadAll(content)
		require.NoError(t, err)
		require.True(t, filepath.IsLocal(name), name)
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, mode))
		names = append(names, name)
	}
	if bytes.HasPrefix(archive, []byte("PK")) {
		zipped, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
		require.NoError(t, err)
		for _, file := range zipped.File {
			content, err := file.Open()
			require.NoError(t, err)
			put(file.Name, file.Mode(), content)
		}
		return names
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(archive))
	require.NoError(t, err)
	for files := tar.NewReader(unpacked); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return names
		}
		require.NoError(t, err)
		if header.Typeflag == tar.TypeReg {
			put(header.Name, header.FileInfo().Mode(), files)
		}
	}
}

func readFile(t *testing.T, path ...string) []byte {
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return data
}

func TestAReleaseArchiveNeedsNeitherGoNorSource(t *testing.T) {
	need(t, "bash")
	folder, extension := "retick-v9.8.7-"+runtime.GOOS+"-"+runtime.GOARCH, ".tar.gz"
	if runtime.GOOS == "windows" {
		extension = ".zip"
	}
	if !slices.Contains([]string{"linux", "darwin", "windows"}, runtime.GOOS) || !slices.Contains([]string{"amd64", "arm64"}, runtime.GOARCH) {
		skipOutsideCI(t, "there is no archive for this platform")
	}
	top, maker, unpacked := checkout(t), shell{t: t, dir: t.TempDir()}, t.TempDir()
	maker.run("bash", filepath.Join(top, "scripts", "release"), "--draft", "--targets", runtime.GOOS+"/"+runtime.GOARCH, "--out", "made", "v9.8.7")

	archive := readFile(t, maker.dir, "made", folder+extension)
	assert.Equal(t, fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), folder+extension), string(readFile(t, maker.dir, "made", "retick-v9.8.7-sha256.txt")))
	assert.Equal(t, []string{folder + "/" + executable(""), folder + "/LICENSE", folder + "/README.md", folder + "/THIRD-PARTY.txt"}, unpack(t, archive, unpacked))
	assert.Equal(t, readFile(t, top, "LICENSE"), readFile(t, unpacked, folder, "LICENSE"))
	assert.Regexp(t, `nats-server/v2\s+Apache License`, string(readFile(t, unpacked, folder, "THIRD-PARTY.txt")))

	retick, empty := executable(filepath.Join(unpacked, folder)), bare(t)
	assert.Contains(t, empty.run(retick, "check", "--record", "match.rtlog"), "ok: the peers and an offline replay agree")
	assert.Contains(t, empty.run(retick, "version"), "retick v9.8.7\n")
	assert.Regexp(t, `not checked: overflow, .*install Go\nok: `, empty.run(retick, "synctest", "--frames", "20"))
	assert.Contains(t, empty.refusal(retick, "cross", "match.rtlog"), "install Go")
	assert.Contains(t, empty.refusal(retick, "vet"), "install Go")

	empty.run(retick, "demo", "--export", "site")
	demo := empty.command(retick, "demo", "--json", "--listen", "127.0.0.1:0")
	if runtime.GOOS != "windows" { // there it is killed, and its server ends with it
		demo.Cancel = func() error { return demo.Process.Signal(os.Interrupt) }
	}
	t.Cleanup(func() { _ = demo.Wait() })
	_, line := listen(t, demo)
	var serving struct{ URL string }
	require.NoError(t, json.Unmarshal([]byte(line), &serving))
	for name, within := range map[string]string{
		"game.wasm": "\x00asm", "wasm_exec.js": "globalThis.Go", "retick.js": "export",
		"plaza/game.wasm": "\x00asm", "plaza/plaza.js": string(readFile(t, top, "examples", "plaza", "page", "plaza.js")),
	} {
		response, err := http.Get(serving.URL + name)
		require.NoError(t, err)
		served, err := io.ReadAll(response.Body)
		require.NoError(t, errors.Join(err, response.Body.Close()))
		assert.True(t, bytes.Contains(served, []byte(within)), name)
		assert.True(t, bytes.Equal(served, readFile(t, empty.dir, "site", name)), name)
	}
}
