package harness

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/pelletier/go-toml/v2"
)

const maxScenarioBytes = 1 << 20

// A table is a TOML table as the parser gives it.
type table = map[string]any

// ParseScenario reads a scenario file, which docs/command.md describes. What the
// file leaves out is as in [DefaultScenario].
func ParseScenario(data []byte) (Scenario, error) {
	s := DefaultScenario()
	if len(data) > maxScenarioBytes {
		return s, fmt.Errorf("a scenario may have %d bytes, and this has more", maxScenarioBytes)
	}
	var file table
	text := toUTF8(data)
	if err := toml.Unmarshal(text, &file); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			return s, explainSyntax(text, syntax)
		}
		return s, err
	}

	match := table{}
	for _, key := range slices.Sorted(maps.Keys(file)) {
		var err error
		switch value := file[key]; strings.ToLower(key) {
		case "setup":
			err = s.readSetup(value)
		case "net":
			err = readTable(&s, "net", value, netSettings)
		case "fault":
			err = s.readFaults(value)
		case "expect":
			s.Expect = new(Expect)
			err = readTable(s.Expect, "expect", value, expectSettings)
		default:
			match[key] = value
		}
		if err != nil {
			return s, err
		}
	}
	err := readTable(&s, "", match, matchSettings)
	return s, err
}

var unquotedUnit = regexp.MustCompile(`=\s*([\d.]+ ?(?:ms|s|m|%))\s*(?:#|$)`)

func explainSyntax(text []byte, syntax *toml.DecodeError) error {
	line, _ := syntax.Position()
	if lines := bytes.Split(text, []byte("\n")); line <= len(lines) {
		if found := unquotedUnit.FindSubmatch(lines[line-1]); found != nil {
			return fmt.Errorf("line %d: %s needs quotes: write %q", line, found[1], found[1])
		}
	}
	return fmt.Errorf("line %d: %w", line, syntax)
}

func readScenario(path string) (Scenario, error) {
	file, err := os.Open(path)
	if err != nil {
		return Scenario{}, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	data, err := io.ReadAll(io.LimitReader(file, maxScenarioBytes+1))
	if err != nil {
		return Scenario{}, err
	}
	s, err := ParseScenario(data)
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// toUTF8 undoes what Windows editors do to text: a byte order mark, or UTF-16.
func toUTF8(data []byte) []byte {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		order = binary.BigEndian
	default:
		return bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	var units []uint16
	for i := 2; i+1 < len(data); i += 2 {
		units = append(units, order.Uint16(data[i:]))
	}
	return []byte(string(utf16.Decode(units)))
}

func readTable[T any](to *T, section string, value any, settings []setting[T]) error {
	entries, ok := value.(table)
	if !ok {
		return fmt.Errorf("%s wants a table: write [%s] on a line of its own, above its keys", section, section)
	}
	seen := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		name := strings.TrimPrefix(section+"."+key, ".")
		known, ok := findSetting(settings, strings.ToLower(key))
		switch {
		case !ok:
			return fmt.Errorf("%q is not a key: %s", name, hintFor(strings.ToLower(key), section, settings))
		case seen[known.key]:
			return fmt.Errorf("%s is given twice", name)
		}
		seen[known.key] = true
		if err := known.apply(to, name, textOf(entries[key])); err != nil {
			return err
		}
	}
	return nil
}

// hintFor says where a key belongs, or else which keys there are in its place.
func hintFor[T any](key, section string, settings []setting[T]) string {
	if _, ok := findSetting(netSettings, key); ok {
		return key + " belongs under [net]"
	}
	if _, ok := findSetting(matchSettings, key); ok {
		return key + " belongs at the top of the file, above every [table]"
	}
	var keys []string
	for _, s := range settings {
		keys = append(keys, s.key)
	}
	if section == "" {
		keys = append(keys, "[setup]", "[net]", "[[fault]]", "[expect]")
	}
	return "the keys there are " + strings.Join(keys, ", ")
}

func textOf(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func (s *Scenario) readFaults(value any) error {
	list, ok := value.([]any)
	if !ok {
		return errors.New("fault wants a list of tables: write [[fault]], in double brackets, above each")
	}
	for i, entries := range list {
		var f Fault
		if err := readTable(&f, "fault", entries, faultSettings); err != nil {
			return fmt.Errorf("fault %d: %w", i+1, err)
		}
		s.Faults = append(s.Faults, f)
	}
	return nil
}

func (s *Scenario) readSetup(value any) error {
	if _, ok := value.(table); !ok {
		return errors.New("setup wants a table: write [setup] on a line of its own, above its keys")
	}
	s.assign("", value)
	return nil
}

// assign adds an assignment for each leaf of a TOML value.
func (s *Scenario) assign(path string, value any) {
	before := len(s.Setup)
	switch value := value.(type) {
	case table:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			s.assign(strings.TrimPrefix(path+"."+key, "."), value[key])
		}
	case []any:
		for i, item := range value {
			s.assign(fmt.Sprintf("%s[%d]", path, i), item)
		}
	default:
		s.Setup = append(s.Setup, Assignment{path, textOf(value)})
	}
	if path != "" && len(s.Setup) == before { // an empty list or table, which no field takes
		s.Setup = append(s.Setup, Assignment{Path: path})
	}
}
