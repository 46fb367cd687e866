package site

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func module(sections ...[]byte) []byte {
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00"), slices.Concat(sections...), []byte{0, 2, 1, 'x'})
}

func TestSegmentsAreJoinedAcrossShortGaps(t *testing.T) {
	far := segment{maxGap + 100, []byte{4}}
	cut := writeSegments([]segment{{67, []byte{3}}, far, {63, []byte{1, 2}}})
	assert.Equal(t, module(writeSegments([]segment{{63, []byte{1, 2, 0, 0, 3}}, far})), joinSegments(module(cut)))

	// In one byte, 64 would be -64.
	assert.Equal(t, []byte{dataSection, 8, 1, 0, opConstant, 0xc0, 0, opEnd, 1, 9}, writeSegments([]segment{{64, []byte{9}}}))
}

func TestAModuleOfAnotherFormIsLeftAlone(t *testing.T) {
	cut := writeSegments([]segment{{1, []byte{1}}, {3, []byte{2}}})
	for name, odd := range map[string][]byte{
		"overlapping": module(writeSegments([]segment{{1, []byte{1, 2}}, {2, []byte{3}}})),
		"counted":     module([]byte{dataCountSection, 1, 2}, cut),
		"passive":     module([]byte{dataSection, 4, 1, 1, 1, 7}),
		"cut off":     module(cut)[:headerBytes+len(cut)-1],
		"empty":       nil,
	} {
		assert.Equal(t, odd, joinSegments(odd), name)
	}
}

func TestAnExportReplacesOnlyItsOwnFiles(t *testing.T) {
	folder := t.TempDir()
	read := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(folder, name))
		return string(data)
	}
	export := func(wasm string) error {
		pages := fstest.MapFS{"index.html": {Data: []byte("mine")}, ".git/config": {Data: []byte("secret")}}
		return Export(folder, &Program{Wasm: []byte(wasm)}, Settings{Game: "pong"}, pages)
	}
	require.NoError(t, export("first"))
	require.NoError(t, export("second"))
	assert.Equal(t, "second", read("game.wasm"))
	assert.Equal(t, "mine", read("index.html"))
	assert.Contains(t, read("retick.json"), `"pong"`)
	assert.NoDirExists(t, filepath.Join(folder, ".git"))

	require.NoError(t, os.WriteFile(filepath.Join(folder, "page.css"), []byte("edited"), 0o600))
	require.ErrorContains(t, export("third"), "page.css is not as an export left it")
	assert.Equal(t, "edited", read("page.css"))
	assert.Equal(t, "second", read("game.wasm"))
}

func TestTheHarnessIsSwappedUnderItsOwnName(t *testing.T) {
	const harness, web = `"` + Module + `/harness"`, `"` + Module + `/web"`
	for source, want := range map[string]string{
		"package main\nimport " + harness:                          "package main\nimport harness " + web,
		"package main\nimport (\n\"os\"\nh " + harness + "\n)":     "package main\nimport (\n\"os\"\nh " + web + "\n)",
		"package main\nimport \"os\"\nconst path = " + harness:     "",
		"package main\nimport \"" + Module + "/harness/gametest\"": "",
		"not Go": "",
	} {
		assert.Equal(t, want, string(swapImport([]byte(source))))
	}
}
