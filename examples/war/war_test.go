package war_test

import (
	"testing"

	"github.com/retick/retick/examples/war"
	"github.com/retick/retick/harness/gametest"
)

func TestTwoThousandUnitsPlayUnderBothModels(t *testing.T) {
	for _, model := range []string{"rollback", "server"} {
		gametest.Check(t, war.Game, "--model", model, "--players", "2", "--frames", "60")
	}
}

// The armies meet within these frames, and some fall.
func TestABattleIsInSync(t *testing.T) {
	gametest.SyncTest(t, war.Game, "--checked=false", "--players", "8", "--set", "units=96", "--frames", "300")
}

func TestARecordedBattleVerifies(t *testing.T) { gametest.Replay(t, war.Game, "testdata") }
