package authority

import (
	"cmp"
	"encoding/json"
	"fmt"
)

// A Variable is the name and the type of a value that an object or a profile may have. It travels
// and is stored as JSON, so a struct can gain and lose fields.
type Variable[T any] struct{ name string }

// NewVariable declares one. It panics if the name will not do.
func NewVariable[T any](name string) Variable[T] {
	mustBeName("variable", name)
	return Variable[T]{name}
}

func mustBeName(of, name string) {
	if err := checkName(of, name); err != nil {
		panic("authority: " + err.Error())
	}
}

// Value returns one for a Spec, a profile, or Object.Set.
func (v Variable[T]) Value(value T) Value {
	data, err := encode("variable "+v.name, value, MaxValue)
	return Value{v.name, data, err}
}

func encode[T any](what string, value T, most int) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, refuse(ErrInvalid, "%s: %v", what, err)
	}
	return data, checkJSON(what, data, most)
}

func (v Variable[T]) in(all values) (value T, ok bool) {
	if data := all[v.name]; data == nil || json.Unmarshal(data, &value) != nil {
		return *new(T), false
	}
	return value, true
}

// Get returns an object's value, and whether it has one of this type. Another client may have set
// it to anything.
func (v Variable[T]) Get(o *Object) (T, bool) { return v.in(o.record.Variables) }

// Profile is Get, for a player's profile.
func (v Variable[T]) Profile(p *Player) (T, bool) { return v.in(p.profile) }

// Proposed is Get, for the values that an action would set.
func (v Variable[T]) Proposed(a Action) (T, bool) { return v.in(a.values) }

// OnChange sets what a client does when the variable of any object is set, by itself too.
func (v Variable[T]) OnChange(c *Client, changed func(o *Object, value T)) {
	c.watchers[v.name] = func(o *Object) {
		if value, ok := v.Get(o); ok {
			changed(o, value)
		}
	}
}

// A Function is the name and the argument of something that clients call on each other. Calls are
// not stored, so a late joiner gets none from before.
type Function[T any] struct{ name string }

// NewFunction declares one. It panics if the name will not do.
func NewFunction[T any](name string) Function[T] {
	mustBeName("function", name)
	return Function[T]{name}
}

// A Target says whom a call is for. The zero value is everyone who handles it, the caller too.
type Target struct {
	Player PlayerID
	Object ObjectID // which the handlers are given
}

// A Call is where one has come from.
type Call struct {
	From   PlayerID // 0 for the server
	Object *Object  // nil unless the target had one
}

// Handle registers the function on a client. A call whose argument is not a T is dropped.
func (f Function[T]) Handle(c *Client, handler func(Call, T)) {
	if c.functions[f.name] == nil && len(c.functions) == maxFunctions {
		panic(fmt.Sprintf("authority: a client has up to %d functions", maxFunctions))
	}
	if c.functions[f.name] == nil && c.greeted {
		_ = requestType.Send(c.hub, theServer, request{Verb: doHandle, Name: f.name}) // the next hello has it anyway
	}
	c.functions[f.name] = func(call Call, data []byte) {
		if argument := new(T); json.Unmarshal(data, argument) == nil {
			handler(call, *argument)
		}
	}
}

// Call asks for the function to be run. The answer is ErrUnknown if no target handles it.
func (f Function[T]) Call(c *Client, to Target, argument T, done func(error)) error {
	data, err := encode("the argument of "+f.name, argument, MaxArguments)
	if err := cmp.Or(c.ready(), err); err != nil {
		return err
	}
	return c.ask(request{Verb: doCall, Name: f.name, Data: data, Player: to.Player, Object: objectState{ID: to.Object}}, done)
}

// Send is Call, for a room's hooks.
func (f Function[T]) Send(r *Room, to Target, argument T) error {
	data, err := encode("the argument of "+f.name, argument, MaxArguments)
	if err != nil {
		return err
	}
	return r.call(0, to, f.name, data)
}

// Proposed returns the argument of an action, and whether that is a call of this function with a T.
func (f Function[T]) Proposed(a Action) (T, bool) {
	return Variable[T](f).in(values{a.Function: a.argument})
}
