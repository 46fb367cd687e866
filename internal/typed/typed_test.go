package typed_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/typed"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	for _, data := range []string{
		"a€\n", "\ufeffa€\r\n", "a\x80\r",
		"\xff\xfea\x00\xac\x20\n\x00", "\xfe\xff\x00a\x20\xac\x00\n", "a\x00\xac\x20\n\x00", "\x00a\x20\xac\x00\n",
	} {
		text, err := typed.Decode([]byte(data))
		require.NoError(t, err)
		assert.Equal(t, "a€\n", text, "%q", data)
	}
	_, err := typed.Decode([]byte("abc\nd\x00"))
	require.ErrorContains(t, err, "line 2 has a zero byte")
}

func TestADecimalReadsInAnyLocale(t *testing.T) {
	for text, want := range map[string]string{
		"1.5": "1.5", "−1,5": "-1.5", "+,5": "0.5", "0,125": "0.125", "1234,567": "1234.567", "1,2500": "1.2500", "１２．５": "12.5",
		"1,234.5": "1234.5", "1.234,5": "1234.5", "1\u202f234,5": "1234.5", "1'234.5": "1234.5", "1.234.567": "1234567",
		"1,5E-03": "1.5e-03", "1,234E+00": "1.234e+00", "1.234e2": "1.234e2",
	} {
		got, err := typed.Decimal(text, typed.Unknown)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "-", "NaN", "1,2,3", "1 2", "12,34.5", "(5)", "5-", "50%", "0x10", "1.2.2026"} {
		_, err := typed.Decimal(text, typed.Point)
		require.ErrorContains(t, err, "is not a number", text)
	}
}

func TestThreeDecimalsNeedAKnownMark(t *testing.T) {
	got, err := typed.Decimal("1,234", typed.Comma)
	require.NoError(t, err)
	assert.Equal(t, "1.234", got)
	for _, mark := range []typed.Mark{typed.Unknown, typed.Point} {
		_, err = typed.Decimal("-1,234", mark)
		require.EqualError(t, err, `"-1,234" is ambiguous: write -1234 if it has thousands, or -1,2340 if it has decimals`)
	}
}

func TestAWholeNumberLosesNoDigit(t *testing.T) {
	for text, want := range map[string]string{
		"3": "3", "3.0": "3", "-3,00": "-3", "007": "7", "-0": "0", "1 000": "1000", "1,000,000": "1000000", "1.20E+02": "120",
	} {
		got, err := typed.Whole(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for text, want := range map[string]string{"1.000": "ambiguous", "1.2E+19": "ambiguous", "2.5": "not a whole", "5e-3": "not a whole"} {
		_, err := typed.Whole(text)
		require.ErrorContains(t, err, want, text)
	}
}
