// Package input carries what players give to each step of a game.
//
// An input is a plain struct, which [Define] describes. A game written with
// package sim calls sim.Input instead, and sees little of this package but
// [Options] and [Seat].
//
// Below the game, inputs travel as bytes. A [Seat] holds one player's share of
// one step, and a [Format] says what its bytes mean.
package input

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/retick/retick/snapshot"
)

// Options are a game's choices about its input type. Each is optional. The
// functions must depend on their arguments alone.
type Options[I any] struct {
	// Neutral is the input of a player who does nothing. It fills the frames
	// before a player's first input, and the seats of absent players.
	Neutral I

	// Validate maps any input, such as one from a modified client, to a legal
	// one. It runs on every peer, before any system sees the input.
	Validate func(I) I

	// Predict guesses an input that has not arrived from the last that has, which
	// is age frames older (1 or more). By default the last input repeats. A wrong
	// guess costs a rollback and nothing else.
	Predict func(last I, age int) I

	// Serializer replaces the packed struct as the form that is sent to peers.
	Serializer Serializer[I]
}

// A Serializer gives an input a smaller form for the network. Every peer, the sender
// too, plays the input as it decodes. So it may lose detail, but Validate must then lose
// the same: a sync test fails on a legal input that does not come through.
type Serializer[I any] interface {
	// Size returns the length in bytes of every encoded input.
	Size() int
	// Encode writes in to dst, which holds Size zero bytes.
	Encode(dst []byte, in I)
	// Decode reads Size bytes, which may be any bytes at all.
	Decode(src []byte) I
}

// A Type reads and writes inputs of type I.
type Type[I any] struct {
	layout  snapshot.Layout[I]
	options Options[I]
	format  *Format
}

// A Format is a Type without its Go type: all that a session needs to queue,
// predict and send inputs.
type Format struct {
	neutral  snapshot.Value
	wireSize int
	predict  func(guess, last []byte, age int) // nil to repeat the last
	toWire   func(wire, packed []byte)         // nil to send the packed form
	fromWire func(packed, wire []byte)
	validate func(packed []byte) // nil if every input is legal
}

// Define returns the input type I, which must be plain data of at most
// snapshot.MaxInputBytes.
func Define[I any](options Options[I]) (*Type[I], error) {
	layout, err := snapshot.LayoutOf[I]()
	if err != nil {
		return nil, err
	}
	format, err := newFormat(layout.Value(options.Neutral))
	if err != nil {
		return nil, err
	}

	t := &Type[I]{layout, options, format}
	if predict := options.Predict; predict != nil {
		t.format.predict = func(guess, last []byte, age int) { t.pack(guess, predict(t.valid(last), age)) }
	}
	if validate := options.Validate; validate != nil {
		t.format.validate = func(packed []byte) { t.pack(packed, validate(t.unpack(packed))) }
	}
	if options.Serializer != nil {
		if err := t.useSerializer(options.Serializer); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func newFormat(neutral snapshot.Value) (*Format, error) {
	size := len(neutral.Data)
	if size > snapshot.MaxInputBytes {
		return nil, fmt.Errorf("the input has %d bytes, and may have %d: send large or rare things as commands", size, snapshot.MaxInputBytes)
	}
	return &Format{neutral: neutral, wireSize: size}, nil
}

func (t *Type[I]) useSerializer(s Serializer[I]) error {
	f := t.format
	f.wireSize = s.Size()
	f.toWire = func(wire, packed []byte) {
		clear(wire)
		s.Encode(wire, t.unpack(packed))
	}
	f.fromWire = func(packed, wire []byte) { t.pack(packed, s.Decode(wire)) }
	return f.checkSerializer()
}

func (f *Format) checkSerializer() error {
	if f.wireSize < 1 || f.wireSize > snapshot.MaxInputBytes {
		return fmt.Errorf("the serializer's size is %d, not from 1 to %d", f.wireSize, snapshot.MaxInputBytes)
	}
	wire, back := make([]byte, f.wireSize), f.neutral.Clone()
	f.toWire(wire, f.neutral.Data)
	if f.fromWire(back.Data, wire); !bytes.Equal(back.Data, f.neutral.Data) {
		return errors.New("the serializer turns the neutral input " + f.neutral.String() + " into " + back.String())
	}
	return nil
}

func (t *Type[I]) pack(dst []byte, in I) { t.layout.Pack(dst, &in) }

func (t *Type[I]) unpack(src []byte) (in I) {
	t.layout.Unpack(&in, src)
	return in
}

// Set makes in the seat's input.
func (t *Type[I]) Set(seat *Seat, in I) { t.pack(seat.Input, in) }

// Get returns the seat's input, validated, or the neutral one if it is absent.
func (t *Type[I]) Get(seat *Seat) I {
	if !seat.Present {
		return t.options.Neutral
	}
	return t.valid(seat.Input)
}

func (t *Type[I]) valid(packed []byte) I {
	if t.options.Validate != nil {
		return t.options.Validate(t.unpack(packed))
	}
	return t.unpack(packed)
}

// Format returns the type as sessions and logs see it.
func (t *Type[I]) Format() *Format { return t.format }

// Neutral returns the neutral input with its type. The caller must not change it.
func (f *Format) Neutral() snapshot.Value { return f.neutral }

// WireSize returns the size in bytes of an input as it is sent.
func (f *Format) WireSize() int { return f.wireSize }

// Serialized reports whether inputs are sent in another form than the packed one.
func (f *Format) Serialized() bool { return f.toWire != nil }

// Encode writes a packed input as it is sent, in WireSize bytes.
func (f *Format) Encode(wire, packed []byte) {
	if f.toWire == nil {
		copy(wire, packed)
	} else {
		f.toWire(wire, packed)
	}
}

// Decode reads any WireSize bytes as a packed input.
func (f *Format) Decode(packed, wire []byte) {
	if f.fromWire == nil {
		copy(packed, wire)
	} else {
		f.fromWire(packed, wire)
	}
}

// Predict writes a guess at a packed input, from the last that is known, which is age frames older.
func (f *Format) Predict(guess, last []byte, age int) {
	if f.predict == nil {
		copy(guess, last)
	} else {
		f.predict(guess, last, age)
	}
}

// RoundTrip returns an input as a system would see it: as it is given, and after the
// serializer has carried it. The two must be equal.
func (f *Format) RoundTrip(packed []byte) (given, carried []byte) {
	given, carried = bytes.Clone(packed), bytes.Clone(packed)
	if f.validate != nil {
		f.validate(given)
	}
	if copy(carried, given); f.toWire != nil {
		wire := make([]byte, f.wireSize)
		f.toWire(wire, given)
		if f.fromWire(carried, wire); f.validate != nil {
			f.validate(carried)
		}
	}
	return given, carried
}

// NewSeats returns n seats that are present, and hold the neutral input.
func (f *Format) NewSeats(n int) []Seat {
	seats := make([]Seat, n)
	for i := range seats {
		seats[i] = Seat{Input: bytes.Clone(f.neutral.Data), Present: true}
	}
	return seats
}
