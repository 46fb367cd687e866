package browser_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/browser"
)

func TestMain(m *testing.M) { browser.Main(m) }

func TestTheBrowserSharesAPrivateNetworkWithTheTestAndItsConsoleIsHeard(t *testing.T) {
	tab := browser.Open(t)
	interfaces, err := net.Interfaces()
	require.NoError(t, err)
	var up []string
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			up = append(up, i.Name)
		}
	}
	require.ElementsMatch(t, []string{"lo", "host0", "sink0"}, up)

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>here</title><script>console.log("fine"); console.error("logged"); throw "thrown"</script>`)
	}))
	defer server.Close()
	tab.Do(chromedp.Navigate(server.URL))
	assert.Equal(t, "here", browser.Eval[string](tab, "Promise.resolve(document.title)"))
	problems := tab.Problems()
	require.Len(t, problems, 2)
	assert.Equal(t, "logged", problems[0])
	assert.Contains(t, problems[1], "thrown")
}
