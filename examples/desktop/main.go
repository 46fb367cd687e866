// Desktop plays an example game in a window, against browsers and other peers.
//
//	go run . --room friday --game kickabout
//	go run . 'http://127.0.0.1:3536/?room=friday&game=arena&players=4'
//
// It is a module of its own, so that only those who want a window depend on Ebitengine.
// To show your own game, copy this folder and change the list in main.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/retick/retick/examples"
)

// The exit codes, beside 0 for a match that was finished or left.
const (
	matchFailed = 1
	cannotStart = 2
)

func main() {
	options, err := parseOptions(os.Args[1:], examples.Games())
	if errors.Is(err, pflag.ErrHelp) {
		return
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "desktop:", err)
		os.Exit(cannotStart)
	}
	os.Exit(run(options))
}

// run plays one match, and returns the exit code.
func run(options options) int {
	// Ctrl-C does what closing the window does. A second one does not wait for the others.
	ctx, leave := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer leave()
	context.AfterFunc(ctx, leave)

	client := newClient(options.Config)
	if err := showWindow(ctx, client, options.unattended); err != nil {
		fmt.Fprintln(os.Stderr, "desktop: cannot show a window:", err)
		return cannotStart
	}
	if client.err != nil {
		return matchFailed
	}
	return 0
}
