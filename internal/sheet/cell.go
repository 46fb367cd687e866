package sheet

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/retick/retick/internal/typed"
	"github.com/retick/retick/snapshot"
)

const (
	// A spreadsheet saves a number as it shows it, which may be in this many
	// characters. A longer one is written after an apostrophe, which makes it text.
	shownDigits = 11
	// Past this many digits, a spreadsheet holds only zeros.
	heldDigits = 15
)

var (
	plainName = regexp.MustCompile(`^\pL[\pL\pN_.\[\]-]*$`)
	// A spreadsheet that takes the file's separator to be a semicolon would begin a cell here.
	hiddenFormula = regexp.MustCompile(`;([\s"]*[=+@-])`)
)

// spell writes a name from a game, in quotes if it could be anything but text.
func spell(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return defuse(strconv.Quote(name))
}

// unspell undoes spell.
func unspell(cell string) string {
	if name, err := strconv.Unquote(cell); err == nil {
		return name
	}
	return cell
}

// defuse escapes the semicolons in quoted text that a formula follows.
func defuse(text string) string { return hiddenFormula.ReplaceAllString(text, `\x3b$1`) }

func guardNumber(text string) string {
	if len(strings.TrimPrefix(text, "-")) > shownDigits {
		return "'" + text
	}
	return text
}

// formatValue returns the cell of a value. Text is always in quotes of its own, so
// that it is never taken for a formula, a number or a date.
func formatValue(typ *snapshot.Type, data []byte) string {
	if numeric(typ) {
		return guardNumber(snapshot.Value{Type: typ, Data: data}.String())
	}
	if text, ok := formatExactly(typ, data); ok {
		return text
	}
	return formatRaw(data)
}

// formatExactly prints data, unless it is bytes that no text stands for.
func formatExactly(typ *snapshot.Type, data []byte) (text string, ok bool) {
	text, err := typ.Format(data)
	if err != nil || len(text) > maxCellBytes {
		return "", false
	}
	text = defuse(text)
	back, err := typ.Parse(text)
	return text, err == nil && len(text) <= maxCellBytes && bytes.Equal(back, data)
}

func formatRaw(data []byte) string { return "raw(" + hex.EncodeToString(data) + ")" }

func isRaw(cell string) bool { return strings.HasPrefix(cell, "raw(") }

func parseRaw(cell string) ([]byte, error) {
	digits, closed := strings.CutSuffix(strings.TrimPrefix(cell, "raw("), ")")
	data, err := hex.DecodeString(digits)
	if err != nil || !closed {
		return nil, errors.New("raw(...) wants pairs of hexadecimal digits")
	}
	return data, nil
}

func numeric(typ *snapshot.Type) bool {
	return typ.Kind == snapshot.Fixed || strings.Contains(string(typ.Kind), "int")
}

// parseValue reads a cell that is not empty into its field of data.
func parseValue(f field, data []byte, cell string, mark typed.Mark) (err error) {
	var value []byte
	if isRaw(cell) {
		if value, err = parseRaw(cell); err == nil && len(value) != f.size {
			err = fmt.Errorf("raw(...) wants %d bytes here, not %d", f.size, len(value))
		}
	} else if cell, err = tidy(f.typ, cell, mark); err == nil {
		value, err = f.typ.Parse(cell)
	}
	copy(f.in(data), value)
	return err
}

// tidy turns what a person or a spreadsheet wrote into what Type.Parse reads.
func tidy(typ *snapshot.Type, cell string, mark typed.Mark) (string, error) {
	switch {
	case typ.Kind == snapshot.Bool:
		truth, err := parseTruth(cell)
		return strconv.FormatBool(truth), err
	case typ.Kind == snapshot.Fixed:
		number, guarded := unguard(cell)
		if guarded { // text keeps the point that it was written with
			mark = typed.Point
		}
		return typed.Decimal(number, mark)
	case numeric(typ):
		return wholeDigits(cell)
	case typ.Kind == snapshot.Text && cell[0] != '"':
		return strconv.Quote(cell), nil
	}
	return cell, nil
}

func parseTruth(cell string) (bool, error) {
	truth, ok := typed.Truth(cell)
	if !ok {
		return false, fmt.Errorf("%.40q is neither true nor false", cell)
	}
	return truth, nil
}

func unguard(cell string) (number string, guarded bool) {
	return strings.CutPrefix(typed.Plain(cell), "'")
}

// wholeDigits reads a whole number, unless a spreadsheet may have rounded it.
func wholeDigits(cell string) (string, error) {
	number, guarded := unguard(cell)
	number, err := typed.Whole(number)
	if digits := strings.TrimPrefix(number, "-"); !guarded && len(digits) > heldDigits && strings.Trim(digits[heldDigits:], "0") == "" {
		return "", fmt.Errorf("%.40q may have been rounded, since a spreadsheet keeps %d digits: write every digit, after an apostrophe", cell, heldDigits)
	}
	return number, err
}

func parseCount(cell string, least, most uint64) (uint64, error) {
	digits, err := wholeDigits(cell)
	if err != nil {
		return 0, err
	}
	n, err := strconv.ParseUint(digits, 10, 64)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%.40q is not from %d to %d", cell, least, most)
	}
	return n, nil
}
