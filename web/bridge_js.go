package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"syscall/js"
)

// A method is called from JavaScript, and must not block. Go cannot throw, so an error
// is returned as an Error, which retick.js throws.
type method func(args []js.Value) (js.Value, error)

type methods map[string]method

// expose returns an object with the methods, and with one more, release, that frees them all.
func expose(all methods) js.Value {
	object := js.Global().Get("Object").New()
	var funcs []js.Func
	all["release"] = func([]js.Value) (js.Value, error) {
		for _, f := range funcs {
			f.Release()
		}
		return js.Undefined(), nil
	}
	for name, call := range all {
		f := js.FuncOf(func(_ js.Value, args []js.Value) any {
			return outcome(func() (js.Value, error) { return call(args) })
		})
		object.Set(name, f)
		funcs = append(funcs, f)
	}
	return object
}

// outcome returns a result, or an Error. A panic, which is usually a game's, would end the program.
func outcome(run func() (js.Value, error)) (result js.Value) {
	defer func() {
		if cause := recover(); cause != nil {
			result = js.Global().Get("Error").New(fmt.Sprint("the game panicked: ", cause))
			result.Set("stack", fmt.Sprintf("Error: the game panicked: %v\n%s", cause, debug.Stack()))
		}
	}()
	result, err := run()
	if err != nil {
		return js.Global().Get("Error").New(err.Error())
	}
	return result
}

// later runs what may block on a goroutine of its own, and calls back with its outcome.
func later(callback js.Value, run func() (js.Value, error)) {
	go func() { callback.Invoke(outcome(run)) }()
}

// action is a method with no result.
func action(do func(args []js.Value) error) method {
	return func(args []js.Value) (js.Value, error) { return js.Undefined(), do(args) }
}

func toJSON[T any](value T) (js.Value, error) {
	data, err := json.Marshal(value)
	return js.ValueOf(string(data)), err
}

func fromJSON[T any](text js.Value) (value T, err error) {
	err = json.Unmarshal([]byte(text.String()), &value)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be %.40s", wrong.Field, wrong.Value)
	}
	return value, err
}

func toBytes(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}
