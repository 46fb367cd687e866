package authority

import (
	"errors"
	"slices"
)

// EpochOf returns which of its owners an object has, as far as its client knows.
func EpochOf(o *Object) uint32 { return o.epoch }

// Forge sends a move as a modified client could.
func Forge(c *Client, id ObjectID, epoch uint32, to Transform) error {
	for part := range packMoves(slices.Values([]move{{id, epoch, c.now.Milliseconds() + 1000, false, to.whole()}}), partBytes) {
		return movesType.Send(c.hub, theServer, part)
	}
	return nil
}

// Demand sends a request as a modified client could.
func Demand(c *Client, v uint8, id ObjectID, spec Spec, data []byte, done func(error)) error {
	state := objectState{ID: id, Prefab: spec.Prefab, Kind: spec.Kind, Transform: packedTransform(spec.Transform)}
	if data != nil {
		state.Variables = []pair{{"label", data}}
	}
	return c.ask(request{Verb: verb(v), Object: state, Name: "shout", Data: data}, done)
}

// The requests that tests demand.
const (
	DoInstantiate, DoDestroy, DoSet = uint8(doInstantiate), uint8(doDestroy), uint8(doSet)
	DoSetKind, DoClaim, DoCall      = uint8(doSetKind), uint8(doClaim), uint8(doCall)
)

// ForgeEpochs sends a move for each of an object's first epochs, in messages of some size.
func ForgeEpochs(c *Client, id ObjectID, epochs uint32, to Transform, size int) (err error) {
	all := func(yield func(move) bool) {
		for epoch := uint32(0); epoch < epochs && yield(move{object: id, epoch: epoch, stamp: 1, transform: to.whole()}); {
			epoch++
		}
	}
	for part := range packMoves(all, size) {
		err = errors.Join(err, movesType.Send(c.hub, theServer, part))
	}
	return err
}
