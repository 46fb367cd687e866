// Package typed reads text as people type it, and as editors and spreadsheets
// save it. What could mean two things is an error.
package typed

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	wide "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/width"
)

// Decode returns a file in UTF-8, UTF-16 or Windows-1252 as UTF-8, without a byte
// order mark, and with every line ended by a line feed.
func Decode(data []byte) (string, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return "", errors.New("it is a workbook or an archive, not text: save it as CSV or plain text")
	}
	data, err := encodingOf(data).NewDecoder().Bytes(data)
	if err != nil {
		return "", err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimLeft(string(data), "\ufeff"))
	if before, _, binary := strings.Cut(text, "\x00"); binary {
		return "", fmt.Errorf("line %d has a zero byte, so the file is not text", 1+strings.Count(before, "\n"))
	}
	return text, nil
}

func encodingOf(data []byte) encoding.Encoding {
	switch start := string(data[:min(len(data), 2)]); {
	case start == "\xff\xfe", len(start) == 2 && start[0] != 0 && start[1] == 0:
		return wide.UTF16(wide.LittleEndian, wide.IgnoreBOM)
	case start == "\xfe\xff", len(start) == 2 && start[0] == 0 && start[1] != 0:
		return wide.UTF16(wide.BigEndian, wide.IgnoreBOM)
	case utf8.Valid(data), bytes.HasPrefix(data, []byte("\ufeff")):
		return wide.UTF8
	}
	return charmap.Windows1252
}

// Plain trims text, and gives typographic spaces, dashes and quotes, and
// full-width characters, their ASCII forms.
func Plain(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Cf, r): // invisible
			return -1
		case r == '−' || unicode.Is(unicode.Pd, r):
			return '-'
		case r == '‘' || r == '’':
			return '\''
		case r == '“' || r == '”' || r == '„':
			return '"'
		}
		if folded := width.LookupRune(r).Folded(); folded != 0 {
			return folded
		}
		return r
	}, text))
}

// Name returns what the spellings of a name share, such as "scorelimit" for
// "Score Limit" and "score_limit".
func Name(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" \t\n_-.", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, Plain(text))
}

// Truth reads a yes or a no. A spreadsheet saves those in its own language.
func Truth(text string) (truth, ok bool) {
	if number, err := Whole(text); err == nil {
		return number == "1", number == "1" || number == "0"
	}
	switch strings.ToLower(Plain(text)) {
	case "true", "t", "yes", "y", "on", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar":
		return true, true
	case "false", "f", "no", "n", "off", "falsch", "faux", "falso", "onwaar":
		return false, true
	}
	return false, false
}

// Nearest returns the name that is the fewest slips of typing from text, and how many.
func Nearest(text string, names []string) (nearest string, slips int) {
	const mostCompared = 64
	given := []rune(Name(text))
	given = given[:min(len(given), mostCompared)]
	for i, name := range names {
		if d := distance(given, []rune(Name(name))); i == 0 || d < slips {
			nearest, slips = name, d
		}
	}
	return nearest, slips
}

// distance counts the letters to add, drop or change to turn a into b.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
