package play

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/netpeer"
)

// MaxLatency is the most that Impair adds to a round trip.
const MaxLatency = 2 * time.Second

// maxHeld is how many packets each queue of an impaired link holds.
const maxHeld = 1024

// Impair makes this peer's links worse than they are, from now on. It adds latency to each
// round trip, and loses a share of the datagrams each way, from 0 to 1.
func (m *Match) Impair(latency time.Duration, loss float64) error {
	if latency < 0 || latency > MaxLatency {
		return fmt.Errorf("the added latency, %v, is not from 0 to %v", latency, MaxLatency)
	}
	if !(loss >= 0 && loss <= 1) {
		return fmt.Errorf("the added loss, %v, is not from 0 to 1", loss)
	}
	m.weather.delay, m.weather.loss = latency/2, loss
	return nil
}

// weather is what all the links of a match suffer, each way.
type weather struct {
	now   time.Time
	delay time.Duration
	loss  float64
	rand  fixed.Rand
}

func (w *weather) loses() bool {
	const scale = 1 << 20
	return w.loss > 0 && float64(w.rand.IntN(scale)) < w.loss*scale
}

// A hold is a queue of events, each with the time at which it may go on.
type hold struct {
	events []held
	bytes  int
}

type held struct {
	netpeer.Event
	due time.Time
}

func (h *hold) push(event netpeer.Event, w *weather) {
	event.Data = bytes.Clone(event.Data)
	h.events, h.bytes = append(h.events, held{event, w.now.Add(w.delay)}), h.bytes+len(event.Data)
}

func (h *hold) pop() netpeer.Event {
	event := h.events[0].Event
	h.events[0] = held{}
	h.events, h.bytes = h.events[1:], h.bytes-len(event.Data)
	return event
}

func (h *hold) empty() bool { return len(h.events) == 0 }
func (h *hold) full() bool  { return len(h.events) >= maxHeld || h.bytes >= netpeer.MaxBacklog }

func (h *hold) due(w *weather) bool { return !h.empty() && !h.events[0].due.After(w.now) }

// An impaired link is a real one with weather. In fair weather it copies and holds nothing.
type impaired struct {
	netpeer.Link
	weather                      *weather
	datagrams, messages, arrived hold
	ended, closed                bool
}

func (l *impaired) SendDatagram(data []byte) error {
	if err := netpeer.CheckSend(data, l.MaxDatagram(), l.ended); err != nil {
		return err
	}
	switch {
	case l.weather.loses():
		return nil
	case l.weather.delay == 0:
		return l.Link.SendDatagram(data)
	case l.datagrams.full():
		return netpeer.ErrBacklog
	}
	l.datagrams.push(netpeer.Event{Data: data}, l.weather)
	return nil
}

func (l *impaired) SendMessage(data []byte) error {
	if err := netpeer.CheckSend(data, netpeer.MaxMessage, l.ended); err != nil {
		return err
	}
	switch {
	case l.weather.delay == 0 && l.messages.empty():
		return l.Link.SendMessage(data)
	case l.messages.full() || l.Backlog()+len(data) > netpeer.MaxBacklog:
		return netpeer.ErrBacklog
	}
	l.messages.push(netpeer.Event{Data: data}, l.weather)
	return nil
}

func (l *impaired) Flush() {
	for l.datagrams.due(l.weather) {
		_ = l.Link.SendDatagram(l.datagrams.pop().Data) // one more loss
	}
	l.release(false)
}

// release passes on the messages that are due, or all of them. A link that fails says so by an event.
func (l *impaired) release(all bool) {
	for !l.messages.empty() && (all || l.messages.due(l.weather)) {
		if errors.Is(l.Link.SendMessage(l.messages.events[0].Data), netpeer.ErrBacklog) {
			break
		}
		l.messages.pop()
	}
	l.Link.Flush()
}

func (l *impaired) Receive() (event netpeer.Event, ok bool) {
	event, ok = l.next()
	l.ended = l.ended || event.Kind == netpeer.Closed
	return event, ok
}

func (l *impaired) next() (netpeer.Event, bool) {
	for range maxHeld {
		if l.arrived.due(l.weather) || l.closed && !l.arrived.empty() {
			return l.arrived.pop(), true
		}
		if l.arrived.full() {
			break
		}
		event, ok := l.Link.Receive()
		switch {
		case !ok || l.closed || l.weather.delay == 0 && l.weather.loss == 0 && l.arrived.empty():
			return event, ok
		case event.Kind != netpeer.Datagram || !l.weather.loses():
			l.arrived.push(event, l.weather)
		}
	}
	return netpeer.Event{}, false
}

func (l *impaired) Backlog() int { return l.Link.Backlog() + l.messages.bytes }

// Close reads no weather, so it may be called on any goroutine.
func (l *impaired) Close() error {
	l.release(true)
	l.ended, l.closed = true, true
	return l.Link.Close()
}
