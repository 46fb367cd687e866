//go:build !js && !race

package field

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/browser"
	"github.com/retick/retick/netpeer/rtc"
)

func TestMain(m *testing.M) { browser.Main(m) }

var firefox = flag.Bool("firefox", false, "use firefox-esr instead of Chromium")

// namespaceAddress is the one that package browser gives its namespace. Browsers shun loopback.
const namespaceAddress = "198.51.100.1"

// load starts this package's tests for js/wasm.
func load(t testing.TB, args ...string) *browser.TestPage {
	if *firefox {
		page := browser.ServeTests(t, ".", args...)
		browser.OpenFirefox(t, page.URL)
		return page
	}
	tab := browser.Open(t)
	page := browser.ServeTests(t, ".", args...)
	tab.Do(chromedp.Navigate(page.URL))
	return page
}

// browserProbe connects to a peer in a browser.
func browserProbe(t testing.TB, n *network, offers bool) *probe {
	near, far := n.pipes()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{OriginPatterns: []string{"127.0.0.1:*"}})
		if !assert.NoError(t, err) {
			return
		}
		ctx := t.Context()
		go func() {
			for s, err := far.Receive(ctx); err == nil; s, err = far.Receive(ctx) {
				_ = socket.Write(ctx, websocket.MessageText, fmt.Append(nil, s.Kind, " ", s.Text))
			}
		}()
		for _, data, err := socket.Read(ctx); err == nil; _, data, err = socket.Read(ctx) {
			kind, text, _ := strings.Cut(string(data), " ")
			_ = far.Send(ctx, rtc.Signal{Kind: rtc.SignalKind(kind), Text: text})
		}
	}))
	t.Cleanup(server.Close)
	page := load(t, "-test.run=TestEcho", "-signal=ws://"+server.Listener.Addr().String(), fmt.Sprint("-offer=", !offers))
	link, err := open(t, offers, n.config(), near)
	require.NoError(t, err)
	return &probe{t: t, link: link, hangUp: func() {
		require.NoError(t, link.Close())
		page.Wait()
	}}
}

func TestBrowsers(t *testing.T) {
	t.Parallel()
	t.Run("in a tab", testInTab)
	t.Run("native offers", func(t *testing.T) { testAgainstNative(t, true) })
	t.Run("browser offers", func(t *testing.T) { testAgainstNative(t, false) })
	t.Run("outage", testBrowserDrops)
}

func testInTab(t *testing.T) {
	args := []string{"-test.run=TestInTab", "-test.v", "-test.parallel=8"}
	var output string
	if *firefox {
		output = load(t, args...).Wait()
	} else {
		output = browser.RunTests(t, ".", args...)
	}
	assert.Contains(t, output, "--- PASS: TestInTabConformance/Failure/BToA")
}

func testAgainstNative(t *testing.T, offers bool) {
	n := newNetwork(t, namespaceAddress, 10*time.Millisecond)
	p := browserProbe(t, n, offers)
	assert.LessOrEqual(t, p.cost(n, 120), 2.0)
	p.send(1, 16<<10, 2)
	p.awaitEchoes()
	p.surviveBreak(n)
	p.hangUp()
}

func testBrowserDrops(t *testing.T) {
	n := newNetwork(t, namespaceAddress, 10*time.Millisecond)
	p := browserProbe(t, n, true)
	p.fresh()
	dropped := func() uint32 { return p.arrivals[len(p.arrivals)-1].dropped }

	// How long a browser goes on sending into the void depends on the round trips it has seen.
	for outage, before := 2*time.Second, dropped(); dropped() < before+10; outage *= 2 {
		require.Less(t, outage, 10*time.Second, "the browser queued all that it could not send")
		before = dropped()
		n.loss.Store(100)
		p.run(outage)
		n.loss.Store(0)
		p.fresh()
	}
	p.hangUp()
}

func BenchmarkBrowser(b *testing.B) {
	measure(b, namespaceAddress, func(b *testing.B, n *network) *probe { return browserProbe(b, n, true) })
}
