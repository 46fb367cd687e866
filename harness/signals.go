//go:build !wasm

package harness

import (
	"os"
	"os/signal"
	"syscall"
)

// interrupts returns the signals on which a command winds up.
func interrupts() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}
