//go:build retick_checked

package fixed

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// In this build the other tests require a panic for exactly the inputs that
// fault. This one pins what the panics say.
func TestPanicsNameTheOperation(t *testing.T) {
	const tooLarge = " overflows: a Num is at least -2147483648 and less than 2147483648"
	for want, op := range map[string]func(){
		"50000 * -50000.5" + tooLarge:           func() { Int(50000).Mul(Must("-50000.5")) },
		"-2147483648 / -1" + tooLarge:           func() { MinNum().Div(Int(-1)) },
		"Int(2147483648)" + tooLarge:            func() { Int(uint32(1 << 31)) },
		"Exp(22)" + tooLarge:                    func() { Int(22).Exp() },
		"0.5 / 0 divides by zero":               func() { Half().Div(Num{}) },
		"Sqrt(-4) has no real result":           func() { Int(-4).Sqrt() },
		"Toward(1, 2, -3) has a negative limit": func() { One().Toward(Int(2), Int(-3)) },
	} {
		assert.PanicsWithValue(t, "fixed: "+want, op)
	}
}
