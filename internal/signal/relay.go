package signal

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"

	"github.com/retick/retick/netpeer"
)

// The first byte of a relayed record. Any other begins a Message.
const (
	Bundle = 1 // of datagrams, which may be lost
	Frame  = 2 // for one route, reliably and in order
	Credit = 3 // the server will take so much more in frames on a route
)

// IsRelayed reports whether a record is one of the relay's.
func IsRelayed(record []byte) bool {
	return len(record) > 0 && record[0] >= Bundle && record[0] <= Credit
}

const (
	// maxBundle fits the smallest QUIC packet, and holds the largest datagram.
	maxBundle = 1150

	// Window is the cost of the frames that a peer may have on a route without credit for
	// them. The frame that passes it is the last.
	Window = 64 << 10

	// overhead is what a frame or a datagram costs beyond its bytes.
	overhead = 64
)

// DatagramRate is what a peer may send, counted for each recipient. The server allows
// more, since a stream delivers in a rush what an outage has held up.
var DatagramRate = Rate{Burst: 256 << 10, PerSecond: 512 << 10}

// Cost returns what a frame or a datagram counts for against a Window or a Rate.
func Cost(payload []byte) int { return len(payload) + overhead }

// An Address is where a datagram goes: along a route, or if that is 0 to a set of seats.
// From the server it is the route on which the datagram came.
type Address struct {
	Route uint64
	Seats uint16 // a bit for each
}

// Bundles gathers datagrams into as few records as hold them.
type Bundles struct {
	data   []byte
	starts []int  // of each record
	seats  int    // the offset of the latest datagram's set of seats, or 0
	latest []byte // that datagram
}

// Add copies a datagram. One that repeats the latest for other seats only adds those to its set.
// newest is the sender's highest route, so that nothing reaches a seat's later holder.
func (b *Bundles) Add(newest uint64, to Address, datagram []byte) {
	if to.Route == 0 && b.seats != 0 && bytes.Equal(datagram, b.latest) {
		if set := binary.LittleEndian.Uint16(b.data[b.seats:]); set&to.Seats == 0 {
			binary.LittleEndian.PutUint16(b.data[b.seats:], set|to.Seats)
			return
		}
	}
	const mostHeader = binary.MaxVarintLen64 + 2
	if n := len(b.starts); n == 0 || len(b.data)-b.starts[n-1]+mostHeader+len(datagram) > maxBundle {
		b.starts = append(b.starts, len(b.data))
		b.data = binary.AppendUvarint(append(b.data, Bundle), newest)
	}
	if b.data, b.seats = binary.AppendUvarint(b.data, to.Route), 0; to.Route == 0 {
		b.seats = len(b.data)
		b.data = binary.LittleEndian.AppendUint16(b.data, to.Seats)
	}
	b.data = append(binary.AppendUvarint(b.data, uint64(len(datagram))), datagram...)
	b.latest = b.data[len(b.data)-len(datagram):]
}

// Size returns the bytes gathered.
func (b *Bundles) Size() int { return len(b.data) }

// Swap exchanges what is gathered for spare's storage, which it empties.
func (b *Bundles) Swap(spare *Bundles) {
	*b, *spare = Bundles{data: spare.data[:0], starts: spare.starts[:0]}, *b
}

// Records yields them in order.
func (b *Bundles) Records() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i, start := range b.starts {
			end := len(b.data)
			if i+1 < len(b.starts) {
				end = b.starts[i+1]
			}
			if !yield(b.data[start:end]) {
				return
			}
		}
	}
}

// ReadBundle calls take with each datagram of a Bundle record, up to any flaw.
func ReadBundle(record []byte, take func(newest uint64, to Address, datagram []byte)) error {
	rest, ok := bytes.CutPrefix(record, []byte{Bundle})
	r := reader{rest: rest, ok: ok && len(record) <= maxBundle}
	for newest := r.number(); r.ok && len(r.rest) > 0; {
		to := Address{Route: r.number()}
		if to.Route == 0 && r.ok {
			if set := r.bytes(2); r.ok {
				to.Seats = binary.LittleEndian.Uint16(set)
			}
		}
		datagram := r.bytes(r.number())
		if r.ok = r.ok && len(datagram) > 0 && len(datagram) <= netpeer.MaxDatagram; r.ok {
			take(newest, to, datagram)
		}
	}
	return r.err("a bundle of datagrams")
}

// EncodeFrame returns a Frame record.
func EncodeFrame(route uint64, frame []byte) []byte {
	record := make([]byte, 0, 1+binary.MaxVarintLen64+len(frame))
	return append(binary.AppendUvarint(append(record, Frame), route), frame...)
}

// ReadFrame is the reverse of EncodeFrame.
func ReadFrame(record []byte) (route uint64, frame []byte, err error) {
	r := reader{rest: record[1:], ok: true}
	route = r.number()
	return route, r.rest, r.err("a frame")
}

// EncodeCredit returns a Credit record.
func EncodeCredit(route uint64, cost int) []byte {
	return binary.AppendUvarint(binary.AppendUvarint([]byte{Credit}, route), uint64(cost))
}

// ReadCredit is the reverse of EncodeCredit.
func ReadCredit(record []byte) (route uint64, cost int, err error) {
	r := reader{rest: record[1:], ok: true}
	route, amount := r.number(), r.number()
	r.ok = r.ok && amount <= 4*Window && len(r.rest) == 0
	return route, int(amount), r.err("a credit")
}

type reader struct {
	rest []byte
	ok   bool
}

func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	r.rest, r.ok = r.rest[max(size, 0):], r.ok && size > 0
	return n
}

func (r *reader) bytes(n uint64) (taken []byte) {
	if r.ok = r.ok && n <= uint64(len(r.rest)); r.ok {
		taken, r.rest = r.rest[:n], r.rest[n:]
	}
	return taken
}

func (r *reader) err(what string) error {
	if r.ok {
		return nil
	}
	return fmt.Errorf("%w: %s does not decode", ErrMalformed, what)
}
