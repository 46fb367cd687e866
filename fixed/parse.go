package fixed

import (
	"errors"
	"fmt"
	"strconv"
)

// Errors from [Parse] wrap one of these.
var (
	// ErrSyntax means that the text is not a decimal number.
	ErrSyntax = errors.New("not a decimal number such as 12, -0.5 or 1e-3")
	// ErrRange means that the number is too large for a Num.
	ErrRange = errors.New("out of range: must be at least -2147483648 and less than 2147483648")
)

const (
	// maxWholeDigits is the length of 2147483648.
	maxWholeDigits = 10
	// decisiveDigits is the number of decimals in a point halfway between two
	// Nums. Later ones cannot move a number across such a point.
	decisiveDigits = fracBits + 1
	// maxExponent is beyond what the zeros of any text could cancel.
	maxExponent = 1 << 56
	// maxQuoted bounds how much of a bad text an error repeats.
	maxQuoted = 48
)

// Parse returns the Num nearest to a decimal such as "12", "-0.5", ".25" or
// "1e-3". A tie goes away from zero. It reads text of any length exactly, in
// linear time and constant memory. An error wraps [ErrSyntax] or [ErrRange].
func Parse(text string) (Num, error) {
	d, ok := scanDecimal(text)
	if !ok {
		return Num{}, parseError(text, ErrSyntax)
	}
	n, ok := d.nearest()
	if !ok {
		return Num{}, parseError(text, ErrRange)
	}
	return n, nil
}

// Must is [Parse] for constants in source code: it panics on an error.
func Must(decimal string) Num {
	n, err := Parse(decimal)
	if err != nil {
		panic(err)
	}
	return n
}

func parseError(text string, cause error) error {
	quoted := strconv.Quote(text[:min(len(text), maxQuoted)])
	if len(text) > maxQuoted {
		quoted += "..."
	}
	return fmt.Errorf("fixed: %s is %w", quoted, cause)
}

// decimal is the number ±whole.frac * 10^exponent.
type decimal struct {
	sign        int64
	whole, frac string
	exponent    int64
}

func scanDecimal(s string) (d decimal, ok bool) {
	d.sign, s = cutSign(s)
	d.whole, s = cutDigits(s)
	if s != "" && s[0] == '.' {
		d.frac, s = cutDigits(s[1:])
	}
	if d.whole == "" && d.frac == "" {
		return d, false
	}
	if s != "" && (s[0] == 'e' || s[0] == 'E') {
		d.exponent, ok = scanExponent(s[1:])
		return d, ok
	}
	return d, s == ""
}

func scanExponent(s string) (exponent int64, ok bool) {
	sign, s := cutSign(s)
	digits, rest := cutDigits(s)
	var size uint64
	for i := range len(digits) {
		size = min(size*10+uint64(digits[i]-'0'), maxExponent)
	}
	return withSign(size, sign), digits != "" && rest == ""
}

func cutSign(s string) (sign int64, rest string) {
	switch {
	case s != "" && s[0] == '-':
		return -1, s[1:]
	case s != "" && s[0] == '+':
		return 0, s[1:]
	}
	return 0, s
}

func cutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return s[:n], s[n:]
}

// digit returns the i'th digit of whole and frac together, with zeros on both
// sides of them.
func (d *decimal) digit(i int64) uint64 {
	switch inFrac := i - int64(len(d.whole)); {
	case i < 0 || inFrac >= int64(len(d.frac)):
		return 0
	case inFrac < 0:
		return uint64(d.whole[i] - '0')
	default:
		return uint64(d.frac[inFrac] - '0')
	}
}

// nearest rounds d to a Num, and reports whether it is in range.
func (d *decimal) nearest() (Num, bool) {
	first, end := int64(0), int64(len(d.whole)+len(d.frac))
	for first < end && d.digit(first) == 0 {
		first++
	}
	if first == end {
		return Num{}, true
	}
	point := int64(len(d.whole)) + d.exponent
	if point-first > maxWholeDigits {
		return Num{}, false
	}
	var whole, halfSteps uint64
	for i := first; i < point; i++ {
		whole = whole*10 + d.digit(i)
	}
	// Nested floors of a division by ten equal one floor of the exact quotient.
	for i := min(end, point+decisiveDigits) - 1; i >= point; i-- {
		halfSteps = (halfSteps + d.digit(i)<<(fracBits+1)) / 10
	}
	size := whole<<fracBits + (halfSteps+1)>>1
	return Num{withSign(size, d.sign)}, whole <= 1<<31 && fits(size, d.sign)
}
