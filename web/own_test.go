//go:build !js

package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/browser"
)

func theAPISendsCommandsAndNamesMistakes(t *testing.T, r room) {
	r.peer("--game rollcall")
	p := visit(t, "http://"+r.server+"/retick.json")
	p.run(fmt.Sprintf(`globalThis.engine = await (await import('./retick.js')).load();
		globalThis.match = await engine.join({room: %q, game: 'Rollcall'})`, r.name))
	p.awaitPlay(2, 1)
	p.run("match.command('Remark', {Words: 7}); match.setInput({Voice: 3})")
	p.await("match.state().Roll.Remarks == 1")
	p.awaitPlay(2, 10)

	for mistake, words := range map[string]string{
		"match.setInput({Voice: 300})":                               "300",
		"match.setInput({Volume: 1})":                                "Volume",
		"match.command('Shout')":                                     `no command "Shout"`,
		"match.impair(50, 2)":                                        "not from 0 to 1",
		"engine.join({room: 'x', game: 'chess'})":                    `no game "chess"`,
		"engine.join({room: 'x', players: 'two'})":                   "Players cannot be string",
		"engine.join({room: 'x', setup: {Gravity: 1}})":              "Gravity",
		"engine.join({})":                                            "name is empty",
		"engine.join({room: 'x', signal: AbortSignal.timeout(300)})": "timed out",
		"engine.replay('log')":                                       "Uint8Array",
	} {
		assert.Contains(t, browser.Eval[string](p.Tab, "(async () => "+mistake+")().then(() => '', error => error.message)"), words, mistake)
	}

	assert.Equal(t, "left", browser.Eval[string](p.Tab, "match.leave().then(() => match.status().phase)"))
	p.run("globalThis.replay = engine.replay(match.log()); replay.seek(1e9)")
	assert.InDelta(t, 1, p.number("replay.state().Roll.Remarks"), 0)
	p.run("replay.setSpeed(0); replay.seek(0)")
	assert.Zero(t, p.number("replay.state().Roll.Remarks"))
}

// export writes the site, and returns the address of a plain server that has it.
func export(t *testing.T, r room, flags ...string) (result, string) {
	exported, folder := exportTo(t, r, flags...)
	return exported, r.retick.start(t, "serve", "--listen", "127.0.0.1:0", "--static", folder).result().Listen
}

func exportTo(t *testing.T, r room, flags ...string) (exported result, folder string) {
	folder = t.TempDir()
	exported = r.retick.start(t, append([]string{"demo", "--export", folder}, flags...)...).result()
	packed, err := os.Stat(filepath.Join(folder, "game.wasm.gz"))
	require.NoError(t, err)
	assert.EqualValues(t, packed.Size(), exported.GzippedBytes)
	return exported, folder
}

// The game has no look, so it is drawn from its physics.
func anExportIsSmallAndCanBeServed(t *testing.T, r room) {
	exported, server := export(t, r, "--game", "mixed", "--stun", "stun:127.0.0.1:9")
	assert.Less(t, exported.GzippedBytes, 3_000_000)

	r.server = server
	p, _ := duel(r, "", "--game mixed")
	p.await("new Set(new Uint32Array(%s.data.buffer)).size > 1000", pixels)
	assert.Contains(t, browser.Eval[string](p.Tab, "document.getElementById('peer-line').value"), "--stun stun:127.0.0.1:9")
	assert.InDelta(t, exported.GzippedBytes, p.number("performance.getEntriesByName(new URL('game.wasm', location))[0].encodedBodySize"), 0)
	assert.Empty(t, p.Problems())
}

// ownDemo runs that of a game's own program, with retick on the PATH to be its server.
func ownDemo(r room, game program, flags ...string) *process {
	path := "PATH=" + filepath.Dir(string(r.retick)) + string(filepath.ListSeparator) + os.Getenv("PATH")
	return program("env").start(r.t, append([]string{path, string(game), "demo", "--listen", "127.0.0.1:0"}, flags...)...)
}

func aMakersMistakesAreNamed(t *testing.T, r room) {
	game := build(t, "./testdata/clumsy")
	require.NoError(t, os.Chtimes(string(game), time.Time{}, time.Unix(0, 0)))
	demo := ownDemo(r, game)
	p := visit(t, demo.result().URL)
	assert.Contains(t, demo.stderr.String(), "has changed since this program was built")
	p.awaitText("#detail", "index out of range")
	assert.Regexp(t, `clumsy/main.go:\d+`, p.Problems())

	require.NoError(t, demo.Cancel())
	p.awaitPlay(1, 10) // the bots have left in good order

	nested := game.start(t, "demo", "--page", ".", "--export", "testdata/site")
	nested.await(&nested.stderr, "the site would hold itself")
}

func aGameOfOnesOwnHasItsOwnPage(t *testing.T, r room) {
	demo := ownDemo(r, build(t, "../examples/pong/cmd/pong"), "--page", "../examples/pong/page")
	p := visit(t, demo.result().URL)
	p.awaitText("#score", " : ")
	p.hold("ArrowUp", "paddle0.getAttribute('y') > 2")
	p.await("paddle1.getAttribute('y') != -1") // a bot has that
	assert.Empty(t, p.Problems())
}
