package starter

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/modfile"

	"github.com/retick/retick/harness/gametest"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/starter/project/game"
)

func TestTheGameHasNoHazardAndPlaysWithAHost(t *testing.T) {
	gametest.Vet(t, "./project/game")
	gametest.Check(t, game.Game, "--model", "server", "--players", "8")
}

func TestAProjectIsNamedAfterItsFolder(t *testing.T) {
	for folder, name := range map[string]string{"My Game (2)": "my-game-2", "遊び": "mygame", "con": "mygame", strings.Repeat("a", 90): strings.Repeat("a", 40)} {
		p, err := Create(filepath.Join(t.TempDir(), "deep", folder+"_"), "", "")
		require.NoError(t, err, folder)
		assert.Equal(t, name, p.Game)

		for _, file := range p.Files {
			data, err := os.ReadFile(filepath.Join(p.Folder, file))
			require.NoError(t, err)
			assert.NotContains(t, string(data), placeholderName, file)
			if filepath.Ext(file) == replay.Extension {
				log, err := replay.Open(bytes.NewReader(data), int64(len(data)))
				require.NoError(t, err)
				assert.Equal(t, name, log.Manifest.Game)
				assert.True(t, log.Finished)
			}
		}
	}
}

func TestACopyBesideTheProjectIsNamedByARelativePath(t *testing.T) {
	parent := t.TempDir()
	retick := filepath.Join(parent, "my retick")
	require.NoError(t, os.Mkdir(retick, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(retick, "go.mod"), []byte("module "+engine+"\ngo 1.26.0\nrequire example.org/x v1.2.3\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(retick, "go.sum"), nil, 0o600))
	require.NoError(t, os.MkdirAll(filepath.Join(parent, "coins", ".git"), 0o700))

	p, err := Create(filepath.Join(parent, "coins"), "example.org/me/coins", retick)
	require.NoError(t, err)
	data, err := os.ReadFile(filepath.Join(p.Folder, "go.mod"))
	require.NoError(t, err)
	mod, err := modfile.Parse("go.mod", data, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"example.org/me/coins", "../my retick", "example.org/x@v1.2.3"},
		[]string{mod.Module.Mod.Path, mod.Replace[0].New.Path, mod.Require[1].Mod.String()})
}

func TestARefusalWritesNothing(t *testing.T) {
	parent := t.TempDir()
	notes, fresh := filepath.Join(parent, "notes.txt"), filepath.Join(parent, "fresh")
	require.NoError(t, os.WriteFile(notes, []byte("mine"), 0o600))
	for cause, args := range map[string][3]string{
		"is not empty, since it holds notes.txt": {parent},
		"name is empty":                          {""},
		"is not empty, since":                    {parent + "/missing/.."},
		"without a dot":                          {fresh, "fmt"},
		"one that it needs":                      {fresh, "github.com/spf13/cobra"},
		"notes.txt":                              {notes},
		"--module wants a path":                  {fresh, "my game"},
		"is retick's own":                        {fresh, engine},
		"is not a copy of retick":                {fresh, "", parent},
	} {
		_, err := Create(args[0], args[1], args[2])
		require.ErrorContains(t, err, cause)
		entries, err := os.ReadDir(parent)
		require.NoError(t, err)
		require.Len(t, entries, 1)
	}
}
