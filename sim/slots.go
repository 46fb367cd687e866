package sim

import (
	"errors"
	"fmt"

	"github.com/retick/retick/snapshot"
)

// Save puts the live state in a slot, counted from 0. It returns
// snapshot.ErrLimit if the slots now take more than Config.Retention. While a
// session drives the world, the slots are the session's.
func (w *World) Save(slot int) error {
	w.clearDecoded(slot)
	return w.store.Save(slot)
}

// Load makes the state in a slot the live state.
func (w *World) Load(slot int) {
	w.store.Load(slot)
	w.freeFrom = 0
	w.restores++
	w.changes++
	if decoded := w.clearDecoded(slot); w.attended() {
		w.afterLoad(decoded)
	}
}

// Recall is like Load, for a state that belongs with the one on show. Observers take it for a
// rollback even if every step is final, when they would take a Load for a jump.
func (w worldBackstage) Recall(slot int) {
	loaded := w.loaded
	w.Load(slot)
	w.loaded = loaded
}

// Hash returns the hash of the state in a slot.
func (w *World) Hash(slot int) uint64 { return w.store.Hash(slot) }

// Encode returns the state in a slot as bytes, with its schema.
func (w *World) Encode(slot int) []byte { return w.store.Export(slot).Encode() }

// Decode puts what Encode returned in a slot, leaving the live state alone. The
// world must have the same schema and number of players, or the error is
// snapshot.ErrMismatch. Assets are not in the state: give it the same ones.
func (w *World) Decode(slot int, data []byte) error {
	image, err := snapshot.Parse(data)
	if err != nil {
		return err
	}
	if err = (worldBackstage{w}).Import(slot, image); !errors.Is(err, snapshot.ErrMismatch) { // past the retention, it is there all the same
		w.markDecoded(slot)
	}
	return err
}

// Export returns a copy of the state in a slot.
func (w worldBackstage) Export(slot int) *snapshot.Image { return w.store.Export(slot) }

// Import is like Decode, for a state that belongs with those that the world has been through:
// to load it is a rollback, and no jump.
func (w worldBackstage) Import(slot int, image *snapshot.Image) error {
	for row := range image.Rows(matchColumn) {
		if data := row.Value.Data; len(data) > 0 && int(data[0]) != w.players {
			return fmt.Errorf("%w: the number of players is %d here and %d in the snapshot", snapshot.ErrMismatch, w.players, data[0])
		}
	}
	w.clearDecoded(slot)
	return w.store.Import(slot, image)
}

// Size returns the packed size in bytes of the live state.
func (w *World) Size() int { return w.store.Size() }
