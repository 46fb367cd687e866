package browser

import (
	"context"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// patience is how long one call may take, so that a test fails and does not hang.
const patience = time.Minute

// A Tab is one test's. What goes wrong in it fails that test.
type Tab struct {
	// Context is for what Do and Eval do not cover.
	Context context.Context

	t        testing.TB
	mutex    sync.Mutex
	problems []string
	caughtUp chan struct{}
}

// Open returns a blank tab, which is closed when the test ends. If there can be no
// browser it skips the test, or fails it if the environment variable CI is set.
func Open(t testing.TB) *Tab {
	t.Helper()
	if errUnavailable != nil && os.Getenv("CI") == "" {
		t.Skip("there is no browser to test in: ", errUnavailable)
	}
	require.NoError(t, errUnavailable)
	browser, err := shared()
	require.NoError(t, err)

	ctx, cancel := chromedp.NewContext(browser)
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Do(ctx))
	tab := &Tab{Context: ctx, t: t, caughtUp: make(chan struct{}, 1)}
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			tab.hear(message)
		}
	}()
	return tab
}

// Do takes steps in the tab.
func (tab *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	run(tab, chromedp.Steps(steps...))
}

// Eval returns the value of an expression of JavaScript, once that has settled if it is a promise.
func Eval[T any](tab *Tab, expression string) T {
	tab.t.Helper()
	return run(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

func run[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.Context, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	require.NoError(tab.t, err)
	return result
}

// sentinel is logged after all that Problems must return.
const sentinel = "browser: caught up"

// Problems returns the errors, warnings and exceptions that the console has shown so far.
func (tab *Tab) Problems() []string {
	tab.t.Helper()
	Eval[bool](tab, "console.debug('"+sentinel+"'), true")
	select {
	case <-tab.caughtUp:
	case <-time.After(patience):
		require.Fail(tab.t, "the console is silent")
	}
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	return slices.Clone(tab.problems)
}

func (tab *Tab) hear(message chromedp.ConsoleMessage) {
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	switch {
	case message.Text == sentinel:
		tab.caughtUp <- struct{}{}
	case message.IsException() || message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleWarning:
		tab.problems = append(tab.problems, message.Text)
	}
}
