package sim

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

// A Bot plays one seat. Game.Bot gets it once a frame, looks at the world through
// it, and writes input and commands to Out. A bot is a player, not a system: it
// runs on one peer, sees predicted states, and is not rolled back.
type Bot struct {
	View
	Seat Seat
	Rand fixed.Rand  // its own stream, apart from the world's
	Out  *input.Seat // still holds the input that it gave last

	think func(*Bot)
}

// NewBot returns the game's bot for a seat. It writes to out.
func (w *World) NewBot(seat int, seed uint64, out *input.Seat) *Bot {
	think := w.game.Bot
	if think == nil {
		think = randomBot(w.Input().Neutral().Type, out)
	}
	return &Bot{w, Seat(seat), fixed.NewRand(seed, worldStream).Derive(uint64(seat)), out, think}
}

// Play has the bot decide what it gives to the next step.
func (b *Bot) Play() { b.think(b) }

// randomBot holds its input, as people do, and now and then changes one field.
func randomBot(typ *snapshot.Type, out *input.Seat) func(*Bot) {
	var fields []snapshot.Value
	for _, leaf := range (snapshot.Value{Type: typ, Data: out.Input}).Leaves() {
		if kind := leaf.Type.Kind; kind != snapshot.Length && kind != snapshot.Text {
			fields = append(fields, leaf)
		}
	}
	return func(b *Bot) {
		if len(fields) == 0 || !b.Rand.Chance(1, 8) {
			return
		}
		field := fields[b.Rand.IntN(len(fields))]
		if field.Type.Kind == snapshot.Bool {
			field.Data[0] ^= 1
			return
		}
		for i := range field.Data {
			field.Data[i] = byte(b.Rand.Uint32())
		}
	}
}
