package harness

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/retick/retick/internal/typed"
)

var (
	heading      = regexp.MustCompile(`(?im)^[ \t]*\[\[?[ \t]*(?:setup|net|fault|expect)[ \t]*\]`)
	keyedLine    = regexp.MustCompile(`^(\pL[\w .-]*?)\s*([=:;,\t])\s*(.*)$`)
	foreignNote  = regexp.MustCompile("^(?:```|//|;|-{3,}$|={3,}$|[,;\t ]+$|sep=.$)")
	beforeNote   = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^#])*`)
	quotedOrList = regexp.MustCompile(`["'\[\]{}]`)
)

// parseTOML reads a scenario as TOML, or else mends what a person would read
// without a thought. It returns the text that it read, whose lines have not moved.
func parseTOML(text string) (file table, read string, err error) {
	// Or [[Fault]] and [[fault]] would be two lists, and lose their order.
	text = heading.ReplaceAllStringFunc(text, strings.ToLower)
	if toml.Unmarshal([]byte(text), &file) == nil {
		return file, text, nil
	}
	lines := strings.Split(text, "\n")
	if err := mendLines(lines); err != nil {
		return nil, "", err
	}
	file, text = nil, strings.Join(lines, "\n")
	err = toml.Unmarshal([]byte(text), &file)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		err = fmt.Errorf("line %d: %w", line, syntax)
		if line <= len(lines) && !strings.ContainsAny(lines[line-1], "=[") {
			err = fmt.Errorf("%w; write key = value, or begin a note with #", err)
		}
	}
	return file, text, err
}

func isTOML(text string) bool { return toml.Unmarshal([]byte(text), new(table)) == nil }

func mendLines(lines []string) error {
	first := -1 // line of the scenario proper
	for i, line := range lines {
		if !isTOML(line) {
			var err error
			if line, err = mendLine(typed.Plain(line)); err != nil {
				return fmt.Errorf("line %d: %w", i+1, err)
			}
		}
		if lines[i] = line; first < 0 && !isTitle(line) {
			first = i
		}
	}
	clear(lines[:max(first, 0)]) // a file that is all title is no scenario
	return nil
}

// isTitle reports whether a line says nothing about the match. "Lossy link" does
// not, but "players 3" and "game pong" are meant to.
func isTitle(line string) bool {
	words := strings.Fields(strings.ToLower(beforeNote.FindString(line)))
	switch {
	case len(words) == 0:
		return true
	case strings.Contains(line, "=") || words[0][0] == '[':
		return false
	case len(words) == 1 || strings.ContainsAny(words[1], "0123456789"):
		return !nearlyAKey(words[0])
	}
	return len(words) > 2 || words[0] != "game" && words[0] != "recover"
}

func nearlyAKey(word string) bool {
	keys := []string{"setup", "net", "fault", "expect"}
	for _, s := range slices.Concat(matchSettings, netSettings) {
		keys = append(keys, s.key)
	}
	_, slips := typed.Nearest(word, keys)
	return slips == 0 || slips == 1 && len(word) > 3
}

func isKey(word string) bool {
	_, ofFault := findSetting(faultSettings, word)
	_, ofExpect := findSetting(expectSettings, word)
	return ofFault || ofExpect || nearlyAKey(word)
}

// mendLine returns a line that is no TOML by itself as TOML, or else as it is.
func mendLine(line string) (string, error) {
	if foreignNote.MatchString(line) {
		return "", nil
	}
	bare := strings.TrimRight(beforeNote.FindString(line), ";, \t")
	if heading.MatchString(bare) {
		return strings.ToLower(bare), nil
	}
	parts := keyedLine.FindStringSubmatch(bare)
	if parts == nil || parts[2] != "=" && !isKey(parts[1]) || goesOn(bare) {
		return line, nil
	}
	key := strings.ReplaceAll(parts[1], " ", "_")
	value, err := mendValue(parts[3])
	if err != nil {
		return "", fmt.Errorf("%s: %w", key, err)
	}
	return key + " = " + value, nil
}

// goesOn reports whether a line begins a list or a table that a later one ends.
func goesOn(line string) bool {
	return strings.Count(line, "[")+strings.Count(line, "{") > strings.Count(line, "]")+strings.Count(line, "}")
}

func mendValue(value string) (string, error) {
	inner := strings.TrimSuffix(strings.TrimPrefix(value, "["), "]")
	switch {
	case value == "":
		return "", errors.New("the value is missing")
	case isTOML("v = " + value):
		return value, nil
	case strings.Contains(value, "=") && value[0] != '{' && value[0] != '[':
		return "", errors.New("another key follows its value: give each a line of its own")
	case len(inner) == len(value)-2 && !quotedOrList.MatchString(inner):
		return mendList(inner)
	case quotedOrList.MatchString(value):
		return value, nil
	}
	if number, err := typed.Decimal(value, typed.Unknown); err == nil || errors.Is(err, typed.ErrAmbiguous) {
		return strconv.Quote(number), err // in quotes it may be of any length
	}
	return strconv.Quote(value), nil
}

// mendList reads items between semicolons, and so with decimal commas, or between commas.
func mendList(inner string) (_ string, err error) {
	separator := ","
	if strings.Contains(inner, ";") {
		separator = ";"
	}
	items := strings.Split(strings.TrimRight(inner, ";, "), separator)
	for i, item := range items {
		if items[i], err = mendValue(strings.TrimSpace(item)); err != nil {
			return "", err
		}
	}
	return "[" + strings.Join(items, ", ") + "]", nil
}
