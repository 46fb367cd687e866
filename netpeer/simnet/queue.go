package simnet

import (
	"time"

	"github.com/retick/retick/netpeer"
)

// A packet is an event on its way.
type packet struct {
	arrival time.Duration
	serial  uint64 // of two packets that arrive together, the one sent first is read first
	data    []byte
}

func (p *packet) before(q *packet) bool {
	return p.arrival < q.arrival || p.arrival == q.arrival && p.serial < q.serial
}

// A queue holds packets in order of arrival, in a ring whose length is a power of two.
type queue struct {
	ring      []packet
	head, len int
}

func (q *queue) at(i int) *packet { return &q.ring[(q.head+i)&(len(q.ring)-1)] }

// insert searches from the back, where nearly every packet belongs.
func (q *queue) insert(arrival time.Duration, serial uint64, data []byte) {
	if q.len == len(q.ring) {
		q.grow()
	}
	i := q.len
	for ; i > 0 && q.at(i-1).arrival > arrival; i-- {
		*q.at(i) = *q.at(i - 1)
	}
	p := q.at(i)
	p.arrival, p.serial, p.data = arrival, serial, data
	q.len++
}

func (q *queue) grow() {
	ring := make([]packet, max(8, 2*q.len))
	for i := range q.len {
		ring[i] = *q.at(i)
	}
	q.ring, q.head = ring, 0
}

// due returns the first packet if it has arrived, and otherwise nil.
func (q *queue) due(now time.Duration) *packet {
	if q.len == 0 || q.ring[q.head].arrival > now {
		return nil
	}
	return &q.ring[q.head]
}

func (q *queue) pop() []byte {
	p := &q.ring[q.head]
	data := p.data
	p.data = nil
	q.head = (q.head + 1) & (len(q.ring) - 1)
	q.len--
	return data
}

// A pool recycles the buffers of small packets.
type pool [][]byte

func (p *pool) copyOf(data []byte) []byte {
	var buffer []byte
	if last := len(*p) - 1; last >= 0 && len(data) <= netpeer.MaxDatagram {
		buffer, *p = (*p)[last], (*p)[:last]
	}
	return append(buffer[:0], data...)
}

func (p *pool) put(buffer []byte) {
	if len(buffer) > 0 && len(buffer) <= netpeer.MaxDatagram {
		*p = append(*p, buffer)
	}
}
