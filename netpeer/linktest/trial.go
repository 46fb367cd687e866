package linktest

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"time"
)

// These are in the link's own time, so a slow machine only lengthens them.
const (
	step     = time.Millisecond
	settling = 50 * time.Millisecond // how long to watch for what must not come
	patience = time.Minute           // how long to wait for what must
)

// maxCall is the real time after which a call counts as blocked. It is long
// because a loaded machine can stall any goroutine.
const maxCall = 10 * time.Second

// A trial is one check running on one pair. It has a goroutine of its own, so
// that a link that blocks fails the check instead of hanging the test.
type trial struct {
	Pair
	a, b    end
	calling atomic.Pointer[call]
	skipped bool
	err     error
}

// A call is a method of a link that has not yet returned.
type call struct {
	method string
	began  time.Time
}

func runTrial(check func(*trial), p Pair, callLimit time.Duration) (skipped bool, err error) {
	if p.Sleep == nil {
		p.Sleep = time.Sleep
	}
	t := &trial{Pair: p}
	t.a, t.b = end{t, p.A}, end{t, p.B}

	done := make(chan struct{})
	go func() {
		defer close(done)
		// The checks of Close have already judged what it returns.
		defer func() { _, _ = t.a.close(), t.b.close() }()
		check(t)
	}()

	watch := time.NewTicker(callLimit / 10)
	defer watch.Stop()
	for {
		select {
		case <-done:
			return t.skipped, t.err
		case <-watch.C:
			if c := t.calling.Load(); c != nil && c.overdue(callLimit) {
				return false, fmt.Errorf("%s has blocked for %v", c.method, time.Since(c.began).Round(step))
			}
		}
	}
}

func (c *call) overdue(limit time.Duration) bool {
	if c.method == "Close" {
		limit *= 6 // it may wait for the peer, but not for ever
	}
	return time.Since(c.began) > limit
}

// watch notes that a call has begun. The function it returns notes its end.
func (t *trial) watch(method string) func() {
	t.calling.Store(&call{method, time.Now()})
	return func() { t.calling.Store(nil) }
}

// fail ends the check.
func (t *trial) fail(format string, args ...any) {
	t.err = fmt.Errorf(format, args...)
	runtime.Goexit()
}

// tick flushes both ends and lets a moment pass, as a game's loop would.
func (t *trial) tick() {
	t.a.flush()
	t.b.flush()
	t.Sleep(step)
}

func (t *trial) settle() {
	for range settling / step {
		t.tick()
	}
}

// await ticks until done returns true.
func (t *trial) await(what string, done func() bool) {
	for waited := time.Duration(0); !done(); waited += step {
		if waited > patience {
			t.fail("waited %v for %s", patience, what)
		}
		t.tick()
	}
}
