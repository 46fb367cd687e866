package harness

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
)

var errPanic = errors.New("panic")

// catch turns a panic, which is usually in a game's system, into an error.
func catch(run func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("%w: %w%s", errPanic, cause, panicStack())
		default:
			err = fmt.Errorf("%w: %v%s", errPanic, cause, panicStack())
		}
	}()
	return run()
}

// panicStack returns the calls from the first panic out to the system that made them, a line each.
func panicStack() string {
	const most = 20
	var lines []string
	callers := make([]uintptr, 100)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch name := frame.Function[strings.LastIndex(frame.Function, "/")+1:]; {
		case name == "runtime.gopanic":
			lines = lines[:0]
		case name == "sim.(*World).run":
			more = false
		case !strings.HasPrefix(name, "runtime."):
			lines = append(lines, fmt.Sprintf("\n    %s:%d: %s", frame.File, frame.Line, name))
		}
	}
	return strings.Join(lines[:min(len(lines), most)], "")
}
