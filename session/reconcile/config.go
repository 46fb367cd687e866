package reconcile

import (
	"cmp"
	"fmt"
	"time"

	"github.com/retick/retick/session"
)

// Defaults and limits.
const (
	DefaultBatch    = 2
	DefaultLead     = 250
	DefaultMaxSteps = 64
	DefaultTimeout  = 15 * time.Second

	MaxBatch = 30
	MaxLead  = 1000

	// maxFrame ends even an endless match, where int is 32 bits or more alike.
	maxFrame = 2_000_000_000
	maxName  = 64
)

// A HostConfig says how a match is hosted. Each field is optional.
type HostConfig struct {
	// Interval is the number of frames between a client's results: 1 unless set, and at most
	// MaxBatch. Results that carry state come at most 20 times a second.
	Interval int

	// Lead is how many frames of input a client may give past its latest result.
	// It is DefaultLead unless set.
	Lead int

	// Timeout is how long a client may be silent. It is DefaultTimeout unless set.
	Timeout time.Duration

	// LastFrame is the state at which the match ends, if its rules have not ended it.
	LastFrame int

	// Bots has the game's bot play each seat that no client does.
	Bots bool

	// Policy replaces the one that the game declares.
	Policy *Policy

	// Recorder gets every frame; a *replay.Writer is one.
	Recorder session.Recorder
}

// A ClientConfig says how one client takes part. Each field is optional.
type ClientConfig struct {
	// Batch is how many frames of input are sent together: DefaultBatch unless set.
	// Each one more is a frame more to predict.
	Batch int

	// Delay is how many frames pass before local input shows. Each is a frame less to predict.
	Delay int

	// MaxSteps is how many steps a tick may spend on catching up: DefaultMaxSteps unless set.
	// What is left waits for the next.
	MaxSteps int

	// Timeout is how long the host may be silent. It is DefaultTimeout unless set.
	Timeout time.Duration

	// Watch asks for no seat. A host whose policy filters refuses that.
	Watch bool

	// Name is up to 64 bytes by which the others know this player.
	Name string

	// Token is a secret of the client's choosing. Another that gives the same one gets its
	// seat, even from under it. 0 is none.
	Token uint64

	// Policy replaces the one that the game declares.
	Policy *Policy
}

func (c *HostConfig) complete() error {
	c.Interval, c.Lead, c.LastFrame = cmp.Or(c.Interval, 1), cmp.Or(c.Lead, DefaultLead), cmp.Or(c.LastFrame, maxFrame)
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	return cmp.Or(
		within("the interval", c.Interval, 1, MaxBatch), within("the lead", c.Lead, 1, MaxLead),
		within("the last frame", c.LastFrame, 1, maxFrame), within("the timeout", c.Timeout, time.Millisecond, session.MaxTimeout),
	)
}

func (c *ClientConfig) complete() error {
	c.Batch, c.MaxSteps, c.Timeout = cmp.Or(c.Batch, DefaultBatch), cmp.Or(c.MaxSteps, DefaultMaxSteps), cmp.Or(c.Timeout, DefaultTimeout)
	return cmp.Or(
		within("the batch", c.Batch, 1, MaxBatch), within("the delay", c.Delay, 0, session.MaxDelay),
		within("the number of steps a tick", c.MaxSteps, 4, maxFrame), within("the length of the name", len(c.Name), 0, maxName),
		within("the timeout", c.Timeout, time.Millisecond, session.MaxTimeout),
	)
}

func within[T int | time.Duration](what string, value, least, most T) error {
	if value < least || value > most {
		return fmt.Errorf("%s, %v, is not from %v to %v", what, value, least, most)
	}
	return nil
}

func ticksIn(d time.Duration, tickRate int) int {
	return max(int(d*time.Duration(tickRate)/time.Second), 1)
}
