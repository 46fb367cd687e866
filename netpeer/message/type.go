package message

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
)

type dispatcher interface {
	dispatch(h *Hub, from int, body []byte) error
}

// A box is a hub's handler for one type, and the place in which such messages are encoded and
// decoded, so that neither allocates.
type box[T any] struct {
	kind    *kind
	header  []byte
	handler func(from int, m T)
	held    T
	value   reflect.Value // of held
}

func (t Type[T]) in(h *Hub) *box[T] {
	if b, ok := h.boxes[t.kind]; ok {
		return b.(*box[T])
	}
	index := -1
	if t.kind != nil {
		index = slices.Index(h.registries, t.kind.registry)
	}
	if index < 0 {
		panic(fmt.Sprintf("message: %v is not in this hub: give its registry to NewHub, or to play.Config", reflect.TypeFor[T]()))
	}
	b := &box[T]{kind: t.kind, header: binary.AppendUvarint([]byte{markMessage, byte(index)}, uint64(t.kind.Code))}
	b.value = reflect.ValueOf(&b.held).Elem()
	h.boxes[t.kind] = b
	return b
}

func (b *box[T]) take() (m T) {
	m, b.held = b.held, m
	return m
}

func (b *box[T]) encode(h *Hub, m T) (err error) {
	if cap(h.encoded) > maxIdleBuffer {
		h.encoded = nil
	}
	b.held = m
	h.encoded, err = b.kind.codec.append(append(h.encoded[:0], b.header...), b.value)
	if b.take(); err != nil {
		return fmt.Errorf("encoding %s: %w", b.kind.Name, err)
	}
	return nil
}

func (b *box[T]) dispatch(h *Hub, from int, body []byte) error {
	if b.handler == nil {
		return nil
	}
	err := h.reader.decode(b.kind.codec, b.value, body)
	m := b.take()
	if err != nil {
		return fmt.Errorf("%w as %s: %w", ErrMalformed, b.kind.Name, err)
	}
	b.handler(from, m)
	return nil
}

// Handle sets what a hub does with this message. The handler may keep what it is given. Handle
// panics if the hub's side may not handle the message.
func (t Type[T]) Handle(h *Hub, handler func(from int, m T)) {
	if b := t.in(h); t.kind.HandledBy&h.hello.Side != 0 {
		b.handler = handler
		return
	}
	panic(fmt.Sprintf("message: %s is for %v, and this hub is %v: register it for Both", t.kind.Name, t.kind.HandledBy, h.hello.Side))
}

// Send queues a message of up to netpeer.MaxMessage bytes, for a peer or for Everyone who may
// handle it. It arrives once, and in order. Nothing was queued for a peer that the error names.
func (t Type[T]) Send(h *Hub, to int, m T) error { return t.send(h, to, m, true) }

// SendUnreliable is Send, for up to netpeer.MaxDatagram bytes that may be lost, repeated or overtaken.
func (t Type[T]) SendUnreliable(h *Hub, to int, m T) error { return t.send(h, to, m, false) }

func (t Type[T]) send(h *Hub, to int, m T, reliably bool) error {
	if err := t.in(h).encode(h, m); err != nil {
		return err
	}
	return h.send(t.kind, to, reliably)
}

// Deliver runs the hub's handler at once, as if a peer had sent the message: it is encoded,
// checked and decoded. The error is what Hub.Refused would have been given.
func (t Type[T]) Deliver(h *Hub, from int, m T) error {
	b := t.in(h)
	if err := b.encode(h, m); err != nil {
		return err
	}
	return h.receive(t.kind, from, h.encoded[len(b.header):])
}
