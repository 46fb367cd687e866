package inspect_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/inspect"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

const (
	markup   = `</script><img src=x onerror="document.title='run'">`
	controls = "\x1b[2J\u009b\x7f\u202e\r\a"
)

// hostile returns a report with markup in every name and string, and controls wherever a file can hold them.
func hostile(t *testing.T) *desync.Report {
	r := run{game: "game" + markup, column: "column" + markup, text: "text" + markup + controls}.desynced(t)
	for i := range r.Accounts {
		a := &r.Accounts[i]
		a.Name += markup + controls
		a.Systems = []string{"walk", "system" + markup + controls}
		a.Build = desync.Build{Platform: "platform" + markup + controls + a.Hash.String(), Go: "go" + markup + controls}
	}
	r.Diagnose(nil)
	return r
}

// withHostileField returns a snapshot with markup in the name of a field, as no Go struct can have.
func withHostileField(t *testing.T, state []byte) []byte {
	name, err := json.Marshal("field" + markup)
	require.NoError(t, err)
	return withSchema(state, func(schema []byte) []byte { return bytes.Replace(schema, []byte(`"Y"`), name, 1) })
}

func assertPrintable(t testing.TB, text string) {
	t.Helper()
	if i := strings.IndexFunc(text, func(c rune) bool { return c != '\n' && !unicode.IsPrint(c) }); i >= 0 {
		assert.Failf(t, "a control character would reach the terminal", "%q", text[max(0, i-40):i+1])
	}
}

func TestControlCharactersDoNotReachTheTerminal(t *testing.T) {
	data := encode(t, hostile(t))
	for _, options := range []inspect.Options{usual, at(20)} {
		file := open(t, "name"+controls, data)
		in, err := inspect.Inspect(file, options)
		require.NoError(t, err)
		c, err := inspect.Diff(file, open(t, controls, run{}.play(t).log), options)
		require.NoError(t, err)
		for _, r := range []result{in, c} {
			asJSON, err := json.Marshal(r)
			require.NoError(t, err)
			assertPrintable(t, textOf(r)+string(asJSON))
			assert.Contains(t, textOf(r), `\x1b[2J`, "the text is there, escaped")
		}
	}
	_, err := inspect.Open(controls, strings.NewReader("junk"), 4)
	require.Error(t, err)
	assertPrintable(t, err.Error())
}

func TestACommandToRunNextIsSafeToPaste(t *testing.T) {
	in, err := inspect.Inspect(open(t, "-it's $(mine).zip", encode(t, run{game: "a; b"}.desynced(t))), usual)
	require.NoError(t, err)
	says(t, in, `retick inspect './-it'\''s $(mine).zip' --html`, `--game 'a; b'`)
}

// examine does all that can be done with some bytes, and reports whether they could be opened.
func examine(t testing.TB, data, other []byte) bool {
	file, err := inspect.Open("file", bytes.NewReader(data), int64(len(data)))
	if err != nil {
		assertPrintable(t, err.Error())
		return false
	}
	show := func(r result, err error) {
		if err == nil {
			assertPrintable(t, textOf(r))
			_, err = json.Marshal(r)
			require.NoError(t, err)
			_, err = r.Page()
			require.NoError(t, err)
		}
	}
	show(inspect.Inspect(file, usual))
	show(inspect.Inspect(file, at(20)))
	show(inspect.Diff(file, open(t, "other", other), usual))
	show(inspect.Diff(open(t, "other", other), file, at(20)))
	return true
}

func samples(t testing.TB) (all [][]byte, report []byte) {
	r, desynced := run{bugAt: 15}.play(t), run{}.desynced(t)
	for i := range desynced.Accounts {
		desynced.Accounts[i].Timeline = desynced.Accounts[i].Timeline[399:402]
	}
	report = encode(t, desynced)
	return [][]byte{r.log, r.state, encode(t, snapshot.Save{Manifest: r.manifest, State: r.state}), report}, report
}

func FuzzNoFileCausesAPanic(f *testing.F) {
	all, report := samples(f)
	mutate.Seed(f, 100, append(all, nil, []byte("PK\x03\x04"), []byte("\x89RTK"), []byte("plain text"))...)
	f.Fuzz(func(t *testing.T, data []byte) { examine(t, data, report) })
}

func TestDamagedFilesNeverCauseAPanic(t *testing.T) {
	all, report := samples(t)
	random, opened := rand.New(rand.NewPCG(1, 2)), 0
	for i := range 120 {
		data := slices.Clone(all[i%len(all)])
		if at := random.IntN(len(data)); i%3 == 0 {
			data = data[:at]
		} else {
			data[at] ^= 1 << random.IntN(8)
		}
		if examine(t, data, report) {
			opened++
		}
	}
	assert.Greater(t, opened, 10)
}

// Checksums stop random damage early, so these reports are well formed and say absurd things.
func TestForgedReportsNeverCauseAPanic(t *testing.T) {
	_, report := samples(t)
	values := regexp.MustCompile(`\d+|"[^"]*"|true|\[[^\[\]]*\]`)
	absurd := []string{"0", "-1", "1", "19", "21", "2147483647", "-2147483648", `""`, `"seat 1"`, `"sign"`, `"0000000000000000"`, "false", "[]", "null"}
	random, opened := rand.New(rand.NewPCG(3, 4)), 0
	for range 150 {
		forged := withIndex(t, report, func(index []byte) []byte {
			start := bytes.Index(index, []byte(`"desync"`))
			places := values.FindAllIndex(index[start:], -1)
			place := places[random.IntN(len(places))]
			return slices.Concat(index[:start+place[0]], []byte(absurd[random.IntN(len(absurd))]), index[start+place[1]:])
		})
		if examine(t, forged, report) {
			opened++
		}
	}
	assert.Greater(t, opened, 20)
}

func withIndex(t *testing.T, report []byte, change func([]byte) []byte) []byte {
	archive, err := zip.NewReader(bytes.NewReader(report), int64(len(report)))
	require.NoError(t, err)
	var out bytes.Buffer
	forged := zip.NewWriter(&out)
	for _, file := range archive.File {
		if file.Name != "report.json" {
			require.NoError(t, forged.Copy(file))
			continue
		}
		from, err := file.Open()
		require.NoError(t, err)
		index, err := io.ReadAll(from)
		require.NoError(t, err)
		to, err := forged.CreateHeader(&zip.FileHeader{Name: file.Name})
		require.NoError(t, err)
		_, err = to.Write(change(index))
		require.NoError(t, err)
	}
	require.NoError(t, forged.Close())
	return out.Bytes()
}

func withSchema(state []byte, change func([]byte) []byte) []byte {
	const preamble, checksum = 10, 8
	size, used := binary.Uvarint(state[preamble:])
	schema, columns := change(state[preamble+used:][:size]), state[preamble+used+int(size):len(state)-checksum]
	out := slices.Concat(state[:preamble], binary.AppendUvarint(nil, uint64(len(schema))), schema, columns)
	return binary.LittleEndian.AppendUint64(out, xxhash.Sum64(out))
}
