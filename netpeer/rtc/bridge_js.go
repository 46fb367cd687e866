package rtc

import (
	"context"
	"errors"
	"syscall/js"

	"github.com/retick/retick/internal/conduit"
)

// An object becomes one of JavaScript's when it is passed there.
type object = map[string]any

// try returns what JavaScript throws during f.
func try(f func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = toError(thrown.Value)
		default:
			panic(thrown)
		}
	}()
	f()
	return nil
}

func toError(thrown js.Value) error {
	if thrown.Type() == js.TypeObject && thrown.Get("message").Truthy() {
		thrown = thrown.Get("message")
	}
	return errors.New(js.Global().Call("String", thrown).String())
}

// await calls a method that returns a promise, and waits for that to settle.
func await(ctx context.Context, target js.Value, method string, args ...any) (js.Value, error) {
	var promise js.Value
	if err := try(func() { promise = target.Call(method, args...) }); err != nil {
		return js.Undefined(), err
	}

	// A closed connection never settles its promises. Racing one that we can settle
	// ourselves makes sure that the callback runs, and so can be released.
	var giveUp js.Value
	keep := callback(func(resolve js.Value) { giveUp = resolve })
	defer keep.Release()
	class, array := js.Global().Get("Promise"), js.Global().Get("Array")
	race := class.Call("race", array.Call("of", promise, class.New(keep)))
	defer context.AfterFunc(ctx, func() { giveUp.Invoke() })()

	results, failures := make(chan js.Value, 1), make(chan error, 1)
	resolved := callback(func(result js.Value) { results <- result })
	defer resolved.Release()
	rejected := callback(func(thrown js.Value) { failures <- toError(thrown) })
	defer rejected.Release()
	race.Call("then", resolved, rejected)
	select {
	case result := <-results:
		return result, ctx.Err()
	case err := <-failures:
		return js.Undefined(), err
	}
}

func callback(f func(js.Value)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		f(args[0])
		return nil
	})
}

// listeners holds what undoes each call of add.
type listeners []func()

// add listens for an event. The handler must not block.
func (l *listeners) add(target js.Value, event string, handle func(js.Value)) {
	f := callback(handle)
	target.Call("addEventListener", event, f)
	*l = append(*l, func() {
		target.Call("removeEventListener", event, f)
		f.Release()
	})
}

func (l *listeners) release() {
	for _, undo := range *l {
		undo()
	}
	*l = nil
}

// A byteBridge copies payloads between Go and JavaScript, through one buffer on each
// side. What it returns is valid until the next call.
type byteBridge struct {
	class, outgoing js.Value
	incoming        []byte
}

func newByteBridge() byteBridge {
	class := js.Global().Get("Uint8Array")
	return byteBridge{class: class, outgoing: class.New(conduit.MaxFrame)}
}

func (b *byteBridge) toJS(data []byte) js.Value {
	js.CopyBytesToJS(b.outgoing, data)
	return b.outgoing.Call("subarray", 0, len(data))
}

// toGo takes text, which no peer of ours sends, for an empty payload.
func (b *byteBridge) toGo(payload js.Value) []byte {
	if payload.Type() != js.TypeObject {
		return nil
	}
	view := b.class.New(payload)
	size := view.Length()
	if size > len(b.incoming) {
		b.incoming = make([]byte, size)
	}
	return b.incoming[:js.CopyBytesToGo(b.incoming, view)]
}
