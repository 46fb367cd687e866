package web

import (
	"bytes"
	"fmt"
	"syscall/js"
	"time"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/play"
	"github.com/retick/retick/screen"
)

// maxLog is the size of the largest log that a page opens, or keeps of its own match.
const maxLog = 64 << 20

// stateSlot is one that neither a log nor a replay uses.
const stateSlot = 3

type playback struct {
	*play.Replay
	stage  *stage
	damage string // what is wrong with the log's end, if anything
}

// replay takes the bytes of a log.
func (e engine) replay(args []js.Value) (js.Value, error) {
	if args[0].Length() > maxLog {
		return js.Undefined(), fmt.Errorf("a page opens logs of up to %d MiB, and this file is larger", maxLog>>20)
	}
	data := make([]byte, args[0].Length())
	js.CopyBytesToGo(data, args[0])
	log, err := replay.Open(bytes.NewReader(data), int64(len(data)))
	if log == nil {
		return js.Undefined(), err
	}
	p := new(playback)
	if err != nil {
		p.damage = err.Error()
	}
	game, err := e.find(log.Manifest.Game)
	if err == nil {
		p.Replay, err = play.NewReplay(game, log)
	}
	if err != nil {
		return js.Undefined(), err
	}
	p.stage = newStage(p.World)
	return expose(methods{
		"update": action(func([]js.Value) error { return p.Update(time.Now()) }),
		"speed":  action(func(args []js.Value) error { p.Speed = args[0].Float(); return nil }),
		"seek":   action(p.seek),
		"pad":    action(p.stage.feed),
		"draw":   p.draw,
		"state":  p.state,
		"status": p.status,
	}), nil
}

func (p *playback) seek(args []js.Value) error {
	defer p.stage.screen.Skip()
	return p.Seek(args[0].Int())
}

func (p *playback) draw(args []js.Value) (js.Value, error) {
	return p.stage.draw(args, screen.Shot{Blend: p.Blend(), Seat: -1}), nil
}

func (p *playback) state([]js.Value) (js.Value, error) {
	if err := p.World.Save(stateSlot); err != nil {
		return js.Undefined(), err
	}
	return stateAsJSON(p.World.Encode(stateSlot))
}

func (p *playback) status([]js.Value) (js.Value, error) {
	return toJSON(struct {
		Game     string  `json:"game"`
		First    int     `json:"first"`
		Last     int     `json:"last"`
		Frame    int     `json:"frame"`
		TickRate int     `json:"tickRate"`
		Speed    float64 `json:"speed"`
		Damage   string  `json:"damage"`
	}{p.Log.Manifest.Game, p.Log.First, p.Log.Last, p.Frame(), p.World.TickRate(), p.Speed, p.damage})
}
