package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/harness"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/vet"
)

// An exhibit is a game of the zoo, and what each tool must make of it. The tools are told
// only its name.
type exhibit struct {
	game, culprit string
	place         string // the frame, the entity, the component and the field

	synctest harness.Kind
	check    bool
	cross    bool
	replay   bool // of a log that was recorded in other surroundings
	vet      vet.Hazard
}

const price, luck, grass = "101 Farm Price", "101 Farm Luck", "101 2#3 Grass Height"

var zoo = []exhibit{
	{game: "map-order", culprit: "auction", place: price, synctest: "unrepeatable", check: true, vet: "map-order"},
	{game: "goroutines", culprit: "shearInParallel", place: price, synctest: "unrepeatable", check: true, vet: "goroutine"},
	{game: "clock", culprit: "readTheSun", place: luck, synctest: "unrepeatable", check: true, vet: "clock"},
	{game: "random", culprit: "growWool", place: "101 1#2 Sheep Wool", synctest: "unrepeatable", check: true, vet: "random"},
	{game: "maphash", culprit: "nameTheFarm", place: luck, synctest: "process", vet: "maphash"},
	{game: "unstable-sort", culprit: "feedTheHungriest", vet: "sort"},
	{game: "fused-multiply-add", culprit: "weigh", place: price, cross: true, vet: "float"},
	{game: "math", culprit: "compound", place: price, cross: true, vet: "float"},
	{game: "float-to-int", culprit: "inflate", place: price, cross: true, vet: "float"},
	{game: "int-width", culprit: "drawLots", place: luck, cross: true, vet: "int-width"},
	{game: "padding", culprit: "payByTheByte", place: price, cross: true, vet: "address"},
	{game: "global", culprit: "countBales", place: price, synctest: "unrepeatable", check: true, vet: "global"},
	{game: "global-flag", culprit: "rememberTheWolf", place: luck, synctest: "process", vet: "global"},
	{game: "closure", culprit: "newShearer", place: "101 0#1 Sheep Wool", synctest: "unrepeatable", check: true, vet: "captured"},
	{game: "surviving-cache", culprit: "keepTheRecord", place: luck, synctest: "rollback", check: true},
	{game: "stale-cache", culprit: "priceTheHay", place: price, synctest: "cache", check: true},
	{game: "kept-pointer", culprit: "water", place: grass, synctest: "stray", check: true, vet: "kept"},
	{game: "read-only", culprit: "graze", place: grass, synctest: "stray", check: true, vet: "read-only"},
	{game: "drawing", culprit: "draw", place: grass, synctest: "stray", check: true, vet: "read-only"},
	{game: "asset-write", culprit: "openTheGate", place: "101 asset field", synctest: "stray", vet: "read-only"},
	{game: "environment", culprit: "payInLocalMoney", place: price, replay: true, vet: "environment"},
	{game: "another-build", culprit: "sellWool", place: price, replay: true},
	{game: "another-level", replay: true},
	{game: "overflow", culprit: "measureTheField", synctest: "overflow"},
	{game: "serializer", place: "2 input of seat 0 Bleat", synctest: "serializer"},
	{game: "panic", culprit: "findTheTrough", synctest: "panic", check: true},
}

// An outcome has the keys of every command's JSON that matter here.
type outcome struct {
	File, Platform, Error string
	OK                    bool
	Kind                  harness.Kind
	Desync                *desync.Place
	Panic                 *harness.Crash
	Log, Report, Command  string
	LogFrames             int `json:"log_frames"`
	Results               []outcome
	Skipped               []json.RawMessage
	code                  int
}

// A keeper runs the zoo's program, in a folder of its own.
type keeper struct {
	program, folder string
	env             []string
}

func buildZoo(t *testing.T, flags ...string) keeper {
	k := keeper{folder: t.TempDir()}
	k.program = filepath.Join(k.folder, "zoo.exe")
	build := exec.Command("go", slices.Concat([]string{"build", "-tags", "retick_offline", "-o", k.program}, flags, []string{"./testdata/zoo"})...)
	build.Dir = root
	said, err := build.CombinedOutput()
	require.NoError(t, err, "%s", said)
	return k
}

func (k keeper) run(t *testing.T, args ...string) (o outcome) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(k.program, append(args, "--json")...)
	cmd.Dir, cmd.Env, cmd.Stderr = k.folder, append(os.Environ(), k.env...), &stderr
	out, _ := cmd.Output()
	require.NoError(t, json.Unmarshal(out, &o), "%s%s", out, &stderr)
	o.code = cmd.ProcessState.ExitCode()
	return o
}

func (e exhibit) requirePlace(t *testing.T, p *desync.Place) {
	t.Helper()
	require.NotNil(t, p, e.game)
	require.Equal(t, e.place, strings.Join(strings.Fields(fmt.Sprint(p.Frame, " ", p.Entity, " ", p.Component, " ", p.Field)), " "))
	if e.game == "drawing" || e.culprit == "" {
		require.Empty(t, p.System, "no system did it")
	} else {
		require.Contains(t, p.System, e.culprit)
	}
}

func TestEachToolCatchesItsShareOfTheZoo(t *testing.T) {
	k := buildZoo(t)
	for name, visit := range map[string]func(*testing.T){
		"synctest": k.syncTests, "shrinking": k.shrinks, "check": k.checks, "replay": k.replays, "cross": k.crosses, "vet": vets,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			visit(t)
		})
	}
}

func (k keeper) syncTests(t *testing.T) {
	for _, e := range append([]exhibit{{game: "healthy"}}, zoo...) {
		t.Run(e.game, func(t *testing.T) {
			checked := e.game == "healthy" || e.game == "overflow" // a build for each would only take time
			o := k.run(t, "synctest", "--game", e.game, "--frames", "300", "--shrink=false", fmt.Sprint("--checked=", checked))
			require.Equal(t, e.synctest, o.Kind)
			require.Empty(t, o.Skipped)
			switch e.synctest {
			case "":
				require.Zero(t, o.code)
				return
			case "overflow":
				require.Equal(t, harness.Crash{Frame: 100, System: "main.measureTheField", Cause: o.Panic.Cause}, *o.Panic)
				require.Contains(t, o.Panic.Cause, "46500 * 46500 overflows")
			case "panic":
				require.Equal(t, "main."+e.culprit, o.Panic.System)
			default:
				e.requirePlace(t, o.Desync)
			}
			require.Equal(t, 1, o.code)
		})
	}
}

func (k keeper) shrinks(t *testing.T) {
	o := k.run(t, "synctest", "--game", "panic", "--checked=false")
	require.Greater(t, o.Panic.Frame, 100)
	require.Equal(t, 40, o.LogFrames, "a sheep needs so many steps to get there")
	words := strings.Fields(o.Command)
	require.Equal(t, k.program, words[0])
	again := k.run(t, words[1:]...)
	assert.Equal(t, harness.Crash{Frame: 39, System: o.Panic.System, Cause: o.Panic.Cause}, *again.Panic)

	o = k.run(t, "synctest", "--game", "global", "--checked=false")
	require.Equal(t, 101, o.LogFrames)
	assert.Equal(t, o.Desync, k.run(t, strings.Fields(o.Command)[1:]...).Desync, "though the first run had spoilt the global")
	k.requireReport(t, o)
}

func (k keeper) requireReport(t *testing.T, o outcome) {
	data, err := os.ReadFile(filepath.Join(k.folder, o.Report))
	require.NoError(t, err)
	report, err := desync.Parse(data)
	require.NoError(t, err)
	require.Equal(t, o.Desync, report.Place)
	require.NotEmpty(t, report.Log)
}

func (k keeper) checks(t *testing.T) {
	for _, e := range zoo {
		t.Run(e.game, func(t *testing.T) {
			o := k.run(t, "check", "--game", e.game, "--frames", "300", "--players", "2")
			switch require.Equal(t, e.check, o.code == 1); {
			case e.game == "panic":
				require.Equal(t, "main."+e.culprit, o.Panic.System)
				require.Equal(t, o.Panic, k.run(t, "replay", o.Log).Results[0].Panic, "the log that is kept leads to it")
			case e.check:
				e.requirePlace(t, cmp.Or(o.Desync.Stray, o.Desync))
				k.requireReport(t, o)
			}
		})
	}
}

// record writes the logs of some games to a folder.
func (k keeper) record(t *testing.T, wanted func(exhibit) bool) (folder string) {
	folder = t.TempDir()
	for _, e := range append([]exhibit{{game: "healthy", cross: true, replay: true}}, zoo...) {
		if wanted(e) {
			require.True(t, k.run(t, "check", "--game", e.game, "--frames", "200", "--record", filepath.Join(folder, e.game+".rtlog")).OK)
		}
	}
	return folder
}

func exhibitOf(log string) exhibit {
	if i := slices.IndexFunc(zoo, func(e exhibit) bool { return e.game+".rtlog" == filepath.Base(log) }); i >= 0 {
		return zoo[i]
	}
	return exhibit{}
}

func (k keeper) replays(t *testing.T) {
	other := buildZoo(t, "-ldflags=-X main.fee=.....")
	k.env, other.env = []string{"LANG=C"}, []string{"LANG=en_GB.UTF-8"}
	require.NoError(t, os.WriteFile(filepath.Join(other.folder, "level.txt"), []byte("a bigger field"), 0o600))
	results := other.run(t, "replay", k.record(t, func(e exhibit) bool { return e.replay })).Results
	require.Len(t, results, 4)
	for _, result := range results {
		switch e := exhibitOf(result.File); e.game {
		case "":
			assert.True(t, result.OK)
		case "another-level":
			assert.Contains(t, result.Error, "the content of asset level")
		default:
			require.Equal(t, []string{"main." + e.culprit, "main.pen.walk", "main.pen.record"}, result.Desync.Candidates)
			e.culprit = "" // a log has no trace
			e.requirePlace(t, result.Desync)
		}
	}
}

func (k keeper) crosses(t *testing.T) {
	logs := k.record(t, func(e exhibit) bool { return e.cross })
	o := k.run(t, "cross", logs)
	if len(o.Skipped) > 0 && os.Getenv("CI") == "" {
		t.Skipf("this machine cannot run every platform: %s", o.Skipped)
	}
	require.Len(t, o.Results, 6*5)
	caught := map[string]bool{}
	for _, result := range o.Results {
		if e := exhibitOf(result.File); !result.OK {
			e.requirePlace(t, result.Desync)
			require.Equal(t, result.Platform, result.Desync.Sides[1])
			k.requireReport(t, result)
			caught[e.game] = true
		}
	}
	assert.Len(t, caught, 5)

	// With nothing but go on the path, it says what it lacks.
	goTool, err := exec.LookPath("go")
	require.NoError(t, err)
	k.env = []string{"PATH=" + filepath.Dir(goTool)}
	healthy := filepath.Join(logs, "healthy.rtlog")
	if o = k.run(t, "cross", healthy, "--platforms", "wasm,amd64"); len(o.Skipped) > 0 || os.Getenv("CI") != "" {
		assert.Contains(t, string(o.Skipped[len(o.Skipped)-1]), "Node.js")
		assert.Equal(t, 1, k.run(t, "cross", healthy, "--platforms", "wasm,amd64", "--require-all").code)
	}
	assert.Zero(t, o.code)
}

func vets(t *testing.T) {
	findings, err := vet.Check(root, "./testdata/zoo")
	require.NoError(t, err)
	for _, e := range zoo {
		var hazards []vet.Hazard
		findings = slices.DeleteFunc(findings, func(f vet.Finding) bool {
			ours := e.culprit != "" && slices.ContainsFunc(f.Chain, func(c vet.Call) bool { return strings.Contains(c.Function+".", "."+e.culprit+".") })
			if ours {
				hazards = append(hazards, f.Hazard)
			}
			return ours
		})
		if e.vet == "" {
			assert.Empty(t, hazards, e.game)
		} else {
			assert.Contains(t, hazards, e.vet, e.game)
		}
	}
	assert.Empty(t, findings, "the rest of the zoo is sound")
}

func TestTheDocsTableTheZooAsItIs(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(root, "docs", "desyncs.md"))
	require.NoError(t, err)
	mark := map[bool]string{true: "yes"}
	for _, e := range zoo {
		row := fmt.Sprintf("| %s | %s | %s | %s | %s |\n", e.vet, e.synctest, mark[e.check], mark[e.cross], mark[e.replay])
		assert.Regexp(t, "(?m)^\\| `"+e.game+"` \\|[^|]+"+strings.NewReplacer("|", `\|`, "  ", " ").Replace(row), string(page))
	}
}
