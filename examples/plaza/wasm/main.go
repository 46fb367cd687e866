//go:build js

// Command wasm is plaza for browsers. The page draws what it is told, and passes on the keys.
package main

import (
	"encoding/json"
	"math"
	"syscall/js"
	"time"

	"github.com/retick/retick/examples/plaza"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/session/authority"
	"github.com/retick/retick/session/authority/visit"
)

// A tab is the page's one visit.
type tab struct {
	*plaza.Visitor
	visit   *visit.Visit
	bot     *plaza.Bot // nil if a person plays
	updated time.Time
}

// A view is View in plaza.js.
type view struct {
	Connected bool     `json:"connected"`
	Authority bool     `json:"authority"`
	Error     string   `json:"error"`
	Made      int      `json:"made"`
	Things    []thing  `json:"things"`
	Remarks   []remark `json:"remarks"`
}

type thing struct {
	ID     authority.ObjectID `json:"id"`
	Prefab string             `json:"prefab"`
	X      float32            `json:"x"`
	Y      float32            `json:"y"`
	Angle  float32            `json:"angle"`
	Speed  float64            `json:"speed"`
	Colour uint8              `json:"colour"`
	Hat    uint8              `json:"hat"`
	Name   string             `json:"name"`
	AtHand bool               `json:"atHand"`
}

type remark struct {
	Avatar authority.ObjectID `json:"avatar"`
	Name   string             `json:"name"`
	Text   string             `json:"text"`
}

func main() {
	t, api := new(tab), js.Global().Get("Object").New()
	for name, method := range map[string]func([]js.Value) string{"enter": t.enter, "update": t.update, "view": t.view, "act": t.act} {
		api.Set(name, js.FuncOf(func(_ js.Value, args []js.Value) any { return method(args) }))
	}
	js.Global().Call("plazaStarted", api)
	select {}
}

// enter takes the server, the room, a name, a colour, a hat, and whether a bot plays. It returns what is wrong.
func (t *tab) enter(args []js.Value) string {
	visitor, err := plaza.New(args[2].String(), plaza.Look{Colour: uint8(args[3].Int()), Hat: uint8(args[4].Int())})
	if err != nil {
		return err.Error()
	}
	if t.visit != nil {
		go t.visit.Close()
	}
	*t = tab{Visitor: visitor, updated: time.Now()}
	if args[5].Bool() {
		t.bot = &plaza.Bot{Visitor: visitor}
	}
	t.visit = visit.Start(visitor.Client, visit.Config{Room: lobby.Config{Server: args[0].String(), Room: args[1].String(), Game: plaza.Name}})
	return ""
}

// update takes the stick.
func (t *tab) update(args []js.Value) string {
	now := time.Now()
	elapsed := min(now.Sub(t.updated), 100*time.Millisecond)
	t.updated = now
	if t.visit.Update(now); t.bot != nil {
		t.bot.Play(elapsed)
	} else {
		t.Walk(args[0].Float(), args[1].Float(), elapsed)
	}
	return ""
}

func (t *tab) act(args []js.Value) string {
	say := func() { t.Say(args[1].String()) }
	if do := map[string]func(){"grab": t.Grab, "recolour": t.Recolour, "make": t.Make, "remove": t.Remove, "say": say}[args[0].String()]; do != nil {
		do()
	}
	return ""
}

func (t *tab) view([]js.Value) string {
	v := view{Connected: t.Connected(), Authority: t.IsAuthority(), Made: t.Made, Things: []thing{}, Remarks: []remark{}}
	if err := t.visit.Err(); err != nil {
		v.Error = err.Error()
	}
	atHand := t.AtHand()
	for o := range t.Objects() {
		at, velocity := o.Transform(), o.Velocity()
		th := thing{
			ID: o.ID(), Prefab: o.Prefab(), X: at.Position.X, Y: at.Position.Y, Angle: at.Angle(),
			Speed: math.Hypot(float64(velocity.X), float64(velocity.Y)), AtHand: o == atHand,
		}
		if owner := t.Player(o.Owner()); owner != nil && owner.Avatar() == o.ID() {
			look, _ := plaza.Looks.Profile(owner)
			th.Name, th.Colour, th.Hat = owner.Name(), look.Colour, look.Hat
		} else {
			th.Colour, _ = plaza.Colour.Get(o)
		}
		v.Things = append(v.Things, th)
	}
	for _, r := range t.Remarks {
		said := remark{Text: r.Text}
		if from := t.Player(r.From); from != nil {
			said.Avatar, said.Name = from.Avatar(), from.Name()
		}
		v.Remarks = append(v.Remarks, said)
	}
	t.Remarks = nil
	encoded, _ := json.Marshal(v) // every number in it is finite
	return string(encoded)
}
