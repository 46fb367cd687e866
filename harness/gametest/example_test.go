package gametest_test

import (
	"fmt"
	"testing"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/harness/gametest"
)

// Each function takes the flags of its command. A test passes its own t; this example has none,
// and so borrows a benchmark's.
func ExampleCheck() {
	testing.Benchmark(func(t *testing.B) {
		gametest.Check(t, pong.Game, "--frames", "600", "--rtt", "150ms", "--loss", "10%")
		fmt.Println("failed:", t.Failed())
		t.SkipNow() // once is enough
	})
	// Output: failed: false
}
