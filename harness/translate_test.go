package harness_test

import (
	"path/filepath"
	"testing"

	"github.com/retick/retick/sim"
)

// ordering returns a game whose bots send one command over and over, and whose
// system hands each that arrives to see.
func ordering[C any](name string, sent C, see func(C)) []*sim.Game {
	rules := sim.NewRules("order", 1)
	sim.Input[stick](rules)
	orders := sim.Command[C](rules, sim.Named(name))
	return []*sim.Game{{
		Rules: rules,
		Bot:   func(b *sim.Bot) { _ = orders.Send(b.Out, sent) },
		Systems: []sim.System{func(f *sim.Frame) {
			for _, order := range orders.All(f) {
				see(order)
			}
		}},
	}}
}

func TestAChangedCommandIsConvertedByFieldName(t *testing.T) {
	type before struct {
		Gone  bool
		Units []int16
	}
	type after struct {
		Units [2]int64
		Added uint8
	}
	type narrow struct{ Units []int8 }
	path := filepath.Join(t.TempDir(), "match.rtlog")
	runWith(t, ordering("March", before{true, []int16{-300}}, func(before) {}), "check", "--frames", "5", "--record", path).want(t, 0, "")

	var last after
	runWith(t, ordering("March", after{}, func(order after) { last = order }), "replay", "--inputs-only", path).want(t, 0, "5 frames")
	if last != (after{Units: [2]int64{-300}}) {
		t.Errorf("the system saw %v", last)
	}
	runWith(t, ordering("March", narrow{}, func(narrow) {}), "replay", "--inputs-only", path).
		want(t, 2, "command March: Units[0] wants a whole number from -128 to 127")
	runWith(t, ordering("Halt", after{}, func(after) {}), "replay", "--inputs-only", path).want(t, 2, "command March is gone")
}
