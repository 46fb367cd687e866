// Package fixed provides numbers, geometry and random numbers that give the
// same bits on every platform.
//
// A [Num] is Q32.32: it runs from -2147483648 to just under 2147483648 in steps
// of 2^-32, about 2.3e-10. Errors are stated in those steps.
//
// # Writing constants
//
//	var (
//		gravity = fixed.Must("9.81")
//		tick    = fixed.Ratio(1, 60)
//		width   = fixed.Int(640)
//	)
//
// # Geometry and chance
//
// [Vec], [Rot] and [Box] are a vector, a rotation and an axis-aligned box in the
// plane. [Rand] is a random generator. All are plain data, so they can be part
// of a simulation's state.
//
// # Faults
//
// Arithmetic does not panic, so a stray value cannot end a match. Overflow
// wraps unless a function says that it saturates, and an argument outside a
// function's domain gives the result that the function documents.
//
// Built with -tags retick_checked, each of those faults panics instead, naming
// the operation and its operands. All other results are the same in both builds.
package fixed
