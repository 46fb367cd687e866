package rtc

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
)

func FuzzSignalKinds(f *testing.F) {
	mutate.Seed(f, 100, string(KindOffer), string(KindCandidate.about(2)), string(kindRestart.about(1<<31-1)))
	f.Fuzz(func(t *testing.T, text string) {
		kind, number := SignalKind(text).split()
		require.GreaterOrEqual(t, number, 0)
		kindAgain, numberAgain := kind.about(number).split()
		require.Equal(t, kind, kindAgain)
		require.Equal(t, number, numberAgain)
	})
}
