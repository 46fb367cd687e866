package fixed

import "fmt"

// A fault is what a checked build reports in place of a result.
type fault string

const (
	overflow      fault = "overflows: a Num is at least -2147483648 and less than 2147483648"
	zeroDivisor   fault = "divides by zero"
	notReal       fault = "has no real result"
	reversed      fault = "has its lower bound above its upper bound"
	negativeLimit fault = "has a negative limit"
)

// in describes the fault for a panic, given the expression that caused it.
func (f fault) in(format string, operands ...any) string {
	return "fixed: " + fmt.Sprintf(format, operands...) + " " + string(f)
}
