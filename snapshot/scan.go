package snapshot

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Parse returns the payload that Format prints as text. Fields may come in any
// order, spelt as for Value.Set, and those left out are zero.
func (t *Type) Parse(text string) ([]byte, error) {
	payload, rest, err := t.Scan(text)
	if err == nil && rest != "" {
		return nil, fmt.Errorf("%.20q follows the end of the value", rest)
	}
	return payload, err
}

// Scan is Parse for a value at the start of text. It returns what follows too.
func (t *Type) Scan(text string) (payload []byte, rest string, err error) {
	s := scanner{rest: text}
	if payload, err = s.value(t, ""); err != nil {
		return nil, "", err
	}
	s.skipSpace()
	return payload, s.rest, nil
}

type scanner struct {
	builder
	rest string
}

func (s *scanner) skipSpace() { s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace) }

// take moves past mark, if that comes next.
func (s *scanner) take(mark string) (found bool) {
	s.skipSpace()
	s.rest, found = strings.CutPrefix(s.rest, mark)
	return found
}

// word takes a name or a number.
func (s *scanner) word() string {
	s.skipSpace()
	end := strings.IndexFunc(s.rest, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`{}[]:,;"`, r) })
	if end < 0 {
		end = len(s.rest)
	}
	word := s.rest[:end]
	s.rest = s.rest[end:]
	return word
}

func (s *scanner) wants(path, what string) error {
	if s.rest == "" {
		return fmt.Errorf("%s wants %s, and the text ends", orValue(path), what)
	}
	return fmt.Errorf("%s wants %s at %.20q", orValue(path), what, s.rest)
}

func (s *scanner) value(t *Type, path string) ([]byte, error) {
	switch {
	case t.Kind == Struct:
		return s.fields(t, path)
	case t.Elem != nil:
		return s.elements(t, path)
	case t.textual():
		return s.text(t, path)
	}
	data, err := s.zeros(t.Size())
	if err != nil {
		return nil, err
	}
	if t.Kind == Entity {
		return data, parseID(data, orValue(path), s.word())
	}
	return data, Value{t, data}.parse(orValue(path), s.word())
}

func parseID(data []byte, name, text string) error {
	if strings.EqualFold(text, ID{}.String()) {
		return nil
	}
	before, after, _ := strings.Cut(text, "#")
	index, errIndex := strconv.ParseUint(before, 10, 32)
	generation, errGeneration := strconv.ParseUint(after, 10, 32)
	if cmp.Or(errIndex, errGeneration) != nil {
		return fmt.Errorf("%s wants an entity such as 12#1, or null, not %.40q", name, text)
	}
	binary.LittleEndian.PutUint64(data, index|generation<<32)
	return nil
}

func (s *scanner) text(t *Type, path string) ([]byte, error) {
	s.skipSpace()
	quoted, err := strconv.QuotedPrefix(s.rest)
	if err != nil {
		return nil, s.wants(path, `text in straight double quotes, with \\ for a backslash,`)
	}
	s.rest = s.rest[len(quoted):]
	text, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
	return s.sequence(t, path, len(text), []byte(text))
}

// list calls item for each of the things between two brackets.
func (s *scanner) list(path, opening, closing string, item func() error) error {
	if !s.take(opening) {
		return s.wants(path, opening)
	}
	for !s.take(closing) {
		if err := item(); err != nil {
			return err
		}
		if !s.take(",") && !strings.HasPrefix(s.rest, closing) {
			return s.wants(path, "a comma or "+closing)
		}
	}
	return nil
}

func (s *scanner) elements(t *Type, path string) ([]byte, error) {
	var content []byte
	count := 0
	err := s.list(path, "[", "]", func() error {
		data, err := s.value(t.Elem, elementPath(path, count))
		content, count = append(content, data...), count+1
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.sequence(t, path, count, content)
}

func (s *scanner) fields(t *Type, path string) ([]byte, error) {
	fields, i := make([][]byte, len(t.Fields)), -1
	err := s.list(path, "{", "}", func() (err error) {
		name := s.word()
		if i = t.findField(name, i+1); i < 0 {
			return fmt.Errorf("there is no field %.40q in %.200s", name, t)
		}
		field := joinPath(path, t.Fields[i].Name)
		switch {
		case fields[i] != nil:
			return fmt.Errorf("%s is given twice", field)
		case !s.take(":"):
			return s.wants(field, "a colon and a value")
		}
		fields[i], err = s.value(t.Fields[i].Type, field)
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.structure(t, fields)
}

// findField returns the index of a field, which is most often the next, or -1.
func (t *Type) findField(name string, next int) int {
	if next < len(t.Fields) && t.Fields[next].Name == name {
		return next
	}
	if i := slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return i
	}
	name = looseName(name)
	return slices.IndexFunc(t.Fields, func(f Field) bool { return looseName(f.Name) == name })
}
