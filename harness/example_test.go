package harness_test

import (
	"context"
	"fmt"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/harness"
)

// A game's own tests can play a scenario.
func ExampleCheck() {
	scenario := harness.DefaultScenario()
	scenario.Net.Loss = 0.2
	report, err := harness.Check(context.Background(), pong.Game, scenario)
	fmt.Println(err, report.OK, report.Frames, report.Failures)
	// Output: <nil> true 3600 []
}

func ExampleSyncTest() {
	report, err := harness.SyncTest(context.Background(), pong.Game, harness.DefaultScenario())
	fmt.Println(err, report.OK, report.Frames)
	// Output: <nil> true 3600
}
