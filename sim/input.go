package sim

import (
	"errors"
	"iter"
	"reflect"
	"slices"

	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

// An InputHandle reads the players' inputs in systems, and writes them outside.
type InputHandle[I any] struct {
	typ *input.Type[I]
	key localKey[*inputs[I]]
}

// inputs are those of the step being taken, decoded and validated.
type inputs[I any] struct {
	typ     *input.Type[I]
	neutral I
	bySeat  []I
}

func (in *inputs[I]) begin(s *state) {
	in.bySeat = in.bySeat[:0]
	for i := range s.seats {
		in.bySeat = append(in.bySeat, in.typ.Get(&s.seats[i]))
	}
}

// Input declares what each player gives to every step: a plain struct, the
// smaller the better. It takes at most one set of options. A game of commands alone needs none.
func Input[I any](r *Rules, options ...input.Options[I]) InputHandle[I] {
	r.admit("the input", r.input != nil)
	var chosen input.Options[I]
	if len(options) > 1 {
		r.fail(errors.New("the input has several sets of options: merge them"))
	} else if len(options) == 1 {
		chosen = options[0]
	}
	typ, err := input.Define(chosen)
	r.check(err)
	r.input = typ.Format()
	return InputHandle[I]{typ, declareLocal(r, func() *inputs[I] { return &inputs[I]{typ: typ, neutral: chosen.Neutral} })}
}

// Of returns a seat's input for this step. A seat that is absent, or that the
// match does not have, gives the neutral input.
func (h InputHandle[I]) Of(f *Frame, seat Seat) I {
	in := h.key.in(f.open())
	if int(seat) < len(in.bySeat) {
		return in.bySeat[seat]
	}
	return in.neutral
}

// Set writes the input that a seat will give, until it is set again.
func (h InputHandle[I]) Set(to *input.Seat, in I) { h.typ.Set(to, in) }

// Get returns the input that a seat holds, as a system would see it.
func (h InputHandle[I]) Get(from *input.Seat) I { return h.typ.Get(from) }

// A CommandHandle reads commands of type C in systems, and sends them outside.
type CommandHandle[C any] struct {
	name  string
	codec snapshot.Codec[C]
	key   localKey[*loaded[C]]
}

// Command declares an order that a player gives now and then, beside the input.
// It is named after C, which may hold slices and strings beside plain data.
//
// A command reaches exactly one step, and is never predicted. It may come from a
// modified client, so check what it holds.
func Command[C any](r *Rules, options ...Option) CommandHandle[C] {
	codec, err := snapshot.CodecOf[C]()
	r.check(err)
	field := snapshot.Field{Name: r.nameOf(reflect.TypeFor[C](), options), Type: codec.Type()}
	r.commands = insertByName(r, "command", r.commands, field, func(f snapshot.Field) string { return f.Name })
	return CommandHandle[C]{field.Name, codec, declareLocal(r, func() *loaded[C] { return new(loaded[C]) })}
}

func (h CommandHandle[C]) kind() int {
	return slices.IndexFunc(h.key.rules.commands, func(f snapshot.Field) bool { return f.Name == h.name })
}

// Send adds a command to what a seat will give to its next step. It returns
// input.ErrFull if that step has no room for it.
func (h CommandHandle[C]) Send(to *input.Seat, command C) error {
	var small [128]byte
	return to.AddCommand(h.kind(), h.codec.Append(small[:0], &command))
}

// All yields this step's commands by seat, and within a seat as they were sent.
// Only a command with slices or strings allocates.
func (h CommandHandle[C]) All(f *Frame) iter.Seq2[Seat, C] {
	return func(yield func(Seat, C) bool) { h.each(f.open(), yield) }
}

func (h CommandHandle[C]) each(s *state, yield func(Seat, C) bool) {
	command := &h.key.in(s).value
	for seat := range s.seats {
		if !s.seats[seat].Present {
			continue
		}
		for kind, payload := range s.seats[seat].EachCommand() {
			// Bytes that do not decode are skipped by every peer alike.
			if kind == h.kind() && h.codec.Decode(command, payload) == nil && !yield(Seat(seat), *command) {
				return
			}
		}
	}
}
