package fixed

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/internal/mutate"
)

var grammar = regexp.MustCompile(`^([+-]?(?:\d+\.?\d*|\.\d+))(?:[eE]([+-]?\d+))?$`)

// checkParse compares Parse with a regular expression and big.Rat.
func checkParse(t *testing.T, text string) {
	t.Helper()
	got, err := Parse(text)
	match := grammar.FindStringSubmatch(text)
	if match == nil {
		require.ErrorIs(t, err, ErrSyntax, text)
		return
	}
	// Past this reach an exponent changes nothing but the work for big.Rat.
	reach := int64(len(text) + 50)
	exponent, _ := strconv.ParseInt(match[2], 10, 64) // 0 if absent, saturated if huge
	exact, ok := new(big.Rat).SetString(fmt.Sprint(match[1], "e", min(max(exponent, -reach), reach)))
	require.True(t, ok, text)
	if want := bigNearest(bigMul(exact.Num(), bigOne), exact.Denom()); want.IsInt64() {
		require.NoError(t, err, text)
		require.Equal(t, want.Int64(), got.Raw(), text)
	} else {
		require.ErrorIs(t, err, ErrRange, text)
	}
}

func FuzzParse(f *testing.F) {
	mutate.Seed(f, 300,
		"0", "-0", "+1", "1.", ".5", "-.5e1", "007", "1E+3", "1e-3", "0.1", "123456789012e-3",
		"2147483647.9999999998", "2147483647.9999999999", "2147483648", "-2147483648",
		"-2147483648.0000000001", "-2147483648.0000000002", "4294967296", "9999999999", "1e10",
		"18446744073709551616", "0e99999999999999999999", "1e99999999999999999999",
		"1e-99999999999999999999", "1e18446744073709551616", "1.2e-10", "1.1e-10",
		"", "-", ".", "e1", "1e", "1e+", "1e1.5", "--1", "1.2.3", " 1", "1\n", "1,5", "1_000",
		"0x10", "1/2", "NaN", "Inf", "١",
	)
	f.Fuzz(func(t *testing.T, text string) {
		checkParse(t, text)
		if n, err := Parse(text); err == nil {
			require.Equal(t, n, Must(n.String()))
		}
	})
}

func TestParseAroundTies(t *testing.T) {
	s := newSource()
	for a := range singles() {
		halfSteps := bigAdd(bigMul(bigRaw(a), big.NewInt(2)), big.NewInt(1))
		tie := new(big.Rat).SetFrac(halfSteps, bigPow2(fracBits+1)).FloatString(fracBits + 1)
		checkParse(t, tie)
		checkParse(t, tie+"00000001")
		checkParse(t, strings.TrimSuffix(tie, "5")+"499999999")
		checkParse(t, fmt.Sprint(tie, "e", int(s.Uint64()%41)-20))
	}
}

func TestParseHugeText(t *testing.T) {
	zeros := strings.Repeat("0", 1<<20)
	for _, text := range []string{
		zeros + "25", "25." + zeros + "1", "25" + zeros + "e-1048576", "." + zeros + "25e1048578", "2.5e" + zeros + "1",
	} {
		var got Num
		assert.Zero(t, allocs.PerRun(1, func() { got = Must(text) }))
		assert.Equal(t, Int(25), got)
	}
	_, err := Parse("1" + zeros)
	require.ErrorIs(t, err, ErrRange)
	assert.Less(t, len(err.Error()), 200)
}

func TestMustNamesTheCause(t *testing.T) {
	assert.PanicsWithError(t, `fixed: "1,5" is not a decimal number such as 12, -0.5 or 1e-3`, func() { Must("1,5") })
}
