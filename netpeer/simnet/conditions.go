package simnet

import (
	"fmt"
	"time"
)

// These limits keep the integer arithmetic on times and chances from overflowing.
const (
	maxDelay = time.Hour
	maxBurst = 1_000_000
)

// Conditions describe one direction of a link. The zero value is a perfect link.
type Conditions struct {
	// Delay is the time from Flush to arrival: half the round trip.
	Delay time.Duration
	// Jitter moves each arrival by a uniform amount, plus or minus, but never to
	// before the Flush.
	Jitter time.Duration
	// Loss is the long-run share of datagrams lost, from 0 to 1, whatever Burst
	// is. Each try of a message is lost as often, and costs a round trip; after
	// 32 lost tries the message gets through regardless.
	Loss float64
	// Burst is the mean length of a run of lost datagrams; 0 or 1 makes losses
	// independent. Runs are longer if Loss cannot be reached otherwise.
	Burst float64
	// Duplicate is the share of delivered datagrams that arrive twice.
	Duplicate float64
	// Reorder is the share of datagrams held back so that later ones overtake
	// them: by 60 ms plus twice the Jitter.
	Reorder float64
}

// Validate returns an error that names the first field out of range.
func (c Conditions) Validate() error {
	switch {
	case c.Delay < 0 || c.Delay > maxDelay:
		return fmt.Errorf("delay is %v, but must be from 0 to an hour", c.Delay)
	case c.Jitter < 0 || c.Jitter > maxDelay:
		return fmt.Errorf("jitter is %v, but must be from 0 to an hour", c.Jitter)
	case !within(c.Loss, 0, 1):
		return fmt.Errorf("loss is %v, but must be from 0 to 1", c.Loss)
	case c.Burst != 0 && !within(c.Burst, 1, maxBurst):
		return fmt.Errorf("burst is %v, but must be 0, or from 1 to %d", c.Burst, maxBurst)
	case !within(c.Duplicate, 0, 1):
		return fmt.Errorf("duplicate is %v, but must be from 0 to 1", c.Duplicate)
	case !within(c.Reorder, 0, 1):
		return fmt.Errorf("reorder is %v, but must be from 0 to 1", c.Reorder)
	}
	return nil
}

// within is false for NaN.
func within(x, low, high float64) bool { return x >= low && x <= high }
