package harness_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/harness"
)

func TestAScenarioReadsHoweverItWasTyped(t *testing.T) {
	want, err := harness.ParseScenario([]byte(fullScenario))
	require.NoError(t, err)
	for name, change := range map[string][]string{
		"old Mac line ends":    {"\n", "\r"},
		"Windows-1252":         {"Every key", "Caf\xe9"},
		"a title":              {"# Every key.", "Lossy link\n=========\nAuthor: Zoë, 3 May\n"},
		"a title, a long list": {"# Every key.", "Title", "[0, 1, 2]", "[0,\n1,\n2]"},
		"a code fence":         {"# Every key.", "```toml", "gap = 1\n", "gap = 1\n```"},
		"semicolons at ends":   {"\n", ";\n"},
		"semicolons in lists":  {", ", "; "},
		"semicolons as marks":  {"players = ", "players;", "at = ", "at;", "# Every", "; Every"},
		"colons":               {"seed = ", "Seed: ", "rtt = ", "rtt: "},
		"decimal commas":       {"0.05", "0,05", "-1.5", "−1,5", "0.01", `"0,01"`, `"7%"`, "7,0 %", `"1s"`, `"1,0s"`},
		"no quotes":            {`"`, ""},
		"curly quotes":         {`= "`, "= “", "\"\n", "”\n"},
		"no-break spaces":      {" = ", "\u00a0=\u00a0", "1_200", "1\u00a0200"},
		"other spellings":      {"save_every", "Save Every", "auto_delay", "auto-delay", "= true", "= Yes", "false", "FALSE", "10ms", "10MS"},
		"mixed headings":       {"[[fault]]\nat = 0", "[[FAULT]]\nat = 0"},
		"whole with a point":   {"seed = 9", "seed = 9.0", "window = 6", `window = "6,0"`},
	} {
		got, err := harness.ParseScenario([]byte(strings.NewReplacer(change...).Replace(fullScenario)))
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}

func TestADecimalCommaReachesTheSetup(t *testing.T) {
	got, err := harness.ParseScenario([]byte("[setup]\nspeed = 1,5\nturns = [0,25; 2]\nname = '1,5'"))
	require.NoError(t, err)
	assert.Equal(t, []harness.Assignment{{"name", "1,5"}, {"speed", "1.5"}, {"turns[0]", "0.25"}, {"turns[1]", "2"}}, got.Setup)
}

func TestADoubtfulScenarioGetsItsLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"Title\n\nframes = 1.000":                         `line 3: frames: "1.000" is ambiguous: write a whole number without a mark, as 1000`,
		"frames = 3,600":                                  `line 1: frames: "3,600" is ambiguous`,
		"[net]\r\nrtt = '1,500ms'":                        `line 2: net.rtt: "1,500" is ambiguous`,
		"seed = '1.2E+19'":                                `line 1: seed: "1.2E+19" is ambiguous`,
		"seed = 1.2E+19":                                  `line 1: seed: "1.2E+19" is ambiguous`,
		"players = 3; frames = 5":                         "line 1: players: another key follows its value",
		"seed = 1\nplayers =":                             "line 2: players: the value is missing",
		"players 3\nseed = 1":                             "line 1: toml:",
		"Game pong\nseed = 1":                             "line 1: toml:",
		"plyers: 3\nseed = 1":                             `line 1: "plyers" is not a key`,
		"seed = 1\nAnd so on":                             "write key = value, or begin a note with #",
		"Dear all,\nsee you soon":                         "line 1: toml:",
		"[net]\n[NET]":                                    "line 2: toml:",
		"[[fault]]\ndo = 'leave'\n[[fault]]\nat = 'end'":  "line 4: fault 2: fault.at wants a whole number",
		"[[fault]]\ndo = 'leave'\n[[fault]]\ndo = 'melt'": "line 3: fault 2: do wants one of",
		"\nnet = {rtt = '1s', loss = 7}":                  "line 2: net.loss wants a share",
		"PK\x03\x04":                                      "it is a workbook",
	} {
		_, err := harness.ParseScenario([]byte(text))
		require.ErrorContains(t, err, want, text)
	}
}
