package sim

import (
	"reflect"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/trace"
)

// An informer is a local that can say how it was used since it was last asked.
type informer interface {
	// inform may use buffer, and returns it for the next.
	inform(buffer []byte) (trace.Use, []byte)
}

func (s *scratch[T]) inform(buffer []byte) (use trace.Use, _ []byte) {
	items := s.list[s.informed:]
	if len(items) > 0 || s.read {
		use = trace.Use{Type: reflect.TypeFor[T]().String(), Read: s.read, Items: len(items)}
	}
	if len(items) > 0 && s.layout != nil {
		size := s.layout.Type().Size()
		buffer = append(buffer[:0], make([]byte, size*len(items))...)
		for i := range items {
			s.layout.Pack(buffer[i*size:], &items[i])
		}
		use.Digest = xxhash.Sum64(buffer) | 1
	}
	s.informed, s.read = len(s.list), false
	return use, buffer
}

func (c *cache[T]) inform(buffer []byte) (use trace.Use, _ []byte) {
	if c.read {
		use, c.read = trace.Use{Type: reflect.TypeFor[T]().String(), Cache: true, Read: true}, false
	}
	return use, buffer
}

func (m *memo[K, V]) inform(buffer []byte) (use trace.Use, _ []byte) {
	if m.read {
		use, m.read = trace.Use{Type: reflect.TypeFor[V]().String(), Cache: true, Read: true}, false
	}
	return use, buffer
}

// A player is the local that holds the inputs of a step.
type player interface {
	// played appends them, as systems see them.
	played(dst []byte) []byte
}

func (in *inputs[I]) played(dst []byte) []byte {
	size := len(in.typ.Format().Neutral().Data)
	for _, each := range in.bySeat {
		dst = append(dst, make([]byte, size)...)
		in.typ.Set(&input.Seat{Input: dst[len(dst)-size:]}, each)
	}
	return dst
}

// noteUses follows a system.
func (w *World) noteUses(step *tracedStep) {
	t := w.tracer
	for handle, l := range w.locals {
		var use trace.Use
		if i, ok := l.(informer); ok {
			use, t.scratch = i.inform(t.scratch)
		} else if p, ok := l.(player); ok && w.running == 0 {
			t.scratch = p.played(t.scratch[:0])
			step.played = xxhash.Sum64(t.scratch)
		}
		if use.Type != "" {
			use.System, use.Handle = w.running, handle
			step.uses = append(step.uses, use)
		}
	}
}
