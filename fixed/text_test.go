package fixed

import (
	"encoding/json"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStringIsTheShortestThatParsesBack(t *testing.T) {
	s := newSource()
	check := func(a Num) {
		exact := new(big.Rat).SetFrac(bigRaw(a), bigOne)
		for places := range 11 {
			text := exact.FloatString(places)
			if back, err := Parse(text); err == nil && back == a {
				same(t, text, a.String(), a)
				return
			}
		}
		require.Fail(t, "ten places were not enough", "raw %d", a.Raw())
	}
	for a := range singles() {
		check(a)
		check(Ratio(int(s.Uint64()%1e6), 1e4))
	}
	assert.Len(t, MinNum().Add(Epsilon()).String(), maxTextLen)
}

func TestTextRoundTrip(t *testing.T) {
	for _, a := range extremes() {
		text, err := a.MarshalText()
		require.NoError(t, err)
		var back Num
		require.NoError(t, back.UnmarshalText(text))
		assert.Equal(t, a, back)

		text, err = a.AppendText([]byte("x="))
		require.NoError(t, err)
		assert.Equal(t, "x="+a.String(), string(text))
	}
}

func TestJSONRoundTrip(t *testing.T) {
	byKey := map[Num]Vec{}
	for _, a := range extremes() {
		byKey[a] = Vec{a, Pi()}
	}
	data, err := json.Marshal(byKey)
	require.NoError(t, err)
	var back map[Num]Vec
	require.NoError(t, json.Unmarshal(data, &back))
	assert.Equal(t, byKey, back)
}

func TestUnmarshalJSON(t *testing.T) {
	before := Int(7)
	for _, c := range []struct {
		data string
		want Num
		err  error
	}{
		{`-2.5e-1`, Ratio(-1, 4), nil},
		{`"0.5"`, Half(), nil},
		{`null`, before, nil},
		{`1e10`, before, ErrRange},
		{`""`, before, ErrSyntax},
		{`"null"`, before, ErrSyntax},
		{`true`, before, ErrSyntax},
		{`[1]`, before, ErrSyntax},
	} {
		got := before
		require.ErrorIs(t, json.Unmarshal([]byte(c.data), &got), c.err, c.data)
		assert.Equal(t, c.want, got, c.data)
	}
}
