package play

import (
	"iter"
	"slices"
	"sync"

	"github.com/retick/retick/internal/fifo"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/message"
	"github.com/retick/retick/session"
)

// wiring looks after the links of a match or a host, and keeps the events that are for its user.
type wiring struct {
	hub     *message.Hub
	weather weather
	links   []wire
	closing sync.WaitGroup
	events  fifo.Queue[session.Event]
}

// A wire is a room's link under the weather, and the same as the hub shares it with the session.
type wire struct {
	*impaired
	shared netpeer.Link
}

func (w *wiring) adopt(peer int, link netpeer.Link) (shared netpeer.Link) {
	under := &impaired{Link: link, weather: &w.weather}
	shared = w.hub.Share(peer, under)
	w.links = append(w.links, wire{under, shared})
	return shared
}

// discard closes a link on another goroutine, because that waits for its peer.
func (w *wiring) discard(shared netpeer.Link) {
	if i := slices.IndexFunc(w.links, func(l wire) bool { return l.shared == shared }); i >= 0 {
		link := w.links[i]
		w.links = slices.Delete(w.links, i, i+1)
		w.hub.Detach(shared)
		w.closing.Go(func() { _ = link.Close() }) // the match has done with whatever was lost
	}
}

// letGo leaves the links for the room to close.
func (w *wiring) letGo() {
	for _, link := range w.links {
		link.release(true)
	}
	w.links = nil
	w.closing.Wait()
}

func (w *wiring) hear(event session.Event) {
	if event.Kind == session.LinkEnded {
		w.discard(event.Link)
	} else {
		w.events.Push(event)
	}
}

// Events yields each event of the match once, oldest first, except for LinkEnded.
func (w *wiring) Events() iter.Seq[session.Event] { return w.events.Drain() }
