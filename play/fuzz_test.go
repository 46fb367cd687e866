package play

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/session"
)

func FuzzTerms(f *testing.F) {
	mutate.Seed(f, 100, termsOf(session.Config{LastFrame: 600, Recover: true, SaveEvery: 4}), hostedTerms(64, 3600))
	f.Fuzz(func(t *testing.T, terms string) {
		adopted := adopt(session.Config{}, terms)
		require.Equal(t, adopted, adopt(session.Config{LastFrame: 7, Recover: true, SaveEvery: 2}, termsOf(adopted)))

		players, frames := readHostedTerms(terms)
		playersAgain, framesAgain := readHostedTerms(hostedTerms(players, frames))
		require.Equal(t, [2]int{players, frames}, [2]int{playersAgain, framesAgain})
	})
}
