package sheet_test

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
)

const clean = `game,duel
players,2
seed,'18446744073709551615
frames,1300
setup.Speed,2.5

frame,seat,present,Move,Aim,Fire,commands
0,0,true,-1,0.5,false,
3,1,true,1,-1.125,true,"Say{Text: ""Zoë"", To: [1, 2]} Quit{}"
5,0,true,-1,0.5,true,
1200,1,false,,,,
`

func TestACleanSheetReads(t *testing.T) {
	assert.Equal(t, `"duel" for 2, 1300 frames, {Lives: 3, Speed: 2.5, Teams: [0, 0]}
seed 18446744073709551615
0/0 {Move: -1, Aim: 0.5, Fire: false}
3/1 {Move: 1, Aim: -1.125, Fire: true}
3/1 "\x01\b\x04Zoë\x02\x01\x02\x00\x00"
5/0 {Move: -1, Aim: 0.5, Fire: true}
1200/1 absent
`, mustTranscribe(t, clean))
}

func TestASheetReadsHoweverItWasSaved(t *testing.T) {
	with := func(changes ...string) string { return strings.NewReplacer(changes...).Replace(clean) }
	wide, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+with(", ", ", ", ",", "\t", "\n", "\r\n"))))
	require.NoError(t, err)
	lines := strings.SplitAfter(clean, "\n")

	want := mustTranscribe(t, clean)
	for name, text := range map[string]string{
		"semicolons":          with(", ", ", ", ",", ";"),
		"decimal commas":      "sep=;\n" + with(", ", ", ", ",", ";", ".5", ",5", ".125", ",125"),
		"quoted commas":       with("2.5", `"2,5"`, "0.5", `"0,5"`, "-1.125", `"-1,125"`),
		"a BOM and CRLF":      "\ufeff" + with("\n", "\r\n"),
		"CR":                  with("\n", "\r"),
		"UTF-16 with tabs":    string(wide),
		"Windows-1252":        with("ë", "\xeb"),
		"case and spacing":    with("frame,seat", " FRAME , Seat", "Move", "m_ove", "seed", "Seed", "setup.Speed", "speed", "Say{Text", "say {text"),
		"spaces":              with(",", " , ", "\n", " \n"),
		"empty rows, columns": "\n" + with("\n", ",,\n,,,\n,"),
		"a title and notes":   "\"Best\" duel, frame by frame\nAuthor,Zoë\n# \"seed,9\n\n" + with("5,0,", "# jump [here\n#4,0,true,9\n5,0,"),
		"keys in one cell":    with("game,", "Game: ", "players,", "players = ", "frames,", "frames "),
		"keys moved right":    with("game,duel", ",duel,game", "setup.Speed,2.5", ",2.5,setup.Speed"),
		"a code fence":        "```csv\n" + clean + "```",
		"truths":              with("0,0,true", "0,0,Yes", "true,1", "1,1", "false,,", "FALSCH,,", "true", "TRUE", "false", "0"),
		"numbers":             with("3,1,", "3.0,1.00,", ",-1,", ",−1,", "1200", "1\u00a0200", "0.5", "5E-01"),
		"sorted by seat":      strings.Join(slices.Concat(lines[:8], lines[9:10], lines[8:9], lines[10:]), ""),
		"empty cells":         with("5,0,true,-1,0.5,", "5,0,,,,"),
		"bare commands":       with(`"Say{Text: ""Zoë"", To: [1, 2]} Quit{}"`, `Say{To: [1, 2], Text: "Zoë"}; quit`),
		"columns of notes":    with("frame,seat", "#,Notes,frame,seat", "\n0,", "\n1,\"two\nlines\",0,", "\n3,", "\n2,,3,", "\n5,", "\n3,,5,", "\n1200,", "\n4,,1200,"),
	} {
		got, err := transcript(text)
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}

func TestAnInputHoldsAndARangeEnds(t *testing.T) {
	assert.Equal(t, `"" for 0, 41 frames, {Lives: 3, Speed: 0, Teams: [0, 4]}
2/1 {Move: 1, Aim: 0, Fire: false}
10/1 {Move: 1, Aim: 0, Fire: true}
21/1 {Move: -1, Aim: 0, Fire: false}
23/1 {Move: 1, Aim: 0, Fire: false}
40/0 {Move: 5, Aim: 0, Fire: false}
`, mustTranscribe(t, "setup.teams[1],4\nframe,seat,move,fire\n2,1,1\n10-20,,,yes\n21..22,1,-1\n40,0,5\n"))
	assert.Contains(t, mustTranscribe(t, "frame;move\n1;2"), "1/0 {Move: 2,", "without a column of seats")
}

func TestADoubtGetsItsLineColumnAndCause(t *testing.T) {
	const header = "frame;seat;move;aim;present;commands\n"
	for _, c := range [][2]string{
		{"", "the file is empty"},
		{"tick,seat\n1,0", `no line is a header with a column called "frame"`},
		{"PK\x03\x04", "it is a workbook"},
		{"Title\nframe,seat,mvoe", `line 2, column 3 (mvoe): the game has no input field "mvoe"; the nearest is "Move"`},
		{"frame,seat,move,MOVE", "line 1, column 4 (MOVE): column 3 is the same one"},
		{"frame,seat,Frame", "line 1, column 3 (Frame): column 1 is the same one"},
		{"frame,seat,aim\n0,0,1,5", `line 2, column 4: "5" is under no heading`},
		{"frame,seat,aim\n0,0,\"1,234\"", `line 2, column 3 (aim): "1,234" is ambiguous`},
		{"frame,seat,note\n0,0,\"oops\n1,0,\"fine\"", "line 2, column 3: a quote is opened and not closed"},
		{"frame,note,seat\n0,:-[,1", "line 2, column 2: a bracket is opened and not closed"},
		{"frame,seat,note\n0,0,\"a\nb\"\nx,0", `line 4, column 1 (frame): "x" is not a number`},
		{header + "0;0;;1,234", `line 2, column 4 (aim): "1,234" is ambiguous`},
		{header + "0;0;;1.234\n1;0;;0,5", `line 2, column 4 (aim): "1.234" is ambiguous`},
		{header + "1.000;0;1", `line 2, column 1 (frame): "1.000" is ambiguous`},
		{header + "4;0;1\n4;1;1\n4;0;1", "line 4, column 1 (frame): line 2 has frame 4 of seat 0 too"},
		{header + "9;0;1\n4-9;0;1", "line 2, column 1 (frame): line 3 has frame 9 of seat 0 too"},
		{header + "9-4;0;1", `"4" is not from 9 to`},
		{header + "-1;0;1", `"-1" is not from 0 to 9999999`},
		{header + "Oct-20;0;1", `line 2, column 1 (frame): "Oct-20" looks like a date`},
		{header + "20.10.2026;0;1", "looks like a date"},
		{header + "2026-10-20;0;1", "looks like a date"},
		{header + "#REF!;0;1", `"#REF!" is not a number`},
		{header + ";0;1", "line 2, column 1 (frame): the first row needs one"},
		{header + "0;2;1", "line 2, column 2 (seat): the match has seats 0 to 1, not 2"},
		{header + "0;0;128", "line 2, column 3 (move): the value wants a whole number from -128 to 127"},
		{header + "0;0;0,5", `"0,5" is not a whole number`},
		{header + "0;0;;;2", `line 2, column 5 (present): "2" is neither true nor false`},
		{header + "0;0;;;;Sey{}", `line 2, column 6 (commands): the game has no command "Sey"; the nearest is "Say"`},
		{header + "0;0;;;;Say{To: [300]}", "Say: To[0] wants a whole number from 0 to 255"},
		{header + "0-1;0;;;;Quit", "a command is given on one frame"},
		{header + "0;0;;;no;Quit", "a seat that is not present can give no command"},
		{header + "0;0;;;;raw(0", "raw(...) wants pairs"},
		{header + "0;0;;;;" + strings.Repeat("Quit ", 40_000), "too many bytes of commands"},
		{header + strings.Repeat(";", 20_000), "line 2, column 16385: a row may have"},
		{"0;0;1\n" + header, "line 1, column 1 (frame): this row is above the header"},
		{"frames;5\n" + header + "5;0;1", "line 3, column 1 (frame): frame 5 is past the end"},
		{"seed;1.2E+19\n" + header, `line 1, column 2 (seed): "1.2E+19" is ambiguous`},
		{"seed;12345678901234500000\n" + header, "may have been rounded"},
		{"seed;1\nSeed;2\n" + header, "line 2, column 2 (Seed): line 1 gives it too"},
		{"seed;\n" + header, "line 1, column 2 (seed): its value is missing"},
		{"sead;1\n" + header, `this is nearly "seed"`},
		{"setup.speed,1,5\nframe,seat", `"1" is followed by "5"`},
		{"setup.lifes;1\n" + header, `line 1, column 2 (setup.lifes): the game has no setting "setup.lifes"; the nearest is "setup.Lives"`},
		{"from_snapshot;90\n" + header, "began at a stored state"},
	} {
		_, err := transcript(c[0])
		require.ErrorContains(t, err, c[1], "%.80s", c[0])
	}
}

func FuzzRead(f *testing.F) {
	mutate.Seed(f, 200, clean, "Title\nseed: 4\nsetup.teams;[1, 2]\nframe;aim;commands\n1-5;1,5;\n6;;raw(00)")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := transcript(text)
		if err != nil {
			require.Less(t, len(err.Error()), 2000)
			return
		}
		if utf8.ValidString(text) && !strings.ContainsAny(text, "\x00\r") {
			require.Equal(t, got, mustTranscribe(t, strings.ReplaceAll(text, "\n", "\r\n")))
		}
	})
}
