// Package uplink makes a link of a socket between a client and the server itself.
package uplink

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/netpeer"
)

// The first byte of a record.
const (
	frameRecord     = 4 // one of the link's frames
	datagramsRecord = 5 // each after its length
)

// So many bytes of each may wait for the socket.
const maxFrames, maxDatagrams = 64 << 10, 256 << 10

// A carrier has a goroutine to write each of those, since either can block.
type carrier struct {
	socket socket.Socket
	link   *conduit.Link
	path   *conduit.Path
	rate   signal.Rate

	frames, datagrams queue

	spending sync.Mutex
	spent    signal.Allowance
}

// A queue holds pieces, each after its length.
type queue struct {
	mu     sync.Mutex
	pieces []byte
	filled conduit.Bell
}

// New returns a link that owns the socket, and closes it when it ends. It reads no faster than
// the rate, unless that is zero.
func New(s socket.Socket, rate signal.Rate) *conduit.Link {
	c := &carrier{socket: s, link: conduit.New(context.Background()), rate: rate}
	c.frames.filled, c.datagrams.filled = conduit.NewBell(), conduit.NewBell()
	c.path = c.link.NewPath(c)
	c.link.SetDetour(c.path)
	context.AfterFunc(c.link.Life(), s.Close)
	c.link.Go(c.read)
	c.link.Go(c.readDatagrams)
	c.link.Go(func() { c.drain(&c.frames, c.writeFrames) })
	c.link.Go(func() { c.drain(&c.datagrams, c.writeDatagrams) })
	return c.link
}

func (c *carrier) Via() string              { return c.socket.Via() }
func (c *carrier) DatagramRoom() int        { return maxDatagrams - c.datagrams.size() }
func (c *carrier) FrameRoom() bool          { return c.frames.size() < maxFrames }
func (c *carrier) SendDatagram(data []byte) { c.datagrams.add(data) }
func (c *carrier) SendFrame(frame []byte)   { c.frames.add(frame) }

func (q *queue) size() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.pieces)
}

func (q *queue) add(piece []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.pieces) < 2*maxDatagrams { // which only the answers to a flood of pings could reach
		q.pieces = wire.Bytes(q.pieces, piece)
	}
	q.filled.Ring()
}

func (c *carrier) drain(q *queue, write func(pieces *wire.Reader, record []byte) []byte) {
	var taken, record []byte
	for {
		select {
		case <-q.filled:
		case <-c.link.Life().Done():
			return
		}
		q.mu.Lock()
		taken, q.pieces = q.pieces, taken[:0]
		q.mu.Unlock()
		for pieces := (wire.Reader{Rest: taken}); len(pieces.Rest) > 0; {
			record = write(&pieces, record[:0])
		}
	}
}

func (c *carrier) writeFrames(pieces *wire.Reader, record []byte) []byte {
	record = append(append(record, frameRecord), pieces.Bytes()...)
	_ = c.socket.Write(record) // the reader finds out a socket that has failed
	if len(pieces.Rest) == 0 {
		c.path.OnFrameRoom()
	}
	return record
}

// writeDatagrams puts as many in a record as fit, where a record is not a packet.
func (c *carrier) writeDatagrams(pieces *wire.Reader, record []byte) []byte {
	record = wire.Bytes(append(record, datagramsRecord), pieces.Bytes())
	for c.Via() != socket.ViaQUIC && len(pieces.Rest) > 0 && len(record) < signal.MaxMessage-2*netpeer.MaxDatagram {
		record = wire.Bytes(record, pieces.Bytes())
	}
	_ = c.socket.WriteDatagram(record) // likewise
	return record
}

func (c *carrier) read() {
	for {
		record, err := c.socket.Read()
		if err == nil && !c.deliver(record) {
			err = fmt.Errorf("a record of %d bytes is not one of a link", len(record))
		}
		if err != nil {
			c.link.End(fmt.Errorf("%w: %w", conduit.ErrHungUp, socket.Cause(err)))
			return
		}
	}
}

func (c *carrier) readDatagrams() {
	for record, err := c.socket.ReadDatagram(); err == nil; record, err = c.socket.ReadDatagram() {
		if len(record) > 0 && record[0] == datagramsRecord {
			c.deliver(record)
		}
	}
}

func (c *carrier) deliver(record []byte) bool {
	if c.pace(record); len(record) > 1 && record[0] == frameRecord {
		c.path.OnFrame(record[1:])
		return true
	}
	r := wire.Reader{Rest: record}
	for r.Require(bytes.Equal(r.Take(1), []byte{datagramsRecord})); len(r.Rest) > 0; {
		c.path.OnDatagram(r.Bytes())
	}
	return r.Done()
}

func (c *carrier) pace(record []byte) {
	if c.rate.PerSecond == 0 {
		return
	}
	c.spending.Lock()
	wait := c.spent.Borrow(c.rate, signal.Cost(record), time.Now())
	if c.spending.Unlock(); wait > 0 {
		time.Sleep(wait)
	}
}
