package reconcile

import (
	"fmt"
	"time"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session"
	"github.com/retick/retick/snapshot"
)

const (
	maxReceived = 1024 // packets in one tick
	maxMessage  = snapshot.MaxEncodedBytes + 2*maxSteps

	// maxPatches is how many deltas a tick takes, since one of a few bytes costs a pass over the
	// whole state. A host sends at most one a tick, so a client that is behind still catches up.
	maxPatches = 4
)

// An inbox is what a client has had from its host, and has yet to act on.
type inbox struct {
	parts  []byte
	steps  []byte // as in a result
	used   int    // of those bytes
	latest claim
	fresh  bool // the client has not checked it

	base, kept keptState // a delta may be against either
	patches    int       // in this tick
}

// A claim is what a result says of its state.
type claim struct {
	frame int
	hash  uint64
	state *snapshot.Image // nil unless it had a delta
	last  bool
}

func (c *Client) receive() {
	c.steps, c.used = c.steps[:copy(c.steps, c.steps[c.used:])], 0
	c.patches = 0
	for read := 0; read < maxReceived && c.patches < maxPatches; read++ {
		event, ok := c.link.Receive()
		switch c.stats.BytesReceived += int64(len(event.Data)); {
		case !ok || c.Done():
			if c.now-c.heardAt > c.timeout {
				c.drop(because(session.ErrTimeout, "the host has been silent for %v", c.config.Timeout))
			}
			return
		case event.Kind == netpeer.Closed:
			c.lose(because(session.ErrDisconnected, "the link to the host has ended: %v", event.Err))
		case len(event.Data) > 0 && (event.Kind == netpeer.Message || event.Data[0] == kindResult) && c.read(event.Data, true):
			c.heardAt = c.now
		default:
			c.stats.Malformed++
		}
	}
}

// lose drops a client whose host has done with it, unless it has the last result to finish on.
func (c *Client) lose(why error) {
	if !c.latest.last {
		c.drop(why)
	}
}

// read reports whether a packet was one that a host may send.
func (c *Client) read(packet []byte, mayBePart bool) bool {
	r := wire.Reader{Rest: packet[1:]}
	switch kind := packet[0]; {
	case kind == kindResult:
		return c.readResult(r.Rest)
	case kind == kindWelcome && !c.welcome:
		c.readWelcome(&r)
		return true
	case kind == kindNotice:
		return c.readNotice(&r)
	case kind == kindDismiss:
		why := readDeparture(&r)
		if r.Require(why != nil); r.Done() {
			c.lose(why)
		}
		return r.Done()
	case kind == kindPart || kind == kindLastPart:
		return mayBePart && len(r.Rest) > 0 && c.readPart(r.Rest, kind == kindLastPart)
	}
	return false
}

func (c *Client) readPart(part []byte, last bool) bool {
	if len(c.parts)+len(part) > maxMessage {
		c.drop(because(session.ErrProtocol, "the host sends a message of over %d MiB", maxMessage>>20))
		return false
	}
	if c.parts = append(c.parts, part...); !last {
		return true
	}
	whole := c.parts
	c.parts = nil
	return c.read(whole, false)
}

func (c *Client) readWelcome(r *wire.Reader) {
	if version := r.Number(); version != protocolVersion {
		c.drop(because(session.ErrRefused, "the host speaks protocol %d, and the client %d", version, protocolVersion))
		return
	}
	t := terms{welcome: true, seat: r.UpTo(snapshot.MaxSeats) - 1, lastFrame: r.UpTo(maxFrame), lead: r.UpTo(MaxLead), filtered: r.Flag()}
	manifest, err := snapshot.ParseManifest(r.Rest)
	if err != nil || t.lead == 0 || t.seat >= manifest.Players || t.filtered && t.seat == none {
		c.drop(because(session.ErrProtocol, "the host's welcome does not decode"))
	} else if err := anonymous(c.world.Manifest()).Compare(manifest, "at the host"); err != nil {
		c.drop(fmt.Errorf("%w: %w", session.ErrRefused, err))
	} else {
		c.terms = t
	}
}

func (c *Client) readNotice(r *wire.Reader) bool {
	event := session.Event{Kind: session.PlayerLeft, Seat: r.UpTo(int(c.world.Seats()) - 1), Frame: r.UpTo(maxFrame)}
	if r.Flag() {
		event.Kind = session.PlayerJoined
	}
	name := r.Text()
	if event.Err = readDeparture(r); !r.Done() {
		return false
	}
	if c.names[event.Seat] = name; event.Kind == session.PlayerLeft {
		delete(c.names, event.Seat)
	}
	c.announce(event)
	return true
}

func (c *Client) readResult(body []byte) bool {
	var r result
	if !r.read(body) {
		return false
	}
	opening, known := c.status == session.Connecting, c.latest.frame-(r.frame-r.count)
	if opening && (!c.welcome || r.delta == nil || r.base != none) ||
		!opening && (known < 0 || known > r.count || known == r.count && !r.last) {
		return true // it is old, or has overtaken a message on which it depends
	}
	state, ok := c.patch(&r)
	if !ok {
		return true
	}
	c.latest, c.fresh = claim{r.frame, r.hash, state, r.last}, true
	if c.offset, c.advised = r.offset, r.advised; r.advised && !r.last {
		c.stats.RoundTrip = time.Duration(max(c.due()-r.buffer-r.frame+1, 0)) * time.Second / time.Duration(c.TickRate())
	}
	if opening {
		c.begin()
		return true
	}
	steps := wire.Reader{Rest: r.steps}
	skipSteps(&steps, known)
	if c.steps = append(c.steps, steps.Rest...); len(c.steps) > 2*maxSteps {
		c.drop(because(session.ErrTimeout, "the client cannot keep up with the match"))
	}
	return true
}

// patch returns the state that a result has, if any, and reports whether the result can be used.
func (c *Client) patch(r *result) (*snapshot.Image, bool) {
	if r.delta == nil {
		return nil, true
	}
	if c.status == session.Connecting {
		c.save(truthSlot)
		c.kept.image = backstage.Of(backstage.Of(c.world).Export(truthSlot)).Blank()
	}
	if r.base == c.kept.frame {
		c.base = c.kept
	}
	if r.base != c.base.frame {
		return nil, false // the last result is repeated, so one may come that is against an older base
	}
	c.patches++
	state, err := backstage.Of(c.base.image).Patch(r.delta)
	if err != nil {
		c.drop(because(session.ErrProtocol, "the host's state of frame %d: %v", r.frame, err))
	} else if r.keep {
		c.kept = keptState{r.frame, state}
	}
	return state, err == nil
}
