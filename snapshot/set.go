package snapshot

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/packed"
)

// Set parses text into the leaf at path, as Leaves names it. Letter case,
// hyphens and underscores in the path do not matter, so "score_limit" finds
// ScoreLimit. Setting an element past the end of a list lengthens the list.
func (v Value) Set(path, text string) error {
	type list struct {
		prefix string
		length []byte
	}
	var lists []list
	var known []string
	for name, leaf := range v.Leaves() {
		if leaf.Type.Kind == Length {
			lists = append(lists, list{strings.TrimSuffix(strings.TrimSuffix(name, "len"), ".") + "[", leaf.Data})
			continue
		}
		if looseName(name) != looseName(path) {
			known = append(known, name)
			continue
		}
		if err := leaf.parse(name, text); err != nil {
			return err
		}
		for _, l := range lists {
			if rest, inside := strings.CutPrefix(name, l.prefix); inside {
				digits, _, _ := strings.Cut(rest, "]")
				index, _ := strconv.ParseUint(digits, 10, 32) // Leaves wrote it
				packed.PutUint(l.length, max(packed.Uint(l.length), index+1))
			}
		}
		return nil
	}

	const mostListed = 12
	if len(known) == 0 {
		return fmt.Errorf("there is no field %q, nor any other", path)
	}
	if len(known) > mostListed {
		known = append(known[:mostListed], "...")
	}
	return fmt.Errorf("there is no field %q; the fields are %s", path, strings.Join(known, ", "))
}

func looseName(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name))
}

// parse sets a leaf from text, or says what form the leaf called name wants.
func (v Value) parse(name, text string) error {
	var n uint64
	var err error
	var want string
	switch bits := 8 * len(v.Data); v.Type.Kind {
	case Text:
		if len(text) > v.Type.Len {
			return fmt.Errorf("%s has room for %d bytes, and %q has %d", name, v.Type.Len, text, len(text))
		}
		clear(v.Data)
		packed.PutUint(v.Data[:lengthBytes], uint64(copy(v.Data[lengthBytes:], text)))
		return nil
	case Bool:
		var truth bool
		if truth, err = strconv.ParseBool(text); truth {
			n = 1
		}
		want = "true or false"
	case Fixed:
		var number fixed.Num
		number, err = fixed.Parse(text)
		n, want = uint64(number.Raw()), "a decimal number such as 1.5, below 2147483648 in size"
	case Int8, Int16, Int32, Int64:
		var signed int64
		signed, err = strconv.ParseInt(text, 10, bits)
		least := int64(-1) << (bits - 1)
		n, want = uint64(signed), fmt.Sprintf("a whole number from %d to %d", least, ^least)
	case Uint8, Uint16, Uint32, Uint64:
		n, err = strconv.ParseUint(text, 10, bits)
		want = fmt.Sprintf("a whole number from 0 to %d", ^uint64(0)>>(64-bits))
	default:
		return fmt.Errorf("%s has type %s, which cannot be set from text", name, v.Type)
	}
	if err != nil {
		return fmt.Errorf("%s wants %s, not %q", name, want, text)
	}
	packed.PutUint(v.Data, n)
	return nil
}
