package conduit

import (
	"encoding/binary"

	"github.com/retick/retick/netpeer"
)

// A frame's first byte has the version in its high half and the type in its low.
const (
	framePart    = 0x11 // a piece of a message, with more to come
	frameLast    = 0x12 // the piece that ends a message
	frameReceipt = 0x13 // how many messages the game has taken in all
	frameGoodbye = 0x14 // the sender has closed; the receiver confirms by hanging up
	framePing    = 0x15 // asks for a receipt
	frameResume  = 0x16 // the number of the next message on this path

	// Only a detour carries these.
	frameHangUp  = 0x17 // the sender is done with the link
	frameDeaf    = 0x18 // it hears nothing on the direct path
	frameHearing = 0x19 // it does again
)

const (
	// MaxFrame is a size that every browser takes.
	MaxFrame = 16 << 10

	// countedSize is the size of a frame that holds a count of messages. Counts wrap.
	countedSize = 5

	// maxUntaken bounds what tiny messages cost beyond their bytes.
	maxUntaken = 16384
)

// A load is an amount of messages. A sender keeps what the peer's game has not
// taken within bounds, so a receiver never has to stop reading the connection:
// that would stall datagrams too, and a browser cannot do it at all.
type load struct{ count, bytes int }

// admits reports whether a message of this size can be added to l.
func (l load) admits(size int) bool {
	return l.count < maxUntaken && l.bytes+size <= netpeer.MaxBacklog
}

func appendCounted(frame []byte, kind byte, count uint32) []byte {
	return binary.LittleEndian.AppendUint32(append(frame, kind), count)
}

func parseCount(frame []byte) uint32 { return binary.LittleEndian.Uint32(frame[1:]) }

// ahead returns how far count a is past count b.
func ahead(a, b uint32) int { return int(int32(a - b)) }
