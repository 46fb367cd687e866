package fixed

import "strconv"

// maxTextLen is the length of "-2147483647.9999999998".
const maxTextLen = 22

// String returns the shortest decimal that [Parse] reads back as a. It has no
// exponent, and at most ten decimals.
func (a Num) String() string {
	return string(a.appendDecimal(make([]byte, 0, maxTextLen)))
}

func (a Num) appendDecimal(text []byte) []byte {
	if a.raw < 0 {
		text = append(text, '-')
	}
	size := magnitude(a.raw)
	text = strconv.AppendUint(text, size>>fracBits, 10)
	if size&fracMask == 0 {
		return text
	}
	// A leading 1 keeps the decimals' leading zeros, and then becomes the point.
	point := len(text)
	text = strconv.AppendUint(text, onePlusDecimals(size&fracMask), 10)
	text[point] = '.'
	return text
}

// onePlusDecimals returns the digits of 1 + frac/2^32, to the fewest places
// that are within half a step. Ten places always are.
func onePlusDecimals(frac uint64) uint64 {
	// Each place multiplies by five and moves the binary point, rather than by
	// ten, to stay within 64 bits.
	scaled, step := one+frac, uint64(1)
	for shift := fracBits - 1; ; shift-- {
		scaled, step = scaled*5, step*5
		digits := (scaled + 1<<(shift-1)) >> shift
		if 2*magnitude(int64(digits<<shift-scaled)) < step {
			return digits
		}
	}
}

// AppendText appends [Num.String] to text. It never fails.
func (a Num) AppendText(text []byte) ([]byte, error) { return a.appendDecimal(text), nil }

// MarshalText returns [Num.String]. It never fails.
func (a Num) MarshalText() ([]byte, error) { return a.AppendText(make([]byte, 0, maxTextLen)) }

// UnmarshalText sets a as [Parse] would. On an error a is unchanged.
func (a *Num) UnmarshalText(text []byte) error {
	n, err := Parse(string(text))
	if err == nil {
		*a = n
	}
	return err
}

// MarshalJSON returns [Num.String] as a JSON number. It never fails.
func (a Num) MarshalJSON() ([]byte, error) { return a.MarshalText() }

// UnmarshalJSON reads a JSON number without passing through a float. It also
// reads a decimal in quotes, for writers whose own numbers are floats. On null
// or an error a is unchanged.
func (a *Num) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	if last := len(data) - 1; last > 0 && data[0] == '"' && data[last] == '"' {
		data = data[1:last]
	}
	return a.UnmarshalText(data)
}
