package lobby

import (
	"context"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/rtc"
)

// maxUnreadSignals is more than one peer has reason to send at once.
const maxUnreadSignals = 128

// A peer is the other end of a link that the server has asked for, and that link's
// rtc.Signaller for as long as it lasts.
type peer struct {
	id      uint64
	seat    int
	way     signal.Way
	mesh    *mesh
	core    *conduit.Link
	route   uint64 // of its detour, or 0
	signals chan rtc.Signal
	cancel  context.CancelFunc // stops the attempt to connect

	link  *link // nil until it is up
	ready bool  // it has been offered to the caller
	taken bool  // and is now the caller's
}

func (p *peer) Send(_ context.Context, s rtc.Signal) error {
	return p.mesh.server.sendSignal(signal.Message{Type: signal.Signal, Link: p.id, Kind: string(s.Kind), Text: s.Text})
}

func (p *peer) Receive(ctx context.Context) (rtc.Signal, error) {
	select {
	case s := <-p.signals:
		return s, nil
	case <-ctx.Done():
		return rtc.Signal{}, ctx.Err()
	}
}

// Conduit and ICEServers make it more than a signaller to package rtc.

func (p *peer) Conduit() *conduit.Link { return p.core }

func (p *peer) ICEServers(stuck bool) []rtc.ICEServer { return p.mesh.iceServers(p.way, stuck) }

// deliver drops what nobody reads.
func (p *peer) deliver(m signal.Message) {
	select {
	case p.signals <- rtc.Signal{Kind: rtc.SignalKind(m.Kind), Text: m.Text}:
	default:
	}
}

// A link tells its mesh when it is over, so that a long match does not collect them.
type link struct {
	*conduit.Link
	mesh *mesh
}

func (l *link) Receive() (netpeer.Event, bool) {
	event, ok := l.Link.Receive()
	if event.Kind == netpeer.Closed {
		l.mesh.forget(l)
	}
	return event, ok
}

func (l *link) Close() error {
	defer l.mesh.forget(l)
	return l.Link.Close()
}
