// Package browser gives tests a headless Chromium that cannot reach any real network.
// Only tests may import it.
//
// [Main] moves the whole test binary into a network namespace of its own, so servers
// and peers that a test starts are within the browser's reach, and nothing else is:
//
//	func TestMain(m *testing.M) { browser.Main(m) }
//
//	func TestThePageLoads(t *testing.T) {
//		tab := browser.Open(t)
//		tab.Do(chromedp.Navigate(url))
//		assert.Equal(t, "retick", browser.Eval[string](tab, "document.title"))
//	}
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// The tests of a package share one browser, which is started when the first needs it.
var (
	errUnavailable = errors.New("TestMain does not call browser.Main")
	program        string
	shared         = sync.OnceValues(start)
	stop           = func() {}
)

// Main runs a package's tests in a private network namespace, and exits. Where there is
// no Chromium or no namespace to be had it runs them as they are, and Open skips.
func Main(m *testing.M) {
	if program, errUnavailable = find(); errUnavailable == nil {
		errUnavailable = isolate()
	}
	code := m.Run()
	stop()
	os.Exit(code)
}

func find() (string, error) {
	for _, name := range []string{"chromium", "chromium-browser"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("chromium is not on PATH")
}

func start() (context.Context, error) {
	// chromedp's own defaults would turn off the throttling of hidden tabs, which players have.
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(program), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for _, flag := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-dev-shm-usage",
		"disable-background-networking", "disable-component-update", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	// Chromium would hide its address behind a name that it announces by mDNS.
	options = append(options, chromedp.Flag("disable-features", "WebRtcHideLocalIpsWithMdns"))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	stop = func() {
		cancel()
		release()
	}
	if err := chromedp.Do(ctx); err != nil {
		return nil, fmt.Errorf("%s does not start: %w", program, err)
	}
	return ctx, nil
}
