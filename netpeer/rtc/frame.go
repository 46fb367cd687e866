package rtc

import (
	"encoding/binary"

	"github.com/retick/retick/netpeer"
)

// The unreliable channel carries bare datagrams. The reliable one carries frames,
// whose first byte has the version in its high half and the type in its low.
const (
	framePart    = 0x11 // a piece of a message, with more to come
	frameLast    = 0x12 // the piece that ends a message
	frameReceipt = 0x13 // a load that the game has taken since the last receipt
	frameGoodbye = 0x14 // the sender has closed; the receiver confirms by hanging up
)

const (
	// maxFrame is a size that every browser takes.
	maxFrame = 16 << 10

	receiptSize = 9

	// maxUntaken bounds what tiny messages cost beyond their bytes.
	maxUntaken = 16384
)

// A load is an amount of messages. A sender keeps what the peer's game has not
// taken within bounds, so a receiver never has to stop reading the connection:
// that would stall datagrams too, and a browser cannot do it at all.
type load struct{ count, bytes int }

func (l *load) add(m load)    { l.count, l.bytes = l.count+m.count, l.bytes+m.bytes }
func (l *load) remove(m load) { l.count, l.bytes = l.count-m.count, l.bytes-m.bytes }

// admits reports whether a message of this size can be added to l.
func (l *load) admits(size int) bool {
	return l.count < maxUntaken && l.bytes+size <= netpeer.MaxBacklog
}

// covers reports whether m can be removed from l.
func (l *load) covers(m load) bool {
	return m.count >= 0 && m.count <= l.count && m.bytes >= 0 && m.bytes <= l.bytes
}

func appendReceipt(frame []byte, l load) []byte {
	frame = append(frame, frameReceipt)
	frame = binary.LittleEndian.AppendUint32(frame, uint32(l.count))
	return binary.LittleEndian.AppendUint32(frame, uint32(l.bytes))
}

func parseReceipt(frame []byte) load {
	return load{int(binary.LittleEndian.Uint32(frame[1:])), int(binary.LittleEndian.Uint32(frame[5:]))}
}
