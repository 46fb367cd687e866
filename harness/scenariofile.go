package harness

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/internal/typed"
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
	text, err := typed.Decode(data)
	if err != nil {
		return s, err
	}
	file, text, err := parseTOML(text)
	if err != nil {
		return s, err
	}

	where, match := locateKeys(text), table{}
	for _, key := range slices.Sorted(maps.Keys(file)) {
		switch value := file[key]; strings.ToLower(key) {
		case "setup":
			err = s.readSetup(value, where.in(key))
		case "net":
			err = readTable(&s, "net", value, where.in(key), netSettings)
		case "fault":
			err = s.readFaults(value, where.in(key))
		case "expect":
			s.Expect = cmp.Or(s.Expect, new(Expect))
			err = readTable(s.Expect, "expect", value, where.in(key), expectSettings)
		default:
			match[key] = value
		}
		if err != nil {
			return s, err
		}
	}
	err = readTable(&s, "", match, where, matchSettings)
	return s, err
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

func readTable[T any](to *T, section string, value any, where *keyPlace, settings []setting[T]) error {
	entries, ok := value.(table)
	if !ok {
		return where.fault(fmt.Errorf("%s wants a table: write [%s] on a line of its own, above its keys", section, section))
	}
	seen := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		name, at := strings.TrimPrefix(section+"."+key, "."), where.in(key)
		known, ok := findSetting(settings, key)
		switch {
		case !ok:
			return at.fault(fmt.Errorf("%q is not a key: %s", name, hintFor(key, section, settings)))
		case seen[known.key]:
			return at.fault(fmt.Errorf("%s is given twice", name))
		}
		seen[known.key] = true
		if err := known.apply(to, name, textOf(entries[key], at)); err != nil {
			return at.fault(err)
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

// textOf gives a number as it was written if that may hide digits, as 1.000 and 1.2E+19 do.
func textOf(value any, at *keyPlace) string {
	number, ok := value.(float64)
	if !ok {
		return fmt.Sprint(value)
	}
	const exact = 1 << 53
	if _, err := typed.Decimal(at.written, typed.Unknown); errors.Is(err, typed.ErrAmbiguous) || number >= exact {
		return at.written
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func (s *Scenario) readFaults(value any, where *keyPlace) error {
	list, ok := value.([]any)
	if !ok {
		return where.fault(errors.New("fault wants a list of tables: write [[fault]], in double brackets, above each"))
	}
	for i, entries := range list {
		var f Fault
		at := where.in(strconv.Itoa(i))
		err := readTable(&f, "fault", entries, at, faultSettings)
		if err == nil {
			err = f.validate(maxPeers, maxPeers) // flags may yet change how many there are
		}
		if err != nil {
			located := lineError{at.line, err}
			errors.As(err, &located)
			return lineError{located.line, fmt.Errorf("fault %d: %w", i+1, located.cause)}
		}
		s.Faults = append(s.Faults, f)
	}
	return nil
}

func (s *Scenario) readSetup(value any, where *keyPlace) error {
	if _, ok := value.(table); !ok {
		return where.fault(errors.New("setup wants a table: write [setup] on a line of its own, above its keys"))
	}
	s.assign("", value, where)
	return nil
}

// assign adds an assignment for each leaf of a TOML value.
func (s *Scenario) assign(path string, value any, where *keyPlace) {
	before := len(s.Setup)
	switch value := value.(type) {
	case table:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			s.assign(strings.TrimPrefix(path+"."+key, "."), value[key], where.in(key))
		}
	case []any:
		for i, item := range value {
			s.assign(fmt.Sprintf("%s[%d]", path, i), item, where.in(strconv.Itoa(i)))
		}
	default:
		s.Setup = append(s.Setup, Assignment{path, textOf(value, where)})
	}
	if path != "" && len(s.Setup) == before { // an empty list or table, which no field takes
		s.Setup = append(s.Setup, Assignment{Path: path})
	}
}
