package typed_test

import (
	"math/big"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/internal/typed"
)

func FuzzText(f *testing.F) {
	mutate.Seed(f, 300,
		"1,234.5", "1.234,5", "-1 000", "1'000'000.00", "+ 12,", "1,234", "1.5E+3", "12300e-2", "−１２", "-0.0", ".5", "WAHR",
		"\ufeffa;b\r\n1;2\r", "\xff\xfe1\x00,\x005\x00\r\x00\n\x00", "\x001\x002", "caf\xe9",
	)
	f.Fuzz(func(t *testing.T, file string) {
		text, err := typed.Decode([]byte(file))
		if err != nil {
			return
		}
		require.True(t, utf8.ValidString(text))
		require.False(t, strings.ContainsAny(text, "\r\x00") || strings.HasPrefix(text, "\ufeff"))
		require.LessOrEqual(t, len(text), 3*len(file))
		require.Equal(t, typed.Plain(text), typed.Plain(typed.Plain(text)))

		whole, errWhole := typed.Whole(text)
		if errWhole == nil {
			require.Equal(t, valueOf(t, whole).RatString(), whole)
		} else {
			require.Less(t, len(errWhole.Error()), 1000)
		}
		for _, mark := range []typed.Mark{typed.Unknown, typed.Point, typed.Comma} {
			decimal, err := typed.Decimal(text, mark)
			if err != nil {
				require.Error(t, errWhole, "a whole number is a number")
				require.Less(t, len(err.Error()), 1000)
				continue
			}
			again, err := typed.Decimal(decimal, typed.Point)
			require.NoError(t, err)
			require.Equal(t, decimal, again)
			if value := valueOf(t, decimal); errWhole == nil {
				require.Equal(t, value.RatString(), whole)
			}
		}
	})
}

func valueOf(t *testing.T, number string) *big.Rat {
	value, ok := new(big.Rat).SetString(number)
	require.True(t, ok, number)
	return value
}
