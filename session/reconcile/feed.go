package reconcile

import (
	"errors"
	"slices"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

const (
	statesPerSecond = 20
	partBytes       = 256 << 10

	// A client gets no new result while its link holds more than maxBacklog bytes. It is given
	// up once maxSteps bytes of steps wait for it, or maxPosted messages.
	maxBacklog = 64 << 10
	maxSteps   = 16 << 20
	maxPosted  = 4096
)

// A feed is what the host has for one client, and knows it to have.
type feed struct {
	told  step   // the latest of steps
	first int    // the frame from which they start
	steps []byte // as in a result

	wantsState bool
	base       keptState // that it is known to keep
	offered    keptState // that it was told to keep, perhaps in vain

	posted [][]byte // messages that the link has yet to take
	ended  bool     // the last result has been among them
}

func (f *feed) begin(world *sim.World) {
	*f = feed{told: newStep(world.Input(), int(world.Seats())), base: noState, offered: noState}
}

func (f *feed) acknowledge(b *batch) {
	if f.base.image != nil && b.received > f.first {
		r := wire.Reader{Rest: f.steps}
		skipSteps(&r, b.received-f.first)
		f.first, f.steps = b.received, f.steps[:copy(f.steps, r.Rest)]
	}
	if f.offered.image != nil && b.received >= f.offered.frame {
		if b.kept == f.offered.frame {
			f.base = f.offered
		}
		f.offered = noState
	}
	f.wantsState = b.wantsState
}

// post queues a message of any length, which it keeps.
func (f *feed) post(message []byte) {
	if len(message) <= partBytes {
		f.posted = append(f.posted, message)
		return
	}
	for part := range slices.Chunk(message, partBytes) {
		f.posted = append(f.posted, append([]byte{kindPart}, part...))
	}
	f.posted[len(f.posted)-1][0] = kindLastPart
}

// note adds the step that is about to be taken to a guest's feed, as far as it may know it.
func (h *Host) note(g *guest) {
	f, heard := &g.feed, h.step
	if f.base.image == nil {
		return
	}
	if h.policy.filters() {
		heard = h.muffled
		for seat, given := range h.step {
			switch {
			case seat == g.seat && g.playing: // until then a bot may have it
				heard[seat] = given
			case h.policy.Hears != nil && h.policy.Hears(h.world, sim.Seat(g.seat), sim.Seat(seat)):
				heard[seat] = input.Seat{Input: given.Input, Present: given.Present}
			default:
				heard[seat] = input.Seat{Input: h.neutral, Present: given.Present}
			}
		}
	}
	h.packet = f.told.appendChanges(h.packet[:0], heard)
	f.steps = wire.Bytes(f.steps, h.packet)
}

// serve sends a guest what is due.
func (h *Host) serve(g *guest) {
	f := &g.feed
	switch {
	case g.leavesAt < maxFrame && (!g.welcome || g.seat == none || h.status != session.Running):
		h.dismiss(g, nil)
	case len(f.steps) > maxSteps || len(f.posted) > maxPosted:
		h.dismiss(g, because(session.ErrTimeout, "its link cannot keep up with the match"))
	}
	if g.gone || !g.welcome {
		return
	}
	g.deliver()
	if len(f.posted) == 0 && g.link.Backlog() <= maxBacklog {
		h.report(g)
		g.deliver()
	}
	g.link.Flush()
}

// deliver hands over as many messages as the link takes. One that has failed says so by an event.
func (g *guest) deliver() {
	f, sent := &g.feed, 0
	for sent < len(f.posted) && !errors.Is(g.traffic.send(g.link, f.posted[sent], true), netpeer.ErrBacklog) {
		sent++
	}
	f.posted = slices.Delete(f.posted, 0, sent)
}

// report sends a result, if one is due. The guests take turns, to spread the work.
func (h *Host) report(g *guest) {
	f, frame := &g.feed, h.world.Frame()
	opening, last := f.base.image == nil, h.status == session.Finished
	vital := opening || last && !f.ended // so it goes at once, and as a message
	withState, interval := opening || f.wantsState || h.policy.filters(), h.config.Interval
	if withState {
		interval = max(interval, (h.TickRate()+statesPerSecond-1)/statesPerSecond)
	}
	if opening {
		f.first = frame
	} else if !vital && (h.now+g.seat)%interval != 0 {
		return
	}

	r := result{frame: frame, hash: h.hash, last: last, count: frame - f.first, steps: f.steps}
	g.advisor.advise(&r)
	state := noState
	if withState {
		state = keptState{frame, h.stateFor(g)}
		h.addDelta(&r, state.image, f.base)
		r.keep = f.offered.image == nil
	}
	if h.packet = r.append(h.packet[:0]); !vital && len(h.packet) <= netpeer.MaxDatagram {
		if _ = g.traffic.send(g.link, h.packet, false); r.keep { // the next one makes up for a loss
			f.offered = state
		}
		return
	}

	// A message is sure to arrive, so it is as good as acknowledged.
	if r.keep = withState; withState {
		f.base, f.offered = state, noState
	}
	if opening {
		g.inputDeadline += len(r.delta) / slowestFetch * h.TickRate()
	}
	f.post(r.append(nil))
	f.first, f.steps, f.ended = frame, f.steps[:0], last
}

func (h *Host) stateFor(g *guest) *snapshot.Image {
	if h.image == nil {
		h.image = backstage.Of(h.world).Export(hostSlot)
	}
	if h.policy.filters() {
		return h.policy.disclose(h.world, h.image, g.seat)
	}
	return h.image
}

func (h *Host) addDelta(r *result, state *snapshot.Image, base keptState) {
	if base.image == nil {
		base.image = backstage.Of(state).Blank()
	}
	if h.policy.filters() {
		r.hash = state.Hash()
	}
	h.delta = backstage.Of(state).AppendDelta(h.delta[:0], base.image)
	r.delta, r.base = h.delta, base.frame
}
