package typed

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Mark is what stands before the decimals of a file's numbers.
type Mark string

// The decimal marks.
const (
	Unknown Mark = ""
	Point   Mark = "."
	Comma   Mark = ","
)

// ErrAmbiguous says that text reads as a number, but not as one only.
var ErrAmbiguous = errors.New("ambiguous")

var (
	numberForm = regexp.MustCompile(`^([+-]?) ?([\d.,' ]*\d[.,]?)(?:[eE]([+-]?\d{1,3}))?$`)
	eitherWay  = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	withPoint  = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+)(?:(\.)(\d*))?$`)
	withComma  = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:(,)(\d*))?$`)
	noGrouping = strings.NewReplacer(",", "", ".", "", "'", "", " ", "")
)

// A number is taken apart, but is still text, so that no digit is lost.
type number struct {
	sign, whole, decimals, exponent string
	mark                            Mark
}

func scan(text string, mark Mark) (number, error) {
	form := numberForm.FindStringSubmatch(Plain(text))
	if form == nil {
		return number{}, fmt.Errorf("%.40q is not a number", text)
	}
	sign, digits, exponent := strings.TrimPrefix(form[1], "+"), form[2], form[3]
	first, second := withPoint, withComma
	if eitherWay.MatchString(digits) {
		if exponent == "" && (mark == Unknown || !strings.Contains(digits, string(mark))) {
			return number{}, fmt.Errorf("%q is %w: write %s if it has thousands, or %s if it has decimals",
				text, ErrAmbiguous, sign+noGrouping.Replace(digits), sign+digits+"0")
		}
		if strings.Contains(digits, ",") {
			first = withComma
		}
	}
	parts := first.FindStringSubmatch(digits)
	if parts == nil {
		if parts = second.FindStringSubmatch(digits); parts == nil {
			return number{}, fmt.Errorf("%.40q is not a number", text)
		}
	}
	return number{sign, noGrouping.Replace(parts[1]), parts[3], exponent, Mark(parts[2])}, nil
}

// MarkOf returns the decimal mark of a number, if it leaves no doubt about that.
func MarkOf(text string) Mark {
	if !strings.ContainsAny(text, ".,") {
		return Unknown
	}
	n, _ := scan(text, Unknown) // what is no number has no mark
	return n.mark
}

// Decimal returns a number as a program would write it. One such as 1,234 is
// ambiguous, unless its mark is the one given.
func Decimal(text string, mark Mark) (string, error) {
	n, err := scan(text, mark)
	if err != nil {
		return "", err
	}
	plain := n.sign + cmp.Or(n.whole, "0")
	if n.decimals != "" {
		plain += "." + n.decimals
	}
	if n.exponent != "" {
		plain += "e" + n.exponent
	}
	return plain, nil
}

// Whole returns the sign and the digits of a whole number, which may be written
// as 3.0 or 1 000. An exponent may not stand for digits that are left out.
func Whole(text string) (string, error) {
	if digits := strings.TrimPrefix(text, "-"); text == "0" || digits != "" && digits[0] != '0' && strings.TrimLeft(digits, "0123456789") == "" {
		return text, nil
	}
	n, err := scan(text, Unknown)
	if errors.Is(err, ErrAmbiguous) {
		return "", fmt.Errorf("%q is %w: write a whole number without a mark, as %s if that is meant", text, ErrAmbiguous, noGrouping.Replace(Plain(text)))
	}
	if err != nil {
		return "", err
	}
	shift, _ := strconv.Atoi(n.exponent) // none is 0
	digits, point := n.whole+n.decimals, max(len(n.whole)+shift, 0)
	switch {
	case point > len(digits):
		return "", fmt.Errorf("%.40q is %w, since a spreadsheet rounds long numbers to that form: write every digit, after an apostrophe", text, ErrAmbiguous)
	case strings.Trim(digits[point:], "0") != "":
		return "", fmt.Errorf("%.40q is not a whole number", text)
	}
	if digits = strings.TrimLeft(digits[:point], "0"); digits == "" {
		return "0", nil
	}
	return n.sign + digits, nil
}
