//go:build !js

package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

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
	folder := t.TempDir()
	exported := r.retick.start(t, append([]string{"demo", "--export", folder}, flags...)...).result()
	packed, err := os.Stat(filepath.Join(folder, "game.wasm.gz"))
	require.NoError(t, err)
	assert.EqualValues(t, packed.Size(), exported.GzippedBytes)
	return exported, r.retick.start(t, "serve", "--listen", "127.0.0.1:0", "--static", folder).result().Listen
}

// The game has no look, so it is drawn from its physics.
func anExportIsSmallAndCanBeServed(t *testing.T, r room) {
	exported, server := export(t, r, "--game", "mixed")
	assert.Less(t, exported.GzippedBytes, 3_000_000)

	r.server = server
	p, _ := duel(r, "", "--game mixed")
	p.await("new Set(new Uint32Array(%s.data.buffer)).size > 1000", pixels)
	assert.InDelta(t, exported.GzippedBytes, p.number("performance.getEntriesByName(new URL('game.wasm', location))[0].encodedBodySize"), 0)
	assert.Empty(t, p.Problems())
}

func aGameOfOnesOwnHasItsOwnPage(t *testing.T, r room) {
	pong := build(t, "../examples/pong/cmd/pong")
	path := "PATH=" + filepath.Dir(string(r.retick)) + string(filepath.ListSeparator) + os.Getenv("PATH")
	demo := program("env").start(t, path, string(pong), "demo", "--listen", "127.0.0.1:0", "--page", "../examples/pong/page")

	p := visit(t, demo.result().URL)
	p.awaitText("#score", " : ")
	p.hold("ArrowUp", "paddle0.getAttribute('y') > 2")
	p.await("paddle1.getAttribute('y') != -1") // a bot has that
	assert.Empty(t, p.Problems())
}
