package authority

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/retick/retick/netpeer"
)

// A Spec is what an object is made from.
type Spec struct {
	Prefab    string
	Kind      Kind
	Transform Transform
	Variables []Value
}

// Instantiate asks for a new object, which the client will own.
func (c *Client) Instantiate(spec Spec, done func(*Object, error)) error {
	return c.create("", spec, done)
}

// Register asks for the object that a key of the scene stands for. The first to do so makes it, as a
// persistent one, and later clients get that. If it has been destroyed, the answer is ErrDestroyed.
func (c *Client) Register(key string, spec Spec, done func(*Object, error)) error {
	if err := checkName("key", key); err != nil {
		return err
	}
	spec.Kind = Persistent
	return c.create(key, spec, done)
}

func (c *Client) create(key string, spec Spec, done func(*Object, error)) error {
	variables, err := pairsOf(spec.Variables)
	state := objectState{Prefab: spec.Prefab, Key: key, Kind: spec.Kind, Transform: packedTransform(spec.Transform), Variables: variables}
	if err := cmp.Or(c.ready(), err, new(state.record()).check()); err != nil {
		return err
	}
	if done == nil {
		return c.ask(request{Verb: doInstantiate, Object: state}, nil)
	}
	return c.send(request{Verb: doInstantiate, Object: state}, func(answer item) {
		if o, err := c.objects[answer.Object.ID], answer.Verdict.err(); err != nil || o != nil {
			done(o, err)
		} else {
			done(nil, refuse(ErrDestroyed, "object %d is gone already", answer.Object.ID))
		}
	})
}

// Destroy asks for the end of an object that the client owns.
func (o *Object) Destroy(done func(error)) error { return o.change(doDestroy, objectState{}, done) }

// SetKind asks for another kind for an object that the client owns.
func (o *Object) SetKind(kind Kind, done func(error)) error {
	return o.change(doSetKind, objectState{Kind: kind}, done)
}

// Set asks for new values of some variables of an object that the client owns. The others stay.
func (o *Object) Set(done func(error), changes ...Value) error {
	variables, err := pairsOf(changes)
	if err := cmp.Or(err, o.record.Variables.with(variables).check(maxObject)); err != nil {
		return err
	}
	return o.change(doSet, objectState{Variables: variables}, done)
}

func (o *Object) change(v verb, state objectState, done func(error)) error {
	if err := o.checkOwner(); err != nil {
		return fmt.Errorf("%w: object %d", err, o.ID())
	}
	state.ID = o.ID()
	return o.client.ask(request{Verb: v, Object: state}, done)
}

// Request asks to own a shared or a persistent object. Of those who ask at once, one gets it, and
// the rest ErrTaken.
func (o *Object) Request(done func(error)) error {
	return o.client.ask(request{Verb: doClaim, Object: objectState{ID: o.ID(), Epoch: o.epoch}}, done)
}

// SetProfile asks for new values in the player's profile. The others stay.
func (c *Client) SetProfile(done func(error), changes ...Value) error {
	variables, err := pairsOf(changes)
	if err := cmp.Or(err, values(nil).with(variables).check(maxProfile)); err != nil {
		return err
	}
	return c.ask(request{Verb: doSetProfile, Object: objectState{Variables: variables}}, done)
}

func (c *Client) ready() error {
	if !c.connected {
		return ErrNotConnected
	}
	return nil
}

func (c *Client) ask(r request, done func(error)) error {
	return c.send(r, func(answer item) {
		if err := answer.Verdict.err(); done != nil {
			done(err)
		} else if err != nil && c.connected {
			c.emit(Event{Kind: Refused, Object: c.objects[r.Object.ID], Err: err})
		}
	})
}

func (c *Client) send(r request, answer func(item)) error {
	if err := c.ready(); err != nil {
		return err
	}
	if len(c.pending) >= maxPending {
		return refuse(ErrLimit, "%d requests are waiting for an answer", maxPending)
	}
	c.number = max(c.number+1, 1)
	r.Number = c.number
	if err := requestType.Send(c.hub, theServer, r); errors.Is(err, netpeer.ErrClosed) {
		return fmt.Errorf("%w: %w", ErrNotConnected, err)
	} else if err != nil {
		return fmt.Errorf("%w: %w", ErrLimit, err)
	}
	c.pending[r.Number] = answer
	return nil
}
