package lobby

import (
	"bytes"
	"sync"

	"github.com/retick/retick/internal/signal"
)

// A Gathering is a room that waits for its match, as Config.Waiting is shown it. It may be
// kept, and any goroutine may call its methods. Once the match has started they do nothing.
type Gathering struct {
	// Room is the name, and Code is for others to give as Config.Code. A queue has neither.
	Room, Code string
	// The match starts with Players, or with MinPlayers if all are ready.
	Players, MinPlayers int
	// Occupants are the players so far, in the order of the seats that they would have.
	Occupants []Occupant
	// Self is our index among them, or -1 for a spectator.
	Self int

	server *connection
}

// SetReady changes Config.Ready.
func (g Gathering) SetReady(ready bool) {
	g.server.wish(func(w *wishes) { w.ready = ready })
}

// SetData changes Config.Data, or says that it is too long.
func (g Gathering) SetData(data []byte) error {
	if err := signal.CheckData(data); err != nil {
		return err
	}
	g.server.wish(func(w *wishes) { w.data = bytes.Clone(data) })
	return nil
}

// wishes are the parts of a request that change while we wait.
type wishes struct {
	mu    sync.Mutex
	ready bool
	data  []byte
}

func (w *wishes) addTo(r signal.Request) signal.Request {
	w.mu.Lock()
	defer w.mu.Unlock()
	r.Ready, r.Data = w.ready, w.data
	return r
}

func (c *connection) wish(change func(*wishes)) {
	w := &c.wishes
	w.mu.Lock()
	defer w.mu.Unlock()
	ready, data := w.ready, w.data
	if change(w); ready != w.ready || !bytes.Equal(data, w.data) {
		c.send(signal.Message{Type: signal.Change, Request: signal.Request{Ready: w.ready, Data: w.data}})
	}
}
