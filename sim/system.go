package sim

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/trace"
)

// SystemNames returns a name for each of Systems: that of its function, as in
// "pong.steer". One that is listed again has its number too, as in "pong.steer#2".
func (g *Game) SystemNames() []string {
	var plain, names []string
	for _, system := range g.Systems {
		name := path.Base(strings.TrimSuffix(runtime.FuncForPC(reflect.ValueOf(system).Pointer()).Name(), "-fm"))
		name = strings.NewReplacer("(*", "", ")", "", "[...]", "").Replace(name)
		plain = append(plain, name)
		if n := len(slices.DeleteFunc(slices.Clone(plain), func(other string) bool { return other != name })); n > 1 {
			name = fmt.Sprintf("%s#%d", name, n)
		}
		names = append(names, name)
	}
	return names
}

// A Panic is what Advance panics with when a system does.
type Panic struct {
	Frame  int    // of the state that the step began from
	System string // empty if it was the build of a cache, or the validation of an input
	Cause  error  // what the system panicked with, as an error
}

func (p *Panic) Error() string {
	if p.System == "" {
		return fmt.Sprintf("a cache's build or an input's validation panicked in the step from frame %d: %v", p.Frame, p.Cause)
	}
	return fmt.Sprintf("system %s panicked in the step from frame %d: %v", p.System, p.Frame, p.Cause)
}

// Unwrap returns the cause.
func (p *Panic) Unwrap() error { return p.Cause }

// step runs the systems, and after each calls look, unless that is nil.
func (w *World) step(seats []input.Seat, look func()) {
	if !w.Ended() {
		defer w.namePanic()
		w.run(seats, w.game.Systems, look)
	}
	w.clock.Edit(0, 1)[0].Frame++
}

func (w *World) run(seats []input.Seat, systems []System, look func()) {
	s := w.state
	s.seats = seats
	for _, l := range s.locals {
		l.begin(s)
	}
	s.stepping = true
	for i, system := range systems {
		w.running = i
		system(&w.frame)
		if s.endSystem(); look != nil {
			look()
		}
	}
	s.stepping, s.seats, w.running = false, nil, trace.Outside
}

// namePanic panics again from within the first panic, so the stack still shows the system.
func (w *World) namePanic() {
	if w.seats == nil {
		return
	}
	cause := recover()
	if cause == nil { // the goroutine is exiting, as after a test's Fatal
		return
	}
	p := &Panic{Frame: w.Frame()}
	if p.Cause, _ = cause.(error); p.Cause == nil {
		p.Cause = fmt.Errorf("%v", cause)
	}
	if w.running != trace.Outside {
		p.System = w.game.SystemNames()[w.running]
	}
	w.stepping, w.seats, w.running = false, nil, trace.Outside
	panic(p)
}
