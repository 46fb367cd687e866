package snapshot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/snapshot"
)

func TestDiffNamesEntityComponentAndField(t *testing.T) {
	a, b := filledSample(t), filledSample(t)
	h := &b.heroes.Edit(70, 1)[0]
	h.Pos.Y = fixed.Must("2.5")
	h.Bag.Append(-1)
	h.Name.Set("Bo")
	b.heroes.Remove(5000)
	b.entities.Set(200, 8)
	b.glows.Set(3, 1)
	b.score.Edit(0, 1)[0].Large = -4
	*b.tiles.Mut(1) = 71
	b.tiles.Append(1)

	differences, err := snapshot.Diff(a.image(t), b.image(t))
	require.NoError(t, err)
	var lines []string
	for d := range differences {
		lines = append(lines, d.String())
	}
	assert.Equal(t, []string{
		"entity 200#8 Entities: absent and 8",
		"entity 70#2 Hero.Pos.Y: 2 and 2.5",
		`entity 70#2 Hero.Name: "Ann" and "Bo"`,
		"entity 70#2 Hero.Bag.len: 1 and 2",
		"entity 70#2 Hero.Bag[1]: 0 and -1",
		`entity 5000#3 Hero: {Alive: true, Pos: {X: 5000, Y: 2}, Name: "Ann", Bag: [7], Foe: null} and absent`,
		"Score.Large: 2 and -4",
		"Tile[1]: 70 and 71",
		"Tile[3]: absent and 1",
	}, lines)
}

func TestManifestNamesWhatDiffers(t *testing.T) {
	type setup struct{ Lives [2]int8 }
	base := func() snapshot.Manifest {
		return snapshot.Manifest{
			Game: "duel", Version: 1, Results: 1, TickRate: 60, Players: 2, Seed: 1 << 63,
			Input:    valueOf(t, struct{ Move int8 }{}),
			Commands: []snapshot.Field{{Name: "Say", Type: &snapshot.Type{Kind: snapshot.String}}},
			Setup:    valueOf(t, setup{[2]int8{3, 3}}),
			Assets:   []snapshot.Asset{{Name: "map", Hash: 1}},
			Schema:   snapshot.Schema{{Name: "Score", Role: snapshot.RoleResource, Type: valueOf(t, padded{}).Type}},
		}
	}
	type m = snapshot.Manifest
	for want, change := range map[string]func(*m){
		"the game is duel here and golf there":              func(m *m) { m.Game = "golf" },
		"the game version is 1 here and 2 there":            func(m *m) { m.Version, m.Schema = 2, nil },
		"the results version is 1 here and 2 there":         func(m *m) { m.Results = 2 },
		"the tick rate is 60 here and 45 there":             func(m *m) { m.TickRate = 45 },
		"the number of players is 2 here and 3 there":       func(m *m) { m.Players = 3 },
		"the seed is 9223372036854775808 here and 7 there":  func(m *m) { m.Seed = 7 },
		"neutral input.Move is 0 here and 1 there":          func(m *m) { m.Input.Data[0] = 1 },
		"command Say is present here and absent there":      func(m *m) { m.Commands = nil },
		"setup.Lives[1] is 3 here and 5 there":              func(m *m) { m.Setup.Data[1] = 5 },
		"the setup is present here and absent there":        func(m *m) { m.Setup = snapshot.Value{} },
		"the result is absent here and present there":       func(m *m) { m.Result = &snapshot.Type{Kind: snapshot.Bool} },
		"the content of asset map is 0000000000000001 here": func(m *m) { m.Assets[0].Hash = 2 },
		"asset map is present here and absent there":        func(m *m) { m.Assets[0].Name = "moves" },
		"Score is resource here and table there":            func(m *m) { m.Schema[0].Role = snapshot.RoleTable },
		"the type of Score.Small is int32 here and uint32":  func(m *m) { m.Schema[0].Type.Fields[0].Type.Kind = snapshot.Uint32 },
		"Score field Large is present here and absent":      func(m *m) { m.Schema[0].Type.Fields[1].Name = "Big" },
		"Score field 0 is Small here and Large there": func(m *m) {
			fields := m.Schema[0].Type.Fields
			fields[0], fields[1] = fields[1], fields[0]
		},
	} {
		changed := base()
		change(&changed)
		data, err := changed.Encode()
		require.NoError(t, err)
		parsed, err := snapshot.ParseManifest(data)
		require.NoError(t, err)
		require.NoError(t, changed.Compare(parsed, "there"))

		err = base().Compare(parsed, "there")
		require.ErrorIs(t, err, snapshot.ErrMismatch, want)
		require.ErrorContains(t, err, want)
	}
}

func TestBadManifestsAreRefused(t *testing.T) {
	const input = `"input":{"type":{"kind":"int8"},"data":"AA=="}`
	for want, text := range map[string]string{
		"tick rate 0":             `{"game":"g","players":1,` + input + `}`,
		"65 players":              `{"game":"g","tick_rate":60,"players":65,` + input + `}`,
		"a type is missing":       `{"game":"g","tick_rate":60,"players":1}`,
		"0 bytes for a type of 1": `{"game":"g","tick_rate":60,"players":1,"input":{"type":{"kind":"int8"}}}`,
		"printable text":          `{"game":"","tick_rate":60,"players":1,` + input + `}`,
		"unexpected end":          `{"game":`,
	} {
		_, err := snapshot.ParseManifest([]byte(text))
		require.ErrorIs(t, err, snapshot.ErrDamaged)
		require.ErrorContains(t, err, want)
	}
}
