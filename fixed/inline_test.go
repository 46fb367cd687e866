//go:build amd64 && !retick_checked

package fixed

import (
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A call costs more than most of these do, and a small edit can bring one back.
func TestHotFunctionsInline(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-m", ".").CombinedOutput()
	require.NoError(t, err, string(out))

	var inlined []string
	for _, match := range regexp.MustCompile(`can inline (\S+)`).FindAllStringSubmatch(string(out), -1) {
		inlined = append(inlined, match[1])
	}
	assert.Subset(t, inlined, []string{
		"One", "Pi", "Num.Add", "Num.Sub", "Num.Mul", "Num.MulInt", "Num.DivInt", "Num.Less", "Num.Cmp",
		"Num.Clamp", "Num.Sqrt", "Vec.Add", "Vec.Sub", "Vec.Scale", "Vec.Dot", "Vec.Cross",
		"Box.Overlaps", "Box.Union", "(*Rand).Uint32",
	})
}
