package reconcile

import (
	"fmt"
	"slices"

	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session"
	"github.com/retick/retick/snapshot"
)

// AnySeat lets the host choose a client's seat.
const AnySeat = none

const maxGuests = snapshot.MaxSeats + session.MaxSpectators

// A guest is a client, as its host knows it.
type guest struct {
	link     netpeer.Link
	seat     int // none for a spectator, or until it is welcome if it has no claim to one
	name     string
	deadline int // the tick on which it is given up
	leavesAt int // the first frame to which it gives nothing

	welcome, playing, gone bool
	since                  int // the frame from which it plays

	inputDeadline int // as deadline, if it has a seat and gives nothing new

	intake    *intake
	advisor   advisor
	feed      feed
	traffic   Traffic
	malformed int64
}

func (g *guest) stats() PeerStats {
	return PeerStats{g.traffic, g.intake.dropped, g.malformed, g.intake.predicted}
}

// Admit gives the host a link to a new client, for a seat or for AnySeat. One who is in that seat
// loses it. Close the link at LinkEnded, or after an error.
func (h *Host) Admit(link netpeer.Link, seat int) error {
	switch {
	case seat < AnySeat || seat >= len(h.chairs):
		return fmt.Errorf("the match has %d seats, so no seat %d", len(h.chairs), seat)
	case h.status > session.Running:
		return session.ErrOver
	case len(h.guests) >= maxGuests:
		return fmt.Errorf("%w: the host has %d clients", session.ErrRefused, maxGuests)
	}
	h.guests = append(h.guests, &guest{link: link, seat: seat, deadline: h.now + h.timeout, leavesAt: maxFrame})
	return nil
}

// Kick removes the client in a seat, and tells everyone why.
func (h *Host) Kick(seat int, reason string) error {
	if _, taken := h.Name(seat); !taken {
		return fmt.Errorf("no client has seat %d", seat)
	}
	h.dismiss(h.chairs[seat].guest, because(session.ErrKicked, "%s", reason))
	h.chairs[seat].token = 0
	return nil
}

// Name returns that of the client who has a seat, and whether one does.
func (h *Host) Name(seat int) (name string, taken bool) {
	if seat < 0 || seat >= len(h.chairs) || h.chairs[seat].guest == nil {
		return "", false
	}
	return h.chairs[seat].guest.name, true
}

// greet answers a hello, and reports whether it was one.
func (h *Host) greet(g *guest, r *wire.Reader) bool {
	if version := r.Number(); version != protocolVersion {
		h.dismiss(g, because(session.ErrRefused, "the host speaks protocol %d, and the client %d", protocolVersion, version))
		return true
	}
	size, watches, token, name := r.UpTo(MaxBatch), r.Flag(), r.Word(), r.Text()
	if !r.Done() || size == 0 || len(name) > 3*maxName { // a byte that is not text becomes three
		return false
	}
	if err := h.place(g, watches, token); err != nil {
		h.dismiss(g, err)
		return true
	}
	g.welcome, g.name = true, name
	g.intake, g.advisor = newIntake(h.world.Input(), h.config.Lead), advisor{size: size, tickRate: h.TickRate()}
	g.feed.begin(h.world)
	h.awaitInput(g)

	welcome := wire.Numbers([]byte{kindWelcome}, protocolVersion, g.seat+1, h.config.LastFrame, h.config.Lead)
	g.feed.post(append(wire.Flag(welcome, h.policy.filters()), h.manifest...))
	for _, other := range h.guests {
		if other.playing && !other.gone {
			g.feed.post(h.notice(session.Event{Kind: session.PlayerJoined, Frame: other.since, Seat: other.seat}))
		}
	}
	return true
}

func (h *Host) place(g *guest, watches bool, token uint64) error {
	if watches {
		if g.seat = none; h.policy.filters() {
			return because(session.ErrRefused, "the match has secrets, so it takes no spectators")
		}
		return nil
	}
	if g.seat == AnySeat {
		g.seat = h.chooseSeat(token)
	}
	if g.seat == none {
		return because(session.ErrRefused, "all %d seats are taken", len(h.chairs))
	}
	c := &h.chairs[g.seat]
	if c.guest != nil {
		h.dismiss(c.guest, because(session.ErrKicked, "another client has taken its seat"))
	}
	c.guest, c.token = g, token
	return nil
}

// chooseSeat returns that of the token, or else the one that has been free for longest.
func (h *Host) chooseSeat(token uint64) int {
	best := slices.IndexFunc(h.chairs, func(c chair) bool { return token != 0 && c.token == token })
	if best != none {
		return best
	}
	for seat, c := range h.chairs {
		if c.guest == nil && (best == none || c.left < h.chairs[best].left) {
			best = seat
		}
	}
	return best
}

// dismiss ends a guest's part. Without an error it has asked for that.
func (h *Host) dismiss(g *guest, why error) {
	if g.gone {
		return
	}
	if g.gone = true; why != nil {
		_ = g.traffic.send(g.link, appendDeparture([]byte{kindDismiss}, why), true) // or it learns from the closing
		g.link.Flush()
	}
	if g.welcome && g.seat != none {
		c := &h.chairs[g.seat]
		c.guest, c.left, c.stats = nil, h.now, g.stats()
	}
	if g.playing && h.status == session.Running {
		h.tell(session.Event{Kind: session.PlayerLeft, Frame: h.world.Frame(), Seat: g.seat, Err: why})
	}
	h.announce(session.Event{Kind: session.LinkEnded, Frame: h.world.Frame(), Link: g.link, Err: why})
}

// tell announces that a player has joined or left, here and to every client.
func (h *Host) tell(event session.Event) {
	h.announce(event)
	notice := h.notice(event)
	for _, g := range h.guests {
		if g.welcome {
			g.feed.post(notice)
		}
	}
}

func (h *Host) notice(event session.Event) []byte {
	notice := wire.Flag(wire.Numbers([]byte{kindNotice}, event.Seat, event.Frame), event.Kind == session.PlayerJoined)
	name, _ := h.Name(event.Seat)
	return appendDeparture(wire.Text(notice, name), event.Err)
}
