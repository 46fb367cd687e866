package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
)

const (
	million = 1_000_000
	never   = time.Duration(math.MaxInt64)
)

// faultStream is the stream of a scenario's seed from which faults draw.
const faultStream = 1

var (
	errHang        = errors.New("the match hangs")
	errInterrupted = errors.New("interrupted")
)

// A theatre is the virtual time and the network in which a scenario is played, in either model,
// and the faults that are yet to come.
type theatre struct {
	scenario            Scenario
	machines            int64
	tickRate            int64
	tickLength, timeout time.Duration
	network             *simnet.Network

	pending   []Fault // by tick
	nextFault time.Duration
	quiet     time.Duration // when the last fault so far ends
	misfires  []error
}

// A machine is the clock of one peer, or of a host.
type machine struct {
	seat    int
	running bool // it has a program that wants ticks

	ticks int64
	slip  time.Duration // by which time sync has put off its ticks
	due   time.Duration // of the next tick

	// Its clock showed clockThen at time then, and has since run at speed millionths.
	then, clockThen, speed time.Duration
}

func newTheatre(s Scenario, tickRate, machines int) theatre {
	t := theatre{
		scenario: s, machines: int64(machines), tickRate: int64(tickRate), tickLength: time.Second / time.Duration(tickRate),
		timeout: cmp.Or(s.Timeout, session.DefaultTimeout), network: simnet.New(s.Seed),
	}
	t.awaitFaults(inOrder(s.Faults))
	return t
}

// timeOfTick returns when a machine's tick is due on a true clock. Their ticks are
// evenly staggered.
func (t *theatre) timeOfTick(tick int64, seat int) time.Duration {
	return time.Duration((tick*t.machines + int64(seat)) * int64(time.Second) / (t.tickRate * t.machines))
}

// clockAtNextTick returns what a machine's own clock shows at its next tick.
func (t *theatre) clockAtNextTick(m *machine) time.Duration {
	return t.timeOfTick(m.ticks, m.seat) + m.slip
}

// schedule moves on to a machine's next tick.
func (t *theatre) schedule(m *machine) {
	m.ticks++
	elapsed := t.clockAtNextTick(m) - m.clockThen
	if m.speed != million {
		elapsed = elapsed/m.speed*million + elapsed%m.speed*million/m.speed
	}
	m.due = m.then + elapsed
}

// wake has a machine tick from now on, in its place in the stagger.
func (t *theatre) wake(m *machine) {
	now := t.network.Now()
	for m.ticks = int64(now/time.Second) * t.tickRate; t.timeOfTick(m.ticks, m.seat) < now; {
		m.ticks++
	}
	m.running, m.slip, m.due = true, 0, t.timeOfTick(m.ticks, m.seat)
	m.then, m.clockThen = m.due, m.due
}

func (t *theatre) drift(m *machine, f Fault) {
	m.then, m.clockThen, m.speed = m.due, t.clockAtNextTick(m), f.speed()
}

// inflictNext applies the next fault, at its time. inflict may say why it has nothing to act on.
func (t *theatre) inflictNext(inflict func(Fault) error) {
	f := t.pending[0]
	t.network.AdvanceTo(max(t.nextFault, t.network.Now()))
	t.awaitFaults(t.pending[1:])
	t.quiet = max(t.quiet, t.network.Now()+f.For)
	if err := inflict(f); err != nil {
		t.misfire(f, err)
	}
}

func (t *theatre) awaitFaults(faults []Fault) {
	if t.pending, t.nextFault = faults, never; len(faults) > 0 {
		t.nextFault = t.timeOfTick(int64(faults[0].At), 0)
	}
}

func (t *theatre) misfire(f Fault, cause error) {
	t.misfires = append(t.misfires, fmt.Errorf("the %s fault at tick %d never fired: %w", f.Do, f.At, cause))
}

func (t *theatre) reportMisfires(r *Report) {
	for _, f := range t.pending {
		t.misfire(f, errors.New("the run was over"))
	}
	for _, err := range t.misfires {
		r.fail(misfired, "%v", err)
	}
}

// A cast is the programs of a match.
type cast interface {
	// tick runs the next fault or tick of any of them, and reports whether there was one.
	tick() bool
	// progress returns the highest final frame of any, and a sum that changes whenever that of any does.
	progress() (highest int, sum int64)
}

// run ticks until every program is done.
func (t *theatre) run(ctx context.Context, c cast, progress func(frame int)) error {
	const ticksBetweenLooks = 256
	// The players may take four timeouts to give up, and a spectator three more, on a clock
	// that runs at half speed.
	patience := 20*max(t.timeout, session.DefaultTimeout) + 100*t.scenario.Net.Delay
	before, since := int64(0), time.Duration(0)
	for ticks := 1; c.tick(); ticks++ {
		if ticks%ticksBetweenLooks != 0 {
			continue
		}
		frame, sum := c.progress()
		switch now := t.network.Now(); {
		case ctx.Err() != nil:
			return errInterrupted
		case sum != before:
			before, since = sum, now
			progress(frame)
		case now > max(since, t.quiet)+patience:
			return fmt.Errorf("%w at frame %d", errHang, frame)
		}
	}
	return nil
}
