package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A place is where a record begins.
type place struct{ offset, line int32 }

// A record is one row of cells, each trimmed.
type record struct {
	place
	cells []string
}

// cell returns a cell, which is empty if the record has no such column.
func (r record) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// fault says where an error is. The name is that of the column, or of the key.
func (r record) fault(column int, name string, cause error) error {
	if name != "" {
		name = fmt.Sprintf(" (%.60s)", spell(name))
	}
	return fmt.Errorf("line %d, column %d%s: %.400s", r.line, column+1, name, cause.Error()) // it may quote a whole cell
}

// ignored reports whether a record is empty, a comment, or the fence around pasted
// text. What a spreadsheet shows for a fault, such as #REF! or ###, is no comment.
func (r record) ignored() bool {
	i := slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })
	if i < 0 || strings.HasPrefix(r.cells[i], "```") {
		return true
	}
	rest, comment := strings.CutPrefix(r.cells[i], "#")
	shouted := rest != "" && (rest[0] == '#' || unicode.IsUpper(rune(rest[0]))) && !strings.Contains(rest, " ") && rest == strings.ToUpper(rest)
	return comment && !shouted && headerScore(r) < sureHeader // its first column may be "#"
}

// A splitter cuts text into records. Unlike encoding/csv it takes quotes inside
// a bare cell, spaces around a quoted one and separators inside brackets, and
// still refuses a quote left open, which would swallow the rows after it.
type splitter struct {
	text      string
	separator byte
	place
	cells []string
}

// next returns the next record that is not ignored, or one without cells at the
// end. Its cells are valid until the next call.
func (s *splitter) next() (record, error) {
	for int(s.offset) < len(s.text) {
		r := record{s.place, s.cells[:0]}
		for more := true; more; {
			cell, err := s.cell(len(r.cells) == 0)
			if err == nil && (len(cell) > maxCellBytes || len(r.cells) == maxColumns) {
				err = fmt.Errorf("a row may have %d cells of %d bytes", maxColumns, maxCellBytes)
			}
			if err != nil {
				return record{}, r.fault(len(r.cells), "", err)
			}
			r.cells = append(r.cells, strings.TrimSpace(cell))
			more = int(s.offset) < len(s.text) && s.text[s.offset] == s.separator
			s.offset++
		}
		s.line++
		if s.cells = r.cells; !r.ignored() {
			return r, nil
		}
	}
	return record{}, nil
}

// cell reads up to the next separator or the end of the line.
func (s *splitter) cell(first bool) (string, error) {
	rest := s.text[s.offset:]
	switch start := strings.TrimLeft(rest, " "); {
	case first && strings.HasPrefix(start, "# "): // a comment may hold anything
		line, _, _ := strings.Cut(rest, "\n")
		s.offset += int32(len(line))
		return line, nil
	case strings.HasPrefix(start, `"`):
		content, after, closed := cutQuoted(start[1:])
		after, lines := strings.TrimLeft(after, " "), strings.Count(content, "\n")
		if closed && (after == "" || after[0] == s.separator || after[0] == '\n') {
			s.offset, s.line = s.offset+int32(len(rest)-len(after)), s.line+int32(lines)
			return strings.ReplaceAll(content, `""`, `"`), nil
		}
		if !closed || lines > 0 {
			return "", errors.New("a quote is opened and not closed")
		}
	}
	size, open := s.bareSize(rest)
	if open && strings.IndexByte(strings.TrimRight(rest[:size], string(s.separator)), s.separator) >= 0 {
		return "", errors.New("a bracket is opened and not closed: close it, or put the cell in quotes")
	}
	s.offset += int32(size)
	return rest[:size], nil
}

// cutQuoted cuts text at the first quote that is not doubled.
func cutQuoted(text string) (content, after string, closed bool) {
	for i := 0; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		if !strings.HasPrefix(text[i:], `""`) {
			return text[:i], text[i+1:], true
		}
		i++
	}
	return text, "", false
}

// bareSize measures a cell without quotes around it. A bracket that is left open
// takes the rest of the line.
func (s *splitter) bareSize(text string) (size int, open bool) {
	depth := 0
	for ; size < len(text) && text[size] != '\n' && (depth > 0 || text[size] != s.separator); size++ {
		switch text[size] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return size, depth > 0
}
