// Package tables reads what was computed, well or badly, before the match.
package tables

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/retick/retick/sim"
)

var (
	seed    = time.Now().Unix() // want clock
	started = time.Now()        // which no system reads
	sines   = makeSines()
	squares [16]int32
	glow    [16]float64
	names   []string
	hard    bool
	arm     = runtime.GOARCH == "arm64"                              // want environment
	lives   = flag.Int("lives", 3, "")                               // want environment
	lazy    = sync.OnceValue(func() int { return runtime.NumCPU() }) // want environment
	config  struct{ Speed int32 }
	mixed   = struct {
		Size  int32
		Scale float64
	}{4, math.Sqrt(2)}
)

func makeSines() (table [16]int32) {
	for i := range table {
		table[i] = int32(1000 * math.Sin(float64(i))) // want float
	}
	return table
}

func init() {
	for i := range squares {
		squares[i], glow[i] = int32(i*i), math.Exp(float64(i))
	}
	for name := range map[string]bool{"a": true, "b": true} { // want map-order
		names = append(names, name)
	}
	if os.Getenv("HARD") != "" { // want environment
		hard = true
	}
	data, _ := os.ReadFile("config.json") // want environment
	json.Unmarshal(data, &config)
}

func use(*sim.Frame) []any {
	whole := mixed
	return []any{seed, sines[1], squares[1], names[0], hard, arm, *lives, lazy(), config.Speed, whole.Size}
}

func newGame(salt int64) *sim.Game {
	return &sim.Game{Start: func(f *sim.Frame) { f.Rand().Derive(uint64(salt)) }}
}

func Main() *sim.Game {
	return newGame(time.Now().UnixNano()) // want clock
}
