package browser

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// RunTests builds a package's tests for js/wasm, runs them in a tab, and returns what
// they print. If they fail, so does t. The package is named as to go test, and the
// arguments are the test binary's:
//
//	browser.RunTests(t, ".", "-test.run=^$", "-test.bench=Frame")
//
// The tests have no files. The package's own TestMain must not call [Main] under js.
func RunTests(t testing.TB, pkg string, args ...string) string {
	t.Helper()
	tab := Open(t)
	page := ServeTests(t, pkg, args...)
	tab.Do(chromedp.Navigate(page.URL))
	output := page.Wait()
	require.Empty(t, tab.Problems())
	return output
}

// A TestPage runs a package's tests in whichever browser loads it.
type TestPage struct {
	URL string

	t       testing.TB
	results chan result
}

type result struct {
	Code   int
	Output string
}

// maxRun is how long a page's tests may take.
const maxRun = 5 * time.Minute

const runner = `<!doctype html><link rel="icon" href="data:,"><script src="wasm_exec.js"></script>
<script type="module">
const result = {Code: -1, Output: ""}, decoder = new TextDecoder(), go = new Go();
fs.writeSync = (_, bytes) => (result.Output += decoder.decode(bytes, {stream: true}), bytes.length);
go.argv = %s;
go.exit = code => { result.Code = code };
try {
	await go.run((await WebAssembly.instantiateStreaming(fetch("test.wasm"), go.importObject)).instance);
} catch (thrown) {
	result.Output += thrown;
}
await fetch("result", {method: "POST", body: JSON.stringify(result)});
</script>`

// ServeTests is the first half of [RunTests], for a test that has work of its own to do
// while the page runs.
func ServeTests(t testing.TB, pkg string, args ...string) *TestPage {
	t.Helper()
	build, _ := builds.LoadOrStore(pkg, sync.OnceValues(func() ([]byte, error) { return buildTests(pkg) }))
	wasm, err := build.(func() ([]byte, error))()
	require.NoError(t, err)
	root, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(t, err)
	// The tests give up first, so that they can say where they were.
	argv, err := json.Marshal(append([]string{"test", fmt.Sprint("-test.timeout=", maxRun-patience)}, args...))
	require.NoError(t, err)

	page := &TestPage{t: t, results: make(chan result, 1)}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, runner, argv) })
	mux.Handle("GET /wasm_exec.js", http.FileServer(http.Dir(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm"))))
	mux.HandleFunc("GET /test.wasm", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(wasm) })
	mux.HandleFunc("POST /result", func(_ http.ResponseWriter, r *http.Request) { page.results <- readResult(r.Body) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	page.URL = server.URL
	return page
}

// Wait returns what the tests printed, once they have passed.
func (p *TestPage) Wait() string {
	p.t.Helper()
	r := result{-1, "the page sent no result"}
	select {
	case r = <-p.results:
	case <-time.After(maxRun):
	}
	if r.Code != 0 {
		p.t.Fatalf("the tests failed in the browser:\n%s", r.Output)
	}
	return r.Output
}

func readResult(body io.Reader) (r result) {
	if err := json.NewDecoder(body).Decode(&r); err != nil {
		return result{-1, err.Error()}
	}
	return r
}

// builds holds, for each package, a function that builds its tests once.
var builds sync.Map

func buildTests(pkg string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "retick-wasm")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	file := filepath.Join(dir, "test.wasm")
	build := exec.Command("go", "test", "-c", "-trimpath", "-vet=off", "-o", file, pkg)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the tests of %s: %w\n%s", pkg, err, out)
	}
	return os.ReadFile(file)
}
