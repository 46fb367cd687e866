package reconcile

import (
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session"
)

// maxHeard is how many packets of one client the host reads in a tick, so that a flood delays only its sender.
const maxHeard = 64

// A client with a seat may give no input for the timeout and this much more. It first has to fetch
// the state, and has a second more for each slowestFetch bytes of that.
const inputGrace, slowestFetch = DefaultTimeout, 16 << 10

// hear reads what a guest has sent.
func (h *Host) hear(g *guest) {
	for range maxHeard {
		event, ok := g.link.Receive()
		if !ok || g.gone {
			break
		}
		switch {
		case event.Kind == netpeer.Closed && g.leavesAt == maxFrame:
			h.dismiss(g, because(session.ErrDisconnected, "%v", event.Err))
		case event.Kind != netpeer.Closed && !h.read(g, event):
			g.malformed++
		}
	}
	switch {
	case g.leavesAt < maxFrame:
	case h.now > g.deadline:
		h.dismiss(g, because(session.ErrTimeout, "the host had no word of it for %v", h.config.Timeout))
	case h.now > g.inputDeadline && g.welcome && g.seat != none && h.status == session.Running:
		// Until its first input nobody is told of it, so nobody would know to kick it.
		h.dismiss(g, because(session.ErrTimeout, "it has a seat, and gave no input for %v", h.config.Timeout+inputGrace))
	}
}

// awaitInput starts the time within which a guest must give some to a new frame.
func (h *Host) awaitInput(g *guest) {
	g.inputDeadline = h.now + h.timeout + ticksIn(inputGrace, h.TickRate())
}

// read reports whether a packet was one that a client may send.
func (h *Host) read(g *guest, packet netpeer.Event) bool {
	if len(packet.Data) == 0 {
		return false
	}
	kind, r := packet.Data[0], wire.Reader{Rest: packet.Data[1:]}
	switch {
	case packet.Kind == netpeer.Datagram: // which may overtake the hello
		return kind == kindBatch && h.batch.read(r.Rest, h.neutral) && (!g.welcome || h.takeBatch(g, &h.batch))
	case kind == kindHello && !g.welcome:
		return h.greet(g, &r)
	case kind == kindCommands && g.welcome:
		return h.takeCommands(g, &r)
	case kind == kindLeave:
		g.leavesAt = min(r.Number(), h.world.Frame()+h.config.Lead, g.leavesAt, maxFrame-1)
		return r.Done()
	}
	return false
}

func (h *Host) takeBatch(g *guest, b *batch) bool {
	now := h.world.Frame()
	if b.received > now {
		return false
	}
	if h.status == session.Running {
		g.deadline = h.now + h.timeout
	}
	if b.clock >= g.advisor.clock {
		g.advisor.note(b.clock, now)
		g.feed.acknowledge(b)
	}
	if b.seat != g.seat || g.seat == none {
		g.intake.dropped.Foreign += int64(b.count)
		return true
	}
	end := g.intake.end
	for i := range b.count {
		g.intake.put(b.first+i, b.input(i), now)
	}
	if g.intake.end > end {
		h.awaitInput(g)
	}
	return true
}

func (h *Host) takeCommands(g *guest, r *wire.Reader) bool {
	seat, frame, commands := r.Number(), r.UpTo(maxFrame), r.Take(r.UpTo(input.MaxCommandBytes))
	switch {
	case !r.Done():
		return false
	case seat != g.seat:
		g.intake.dropped.Foreign++
	case !g.intake.order(frame, commands, h.world.Frame()):
		h.dismiss(g, because(session.ErrProtocol, "its commands come faster than %d bytes a frame", commandRate))
	}
	return true
}
