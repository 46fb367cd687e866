package authority

import (
	"encoding/binary"
	"iter"
	"time"

	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/netpeer"
)

const (
	// moveInterval is the time between the datagrams of an object that moves.
	moveInterval = 50 * time.Millisecond

	// maxMove is the size of the largest move, and movesRoom what a datagram has for them.
	maxMove, movesRoom = 72, netpeer.MaxDatagram - 16
)

// A move is where an object was at a time. Its epoch and stamp put all of an object's in order.
type move struct {
	object    ObjectID
	epoch     uint32 // rises with each owner
	stamp     int64  // in milliseconds, on that owner's clock
	jumps     bool   // it did not pass through what lies between
	transform Transform
}

// moves are some of those, encoded one after another. A datagram holds them, or a message once
// they have come to rest.
type moves struct{ Data []byte }

// packMoves yields them in parts of about size bytes, each of which lasts until the next.
func packMoves(all iter.Seq[move], size int) iter.Seq[moves] {
	return func(yield func(moves) bool) {
		var data []byte
		var stamp int64
		for m := range all {
			epoch := uint64(m.epoch) << 1
			if m.jumps {
				epoch++
			}
			data = binary.AppendUvarint(binary.AppendUvarint(data, uint64(m.object)), epoch)
			data = m.transform.append(binary.AppendVarint(data, m.stamp-stamp))
			if stamp = m.stamp; len(data) > size-maxMove {
				if !yield(moves{data}) {
					return
				}
				data, stamp = data[:0], 0
			}
		}
		if len(data) > 0 {
			yield(moves{data})
		}
	}
}

// all stops at what is not a move.
func (ms moves) all() iter.Seq[move] {
	return func(yield func(move) bool) {
		var m move
		for r := (wire.Reader{Rest: ms.Data}); len(r.Rest) > 0; {
			m.object = ObjectID(r.Varint())
			epoch, later := r.Varint(), r.Varint()
			m.epoch, m.jumps = uint32(epoch>>1), epoch&1 != 0
			m.stamp += int64(later>>1) ^ -int64(later&1)
			if m.transform = readTransform(&r); !r.Require(m.stamp >= 0 && m.stamp <= maxStamp) || !yield(m) {
				return
			}
		}
	}
}

// maxStamp is 34 years.
const maxStamp = 1 << 40
