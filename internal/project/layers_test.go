package project

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	module = "github.com/retick/retick/"
	root   = "../.."
)

// A package may import those of its own layer and of earlier ones.
var layers = [][]string{
	{"internal/backstage", "internal/errs", "internal/fifo", "internal/packed", "internal/versions", "internal/cli"},
	{"fixed", "snapshot", "netpeer", "internal/bitstream", "internal/wire", "internal/signal", "internal/typed", "internal/socket"},
	{"internal/store", "internal/conduit", "internal/uplink", "netpeer/internal/relay"},
	{"sim", "input", "internal/trace", "netpeer/simnet", "netpeer/rtc", "netpeer/rtc/internal/field", "netpeer/linktest", "netpeer/message"},
	{"sim/physics/internal/geom", "sim/physics/internal/broad", "sim/physics/internal/solver"},
	{"sim/anim", "sim/grid", "sim/lag", "sim/physics", "sim/physics/picture", "sim/view", "input/replay", "internal/sheet", "netpeer/lobby"},
	{"session", "session/internal/queue", "screen"},
	{"session/desync", "session/reconcile", "session/authority", "session/authority/visit"},
	{"internal/inspect", "internal/sabotage"},
	{"play"},
	{"web"},
	{"internal/site", "internal/load", "server/internal/traversal"},
	{"harness", "server", "server/cluster", "vet"},
	{"harness/gametest"},
	{"internal/starter", "internal/starter/project", "internal/starter/project/game", "internal/starter/project/look"},
	{"cmd/retick", "internal/project", "internal/release"},
	{"internal/browser", "internal/allocs", "internal/mutate", "internal/baseline"},
}

var core = []string{
	"fixed", "snapshot", "sim", "sim/anim", "sim/grid", "sim/lag", "input", "session", "session/reconcile", "internal/wire",
	"internal/store", "internal/packed", "session/internal/queue",
	"sim/physics", "sim/physics/internal/geom", "sim/physics/internal/broad", "sim/physics/internal/solver",
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
}

// list returns a list field of go list for each package, without the module's path.
func list(t *testing.T, field string) map[string][]string {
	cmd := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./...")
	cmd.Dir = root
	out, err := cmd.Output()
	require.NoError(t, err)
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		packages[strings.TrimPrefix(words[0], module)] = words[1:]
	}
	return packages
}

func TestImportsRunOneWay(t *testing.T) {
	for name, imports := range list(t, "Imports") {
		example := strings.HasPrefix(name, "examples")
		require.True(t, example || layerOf(name) >= 0, "%s is in no layer", name)
		for _, path := range imports {
			switch imported, ours := strings.CutPrefix(path, module); {
			case !ours:
			case example:
				assert.NotContains(t, imported, "internal/", "%s must use the public API only", name)
			case strings.HasPrefix(imported, "examples"):
				assert.Equal(t, "cmd/retick", name, "only the command knows the examples")
			default:
				assert.LessOrEqual(t, layerOf(imported), layerOf(name), "%s imports %s", name, imported)
			}
		}
	}
}

func TestWhatMustNotBeLinkedIsNot(t *testing.T) {
	deps := list(t, "Deps")
	assert.NotContains(t, deps["session"], module+"sim")
	assert.NotContains(t, deps["harness"], module+"server")
	assert.NotContains(t, deps["examples/cycles"], module+"sim")
	for name, linked := range deps {
		assert.True(t, name == "internal/browser" || !slices.Contains(linked, "github.com/chromedp/chromedp"), "%s links chromedp, which is for tests", name)
	}
	assert.NotContains(t, deps["server"], "github.com/nats-io/nats.go")
	for _, name := range core {
		require.NotEmpty(t, deps[name])
		for _, dep := range deps[name] {
			assert.False(t, dep == "net" || strings.Contains(dep, "pion"), "%s links %s", name, dep)
		}
	}
}

func TestTheCoreHasNoGoroutinesOrClocks(t *testing.T) {
	for _, name := range core {
		files, err := filepath.Glob(filepath.Join(root, name, "*.go"))
		require.NoError(t, err)
		require.NotEmpty(t, files)
		for _, path := range slices.DeleteFunc(files, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			require.NoError(t, err)
			for node := range ast.Preorder(file) {
				switch node := node.(type) {
				case *ast.GoStmt, *ast.ChanType:
					t.Errorf("%s has a goroutine or a channel", path)
				case *ast.SelectorExpr:
					if pkg, ok := node.X.(*ast.Ident); ok && pkg.Name == "time" {
						assert.Contains(t, []string{"Time", "Duration", "Millisecond", "Second", "Minute"}, node.Sel.Name, path)
					}
				}
			}
		}
	}
}
