package server

import "github.com/retick/retick/internal/signal"

const (
	// maxQueued is how many bytes of messages may wait for one client before it is cut off.
	maxQueued = 512 << 10

	// maxQueuedSignals is the point past which signals for it are lost instead, so
	// that no peer can get another cut off by flooding.
	maxQueuedSignals = maxQueued - 2*signal.MaxMessage

	// maxQueuedFrames is more than the windows of all its routes.
	maxQueuedFrames = 8 << 20
)

// A parcel waits to be written: a record, or else a message that a newer one may yet replace.
type parcel struct {
	data    []byte
	message *signal.Message
	cost    int
	tab     *tab // of a frame
}

func (p *parcel) encode() []byte {
	if p.message != nil {
		return p.message.Encode()
	}
	return p.data
}

// A queue is what waits for a client's stream. A busy room costs a slow client little, because
// news of the room takes the turn of older news that is still here.
type queue struct {
	parcels          []*parcel
	messages, frames int // their costs
	view, gathering  *parcel
	entered          bool // a view has had the client's place
}

func (q *queue) overflows() bool { return q.messages > maxQueued || q.frames > maxQueuedFrames }

func (q *queue) total(p *parcel) *int {
	if p.tab != nil {
		return &q.frames
	}
	return &q.messages
}

func (q *queue) add(p *parcel) *parcel {
	if p.tab == nil {
		p.cost = max(len(p.data), leastCost) // even the smallest takes memory to keep
	}
	q.parcels = append(q.parcels, p)
	*q.total(p) += p.cost
	return p
}

func (q *queue) addSignal(data []byte) {
	if q.messages+max(len(data), leastCost) <= maxQueuedSignals {
		q.add(&parcel{data: data})
	}
}

// addView keeps the first with a place, because it has the links with which the match began.
func (q *queue) addView(v *signal.View) {
	if q.view == nil {
		q.view = q.add(new(parcel))
	}
	q.view.message = &signal.Message{Type: signal.Update, View: v}
	if v.Entered() && !q.entered {
		q.entered, q.view = true, nil
	}
}

// addGathering keeps each in which someone has come or gone.
func (q *queue) addGathering(g *signal.Gathering) {
	if q.gathering == nil || len(q.gathering.message.Gathering.Occupants) != len(g.Occupants) {
		q.gathering = q.add(new(parcel))
	}
	q.gathering.message = &signal.Message{Type: signal.Waiting, Gathering: g}
}

// take returns the oldest parcel, or nil.
func (q *queue) take() *parcel {
	if len(q.parcels) == 0 {
		q.parcels = nil
		return nil
	}
	p := q.parcels[0]
	q.parcels[0], q.parcels = nil, q.parcels[1:]
	*q.total(p) -= p.cost
	switch p {
	case q.view:
		q.view = nil
	case q.gathering:
		q.gathering = nil
	}
	return p
}
