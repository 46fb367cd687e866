package look

import "github.com/retick/retick/netpeer/message"

// A Cheer is a typed message. It travels beside the inputs and is no part of the match, so the
// rules never see it, and no log has it.
type Cheer struct{ Phrase uint8 }

var (
	messages = message.NewRegistry()
	cheers   = message.Register[Cheer](messages, 1, message.Client)

	phrases = []string{"Mine!", "Nice one!", "So close!"}
)

const (
	cheerSeconds = 2
	self         = message.Everyone // a number that no peer has
)

// A crowd knows what each peer has lately cheered. A player's number is its seat.
type crowd struct {
	hub    *message.Hub // nil in a replay
	latest map[int]heard
	now    float64
	next   Cheer
}

type heard struct {
	phrase string
	until  float64
}

func (c *crowd) listen(hub *message.Hub) {
	c.hub, c.latest = hub, map[int]heard{}
	cheers.Handle(hub, c.hear)
}

// hear is the handler. A message may come from a modified client, so it checks what it gets.
func (c *crowd) hear(from int, cheer Cheer) {
	if int(cheer.Phrase) < len(phrases) {
		c.latest[from] = heard{phrases[cheer.Phrase], c.now + cheerSeconds}
	}
}

// cheer sends the next phrase to everyone.
func (c *crowd) cheer() {
	if c.hub != nil {
		_ = cheers.Send(c.hub, message.Everyone, c.next) // a peer that is backed up misses it
		c.hear(self, c.next)
		c.next.Phrase = (c.next.Phrase + 1) % uint8(len(phrases))
	}
}

func (c *crowd) pass(seconds float64) { c.now += seconds }

func (c *crowd) saying(peer int) string {
	if h := c.latest[peer]; c.now < h.until {
		return h.phrase
	}
	return ""
}
