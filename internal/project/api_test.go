package project

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/baseline"
)

var inBrowsers = []string{"GOOS=js", "GOARCH=wasm"}

type goPackage struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
}

// publicPackages runs go list, and leaves out what nobody else may import or rely on.
func publicPackages(t *testing.T, env []string, args ...string) (public []goPackage) {
	var complaint bytes.Buffer
	cmd := exec.Command("go", append([]string{"list", "-json=ImportPath,Dir,Export,GoFiles"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = root, append(os.Environ(), env...), &complaint
	out, err := cmd.Output()
	require.NoError(t, err, complaint.String())
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p goPackage
		require.NoError(t, decoder.Decode(&p))
		if isPublic(p.ImportPath) && len(p.GoFiles) > 0 {
			public = append(public, p)
		}
	}
	return public
}

// compiledAPI lists packages as the compiler sees them, which costs nothing once they are built.
func compiledAPI(t *testing.T, env []string, packages []goPackage, flags ...string) []string {
	args := append([]string{"-export"}, flags...)
	for _, p := range packages {
		args = append(args, p.ImportPath)
	}
	var l listing
	for _, p := range publicPackages(t, env, args...) {
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", func(string) (io.ReadCloser, error) { return os.Open(p.Export) }).Import(p.ImportPath)
		require.NoError(t, err)
		l.addPackage(pkg)
	}
	return l.lines
}

func TestTheAPIKeepsToItsBaseline(t *testing.T) {
	native, special := publicPackages(t, nil, "./..."), publicPackages(t, inBrowsers, "-e", "./...")
	for _, p := range slices.Concat(native, special) {
		for _, dir := range []string{p.Dir, filepath.Dir(p.Dir)} {
			_, err := os.ReadDir(dir) // go test does not see what go list reads, and would keep a stale result
			require.NoError(t, err)
		}
	}
	special = slices.DeleteFunc(special, func(p goPackage) bool {
		return slices.ContainsFunc(native, func(n goPackage) bool { return n.ImportPath == p.ImportPath && slices.Equal(n.GoFiles, p.GoFiles) })
	})

	promises := compiledAPI(t, nil, native)
	for _, p := range special { // each is listed whole, since browsers could lose what others keep
		if !slices.Contains(onlyNative, strings.TrimPrefix(p.ImportPath, module)) {
			for _, line := range compiledAPI(t, inBrowsers, []goPackage{p}, "-trimpath") {
				promises = append(promises, "(js) "+line)
			}
		}
	}
	baseline.Check(t, filepath.Join(root, "testdata", "api", "packages.txt"), promises)
}

// onlyNative are packages that have a file for wasm only so that cross can run there.
var onlyNative = []string{"harness"}

const specimen = `package p

const Limit = 64
const Name Kind = "name"

var ErrFull error

type Kind string

type Link interface{ Send(data []byte) error }

type Sealed interface {
	Frame() int
	sealed()
}

type Config struct {
	Players int ` + "`json:\"players\"`" + `
	shared
}

type shared struct{ Seed uint64 }

func (shared) Reset() {}

func (c Config) Valid() bool { return true }

type handle struct{}

func (handle) Close() {}

func Open(name string, sizes ...int) handle { return handle{} }

type Number interface{ ~int32 | ~int64 }

type List[T any] struct{ items []T }

func (l *List[T]) Add(item T) {}

func Sum[N Number](a, b N) N { return a + b }

type Same = Config
`

func apiOf(t *testing.T, source string) []string {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", source, 0)
	require.NoError(t, err)
	pkg, err := new(types.Config).Check(module+"p", files, []*ast.File{file}, nil)
	require.NoError(t, err, source)
	var l listing
	l.addPackage(pkg)
	return l.lines
}

func TestTheListingTellsBreaksFromAdditions(t *testing.T) {
	const breaks, adds, nothing = "breaks", "adds", "nothing"
	for _, c := range []struct{ from, to, want string }{
		{"var ErrFull error", "", breaks},
		{"var ErrFull error", "var ErrFull any", breaks},
		{"Limit = 64", "Limit = 65", breaks},
		{"Limit = 64", "Limit int = 64", breaks},
		{"Limit = 64", "Limit = 64.0", breaks},
		{`= "name"`, `= "title"`, breaks},
		{"sizes ...int", "sizes []int", breaks},
		{"name string,", "name Kind,", breaks},
		{"Send(data []byte) error", "Send(data []byte) error; Flush()", breaks},
		{"Send(data []byte) error", "Send(data []byte) error; seal()", breaks},
		{"Send(data []byte) error", "Send(data []byte)", breaks},
		{"Players int", "Players int32", breaks},
		{`"players"`, `"seats"`, breaks},
		{"Seed uint64", "seed uint64", breaks},
		{"Seed uint64", "Seed uint64; notes []string", breaks}, // it can no longer be compared
		{"func (shared) Reset() {}", "", breaks},
		{"func (c Config)", "func (c *Config)", breaks},
		{"func (handle) Close() {}", "", breaks},
		{"~int32 | ~int64", "~int64", breaks},
		{"List[T any]", "List[T comparable]", breaks},
		{"Add(item T)", "Add(item *T)", breaks},
		{"Same = Config", "Same Config", breaks},

		{"var ErrFull", "var ErrFull, ErrEmpty", adds},
		{"Seed uint64", "Seed, Salt uint64", adds},
		{"Frame() int", "Frame() int; Ended() bool", adds},
		{"type Kind string", "type Kind string; func (Kind) Valid() {}", adds},
		{"func (l *List[T])", "func (l List[T])", adds},

		{"name string, sizes", "path string, widths", nothing},
		{"Send(data []byte) error", "Send(packet []uint8) (err error)", nothing},
		{"(l *List[T]) Add(item T)", "(l *List[E]) Add(item E)", nothing},
		{"Seed uint64", "Seed, salt uint64", nothing},
		{"sealed()", "closed()", nothing},
	} {
		require.Contains(t, specimen, c.from)
		got := nothing
		if broken, added := baseline.Compare(apiOf(t, specimen), apiOf(t, strings.Replace(specimen, c.from, c.to, 1))); len(broken) > 0 {
			got = breaks
		} else if len(added) > 0 {
			got = adds
		}
		assert.Equal(t, c.want, got, "from %q to %q", c.from, c.to)
	}
}
