// Package baseline holds a list of promises, one a line, against a file of those that were made.
package baseline

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

var record = flag.Bool("record", false, "add what is new to the baselines in testdata/api")

// Check fails a test unless the promises are those in a file. With -record it adds the new ones,
// but it never takes one away.
func Check(t *testing.T, path string, promises []string) {
	t.Helper()
	if err := hold(path, promises, *record); err != nil {
		t.Error(err)
	}
}

func hold(path string, promises []string, record bool) error {
	data, err := os.ReadFile(path)
	if err != nil && (!record || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	made := strings.FieldsFunc(string(data), func(c rune) bool { return c == '\r' || c == '\n' })
	broken, added := Compare(made, promises)
	switch {
	case len(broken) > 0:
		return fmt.Errorf("%s promises what is gone or has changed:\n%sand there is now:\n%sPut it back: see docs/compatibility.md",
			path, marked("- ", broken), marked("+ ", added))
	case len(added) == 0:
		return nil
	case record:
		return os.WriteFile(path, []byte(marked("", sorted(promises))), 0o644)
	}
	return fmt.Errorf("%s lacks:\n%sIf that is to be kept for ever, run: go test ./internal/project ./cmd/retick -run Baseline -record", path, marked("+ ", added))
}

// Compare returns the promises that were made and no longer hold, and those that are new.
func Compare(made, now []string) (broken, added []string) {
	return without(made, now), without(now, made)
}

func without(lines, others []string) []string {
	others = sorted(others)
	return slices.DeleteFunc(sorted(lines), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	})
}

func sorted(lines []string) []string { return slices.Compact(slices.Sorted(slices.Values(lines))) }

func marked(mark string, lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(mark + line + "\n")
	}
	return text.String()
}
