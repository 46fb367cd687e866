package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Encode returns the scenario as a file that [ParseScenario] reads. It leaves out what
// is as in [DefaultScenario].
func (s Scenario) Encode() []byte {
	var out scenarioText
	usual := DefaultScenario()
	out.key("game", s.Game, s.Game != "")
	out.key("model", s.Model, s.Model == Server)
	out.key("players", s.Players, s.Players != 0)
	out.key("spectators", s.Spectators, s.Spectators != 0)
	out.key("frames", s.Frames, true)
	out.key("seed", s.Seed, s.Seed < 1<<63)
	out.key("seed", fmt.Sprint(s.Seed), s.Seed >= 1<<63) // too large for a TOML integer
	out.key("window", s.Window, s.Window != usual.Window)
	out.key("delay", s.Delay, s.Delay != 0)
	out.key("timeout", s.Timeout.String(), s.Timeout != usual.Timeout && s.Timeout != 0)
	out.key("recover", true, s.Recover)
	out.key("save_every", s.SaveEvery, s.SaveEvery != 0)
	out.key("auto_delay", s.AutoDelay, s.AutoDelay != 0)
	out.key("batch", s.Batch, s.Batch != 0)
	out.key("interval", s.Interval, s.Interval != 0)
	out.key("lead", s.Lead, s.Lead != 0)

	setup := map[string]string{}
	for _, a := range s.Setup {
		setup[a.Path] = a.Value
	}
	out.table = "[setup]"
	for _, path := range slices.Sorted(maps.Keys(setup)) {
		out.key(path, setup[path], true)
	}

	out.table = "[net]"
	out.key("rtt", (2 * s.Net.Delay).String(), s.Net.Delay != usual.Net.Delay)
	out.key("jitter", s.Net.Jitter.String(), s.Net.Jitter != 0)
	out.key("loss", s.Net.Loss, s.Net.Loss != 0)
	out.key("burst", s.Net.Burst, s.Net.Burst != 0)
	out.key("duplicate", s.Net.Duplicate, s.Net.Duplicate != 0)
	out.key("reorder", s.Net.Reorder, s.Net.Reorder != 0)

	for _, f := range s.Faults {
		out.table = "[[fault]]"
		out.key("at", f.At, true)
		out.key("do", f.Do, true)
		out.key("peer", f.Peer, true)
		out.key("to", f.To, f.To != nil)
		out.key("for", f.For.String(), f.Do.timed())
		out.key("value", f.Value, f.Do.valued())
	}

	if e := s.Expect; e != nil {
		out.WriteString("\n[expect]\n") // even an empty one changes what passes
		out.table = ""
		out.key("finished", e.Finished, e.Finished != nil)
		out.key("desync", e.Desync, e.Desync != nil)
		out.key("explained", true, e.Explained)
		out.key("max_stalled", e.MaxStalled, e.MaxStalled != nil)
		out.key("max_rollback_gap", e.MaxRollbackGap, e.MaxRollbackGap != nil)
	}
	return []byte(out.String())
}

// A scenarioText is TOML whose keys stay in the order given.
type scenarioText struct {
	strings.Builder
	table string // the heading that the next key needs
}

func (t *scenarioText) key(name string, value any, wanted bool) {
	if !wanted {
		return
	}
	if t.table != "" {
		fmt.Fprintf(t, "\n%s\n", t.table)
		t.table = ""
	}
	_ = toml.NewEncoder(t).Encode(table{name: value}) // numbers and text always encode
}
