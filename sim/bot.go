package sim

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

// A Bot plays one seat. Game.Bot gets it before each input that its peer gives, looks at the
// world through it, and writes input and commands to Out. A bot is a player, not a system: it
// runs on one peer, sees predicted states, and is not rolled back. It may see a frame twice or
// not at all, so time its plans by Turn, and keep them in Memory.
type Bot struct {
	View
	Seat Seat
	Turn int         // how often it has played before
	Rand fixed.Rand  // its own stream, apart from the world's
	Out  *input.Seat // still holds the input that it gave last

	think    func(*Bot)
	memories []any // pointers, each of another type
}

// NewBot returns the game's bot for a seat. It writes to out.
func (w *World) NewBot(seat int, seed uint64, out *input.Seat) *Bot {
	think := w.game.Bot
	if think == nil {
		think = randomBot(w.Input().Neutral().Type, out)
	}
	return &Bot{View: w, Seat: Seat(seat), Rand: fixed.NewRand(seed, worldStream).Derive(uint64(seat)), Out: out, think: think}
}

// Play has the bot decide what it gives to the next step.
func (b *Bot) Play() {
	b.think(b)
	b.Turn++
}

// Memory returns a bot's own T, which starts as zero and may be of any type. It lasts as long as the
// bot, which on a host is also while a client has its seat.
func Memory[T any](b *Bot) *T {
	for _, memory := range b.memories {
		if kept, ok := memory.(*T); ok {
			return kept
		}
	}
	kept := new(T)
	b.memories = append(b.memories, kept)
	return kept
}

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
