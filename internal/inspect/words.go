package inspect

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/retick/retick/snapshot"
)

const (
	maxValueBytes = 600
	maxListed     = 12 // items of a list within a sentence
)

func clip(text string) string {
	if len(text) <= maxValueBytes {
		return text
	}
	return fmt.Sprintf("%s… (%d more bytes)", strings.ToValidUTF8(text[:maxValueBytes], ""), len(text)-maxValueBytes)
}

// brief prints a value, or as much of it as is worth reading. One without a type is absent.
func brief(v snapshot.Value) string {
	const large = 4 << 10 // a resource may be far too large to print first and clip then
	if v.Type == nil {
		return snapshot.Absent
	}
	if len(v.Data) <= large || v.Type.Kind == snapshot.Text {
		return clip(v.String())
	}
	var text strings.Builder
	for path, leaf := range v.Leaves() {
		if fmt.Fprintf(&text, "%s: %s, ", path, clip(leaf.String())); text.Len() > maxValueBytes {
			break
		}
	}
	return fmt.Sprintf("{%s… (of %d packed bytes)}", text.String(), len(v.Data))
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// listed joins the first few items, and counts the rest.
func listed[T int | string](items []T) string {
	if len(items) == 0 {
		return "none"
	}
	var words []string
	for _, item := range items[:min(len(items), maxListed)] {
		words = append(words, fmt.Sprint(item))
	}
	if more := len(items) - len(words); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(words, ", "), more)
	}
	return strings.Join(words, ", ")
}

// argument writes a path so that a command does not take it for a flag.
func argument(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return quoted(path)
}

// quoted writes text so that a shell passes it on as it is.
func quoted(text string) string {
	special := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("-_./:+", c)
	}
	if !strings.ContainsFunc(text, special) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func joinPath(path, name string) string {
	if path == "" || name == "" || name[0] == '[' {
		return path + name
	}
	return path + "." + name
}
