package simnet

import (
	"time"

	"github.com/retick/retick/netpeer"
)

// A wire is one direction of a link: everything flushed and not yet read.
type wire struct {
	// Separate streams, so that sending a message changes no datagram's fate.
	datagramFates, messageFates fates

	datagrams, messages queue
	buffers             pool

	serial      uint64
	cutUntil    time.Duration
	lastMessage time.Duration // the arrival that later messages wait for

	// Messages accepted and not yet read, flushed or not.
	backlogBytes, backlogCount int
}

// sendDatagram takes over data. It draws fates even for a datagram that cannot
// be carried, so that a cut changes nothing about the datagrams after it.
func (w *wire) sendDatagram(now time.Duration, data []byte) {
	carried := false
	for range w.datagramFates.datagramCopies() {
		delay := w.datagramFates.datagramDelay()
		if now < w.cutUntil || w.datagrams.len == maxUnreadDatagrams {
			continue
		}
		if carried {
			data = w.buffers.copyOf(data)
		}
		w.serial++
		w.datagrams.insert(later(now, delay), w.serial, data)
		carried = true
	}
	if !carried {
		w.buffers.put(data)
	}
}

// sendMessage takes over data. An empty message says that the sender closed.
func (w *wire) sendMessage(now time.Duration, data []byte) {
	arrival := later(max(now, w.cutUntil), w.messageFates.messageDelay())
	w.lastMessage = max(w.lastMessage, arrival)
	w.serial++
	w.messages.insert(w.lastMessage, w.serial, data)
}

// next removes the earliest packet that has arrived. The kind is zero if none has.
func (w *wire) next(now time.Duration) (netpeer.Kind, []byte) {
	datagram, message := w.datagrams.due(now), w.messages.due(now)
	switch {
	case datagram != nil && (message == nil || datagram.before(message)):
		return netpeer.Datagram, w.datagrams.pop()
	case message == nil:
		return 0, nil
	case len(message.data) == 0:
		return netpeer.Closed, w.messages.pop()
	}
	w.backlogBytes -= len(message.data)
	w.backlogCount--
	return netpeer.Message, w.messages.pop()
}
