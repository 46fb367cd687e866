package replay_test

import (
	"bytes"
	"fmt"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// A local match is recorded, and its log verified on a fresh world.
func Example() {
	var file bytes.Buffer
	world, _ := sim.NewWorld(pong.Game, sim.Config{Players: 2, Seed: 7})
	writer := replay.NewWriter(&file, world, replay.Options{})
	match, _ := session.New(world, session.Config{LastFrame: 600, Recorder: writer})
	for !match.Done() {
		pong.Inputs.Set(match.Input(0), pong.Input{Move: int8(world.Frame()/20%3 - 1)})
		match.Tick()
	}
	_ = writer.Close()

	log, _ := replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	fresh, _ := sim.NewWorld(pong.Game, sim.ConfigOf(log.Manifest))
	_, err := log.Verify(fresh)
	fmt.Println(log.Manifest.Game, log.Last, err)
	// Output: pong 600 <nil>
}
