package desync_test

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/session/desync"
)

// rezip returns an archive whose files are changed by a function.
func rezip(t testing.TB, data []byte, change func(name, content string) string) []byte {
	from, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	var out bytes.Buffer
	to := zip.NewWriter(&out)
	for _, file := range from.File {
		r, err := file.Open()
		require.NoError(t, err)
		content, err := io.ReadAll(r)
		require.NoError(t, err)
		w, err := to.CreateHeader(&zip.FileHeader{Name: file.Name})
		require.NoError(t, err)
		_, err = io.WriteString(w, change(file.Name, string(content)))
		require.NoError(t, err)
	}
	require.NoError(t, to.Close())
	return out.Bytes()
}

func sample(t testing.TB) []byte {
	data, err := newRegatta(t, 2, nil).finish().sailors[0].witness.Report().Encode()
	require.NoError(t, err)
	return data
}

func TestAReportThatIsNotSoundIsRefusedWithTheCause(t *testing.T) {
	data := sample(t)
	edited := func(old, replacement string) []byte {
		return rezip(t, data, func(name, content string) string {
			if name == "report.json" {
				require.Contains(t, content, old)
				return strings.Replace(content, old, replacement, 1)
			}
			return content
		})
	}
	var first string
	for want, file := range map[string][]byte{
		"not a desync report":             []byte("frames = 3"),
		"or cut off":                      data[:len(data)-30],
		"version 2, and this build reads": edited(`"format":1`, `"format":2`),
		"its author's is number 9":        edited(`"author":0`, `"author":9`),
		"does not fit the game":           edited(`"column":"Boat"`, `"column":"Raft"`),
		"do not lead to its frame":        edited(`"steps":[{"frame":100`, `"steps":[{"frame":1`),
		"does not have 2 seats":           edited(`"arrived":[`, `"arrived":[1,`),
		"too many parts":                  edited(`"values":[`, `"values":["1",`),
		"too many items":                  edited(`"accounts":[`, `"accounts":[`+strings.Repeat("{},             ", 1000)),
		"does not have that hash": rezip(t, data, func(name, content string) string {
			if !strings.HasPrefix(name, "state-") {
				return content
			}
			if first == "" {
				first = content
			}
			return first
		}),
	} {
		_, err := desync.Parse(file)
		require.ErrorContains(t, err, want)
	}

	report, err := desync.Parse(edited(`"name":"seat 0"`, `"name":"\u001b[2Jseat 0"`))
	require.NoError(t, err)
	assert.Equal(t, "\ufffd[2Jseat 0", report.Accounts[0].Name)
}

func shortSample(f *testing.F) []byte {
	seed, err := desync.Parse(sample(f))
	require.NoError(f, err)
	for i := range seed.Accounts {
		seed.Accounts[i].Timeline = seed.Accounts[i].Timeline[:2]
	}
	data, err := seed.Encode()
	require.NoError(f, err)
	return data
}

func FuzzReports(f *testing.F) {
	data := shortSample(f)
	rezip(f, data, func(name, content string) string {
		if name == "report.json" {
			mutate.Seed(f, 60, content)
		}
		return content
	})
	f.Fuzz(func(t *testing.T, index string) {
		report, err := desync.Parse(rezip(t, data, func(name, content string) string {
			if name == "report.json" {
				return index
			}
			return content
		}))
		if err == nil {
			report.Diagnose(nil)
			assert.NotEmpty(t, report.Place.Describe())
		}
	})
}
