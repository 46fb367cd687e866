package fixed

// Less reports whether a < b.
func (a Num) Less(b Num) bool { return a.raw < b.raw }

// LessEq reports whether a <= b.
func (a Num) LessEq(b Num) bool { return a.raw <= b.raw }

// Greater reports whether a > b.
func (a Num) Greater(b Num) bool { return a.raw > b.raw }

// GreaterEq reports whether a >= b.
func (a Num) GreaterEq(b Num) bool { return a.raw >= b.raw }

// Cmp returns -1, 0 or 1 as a is less than, equal to or greater than b.
func (a Num) Cmp(b Num) int {
	switch {
	case a.raw < b.raw:
		return -1
	case a.raw > b.raw:
		return 1
	}
	return 0
}

// Sign returns -1, 0 or 1 as a is negative, zero or positive.
func (a Num) Sign() int { return a.Cmp(Num{}) }

// IsZero reports whether a is 0.
func (a Num) IsZero() bool { return a.raw == 0 }

// Min returns the lesser of a and b.
func (a Num) Min(b Num) Num { return Num{min(a.raw, b.raw)} }

// Max returns the greater of a and b.
func (a Num) Max(b Num) Num { return Num{max(a.raw, b.raw)} }

// Clamp returns the number from lo to hi that is nearest to a. If lo is above
// hi it returns hi.
func (a Num) Clamp(lo, hi Num) Num {
	if checked && lo.raw > hi.raw {
		panic(reversed.in("Clamp(%v, %v, %v)", a, lo, hi))
	}
	return Num{min(max(a.raw, lo.raw), hi.raw)}
}
