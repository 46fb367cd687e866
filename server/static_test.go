package server

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func pages(names ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for _, name := range names {
		files[name] = &fstest.MapFile{Data: []byte("this is " + name)}
	}
	return files
}

// get takes headers as names and values in turn.
func get(files fs.FS, target string, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(http.MethodGet, target, nil), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	static{files: files}.ServeHTTP(w, r)
	return w
}

func TestWhatIsServed(t *testing.T) {
	files := pages("index.html", "game.wasm", "a/index.html", "a/main.js", "b/icon.SVG", "b/notes", ".env", ".git/config", "a/.secret")
	for target, want := range map[string][2]string{
		"/?room=den":  {"index.html", "text/html; charset=utf-8"},
		"/a/":         {"a/index.html", "text/html; charset=utf-8"},
		"/game.wasm":  {"game.wasm", "application/wasm"},
		"/a/main.js":  {"a/main.js", "text/javascript; charset=utf-8"},
		"/b/icon.SVG": {"b/icon.SVG", "image/svg+xml"},
		"/b/notes":    {"b/notes", "application/octet-stream"},
	} {
		w := get(files, target)
		assert.Equal(t, "this is "+want[0], w.Body.String())
		assert.Equal(t, want[1], w.Header().Get("Content-Type"))
		assert.Equal(t, "nosniff", w.Header().Get("X-Content-Type-Options"))
	}
	for _, target := range []string{"/b", "/b/", "/none", "/.env", "/%2eenv", "/.git/config", "/a/.secret", "/a/../game.wasm", "/a%5c.secret", "/game.wasm/"} {
		assert.Equal(t, http.StatusNotFound, get(files, target).Code, target)
	}
	assert.Equal(t, "./a/?room=den", get(files, "/a?room=den").Header().Get("Location"))
}

func TestANewBuildIsPickedUp(t *testing.T) {
	files := pages("game.wasm")
	first := get(files, "/game.wasm").Header()
	assert.Equal(t, "no-cache", first.Get("Cache-Control"))
	assert.Equal(t, http.StatusNotModified, get(files, "/game.wasm", "If-None-Match", first.Get("ETag")).Code)
	files["game.wasm"].Data[0] = 'T' // with the same time and size
	assert.Equal(t, "This is game.wasm", get(files, "/game.wasm", "If-None-Match", first.Get("ETag")).Body.String())
}

func TestACompressedSiblingGoesToThoseWhoAcceptIt(t *testing.T) {
	files := pages("game.wasm", "game.wasm.gz")
	for accepted, gzipped := range map[string]bool{"": false, "br": false, "gzip;q=0": false, "br, GZIP; q=0.5": true, "gzip, deflate": true} {
		w := get(files, "/game.wasm", "Accept-Encoding", accepted)
		want := []string{"this is game.wasm", "", "17"}
		if gzipped {
			want = []string{"this is game.wasm.gz", "gzip", "20"}
		}
		assert.Equal(t, want, []string{w.Body.String(), w.Header().Get("Content-Encoding"), w.Header().Get("Content-Length")}, accepted)
		assert.Equal(t, "application/wasm", w.Header().Get("Content-Type"))
		assert.Equal(t, "Accept-Encoding", w.Header().Get("Vary"))
	}
}

// A pipeListener accepts the ends of pipes, whose deadlines keep virtual time.
type pipeListener chan net.Conn

func (l pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

func (l pipeListener) Close() error {
	close(l)
	return nil
}

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, ok := <-l; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func TestADownloadMayBeSlowButNotStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		data, l := bytes.Repeat([]byte("wasm"), 1<<20), make(pipeListener)
		go New(Config{Static: fstest.MapFS{"game.wasm": {Data: data}}}).Serve(t.Context(), l) //nolint:errcheck // it ends with the test
		client := http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
			ours, theirs := net.Pipe()
			l <- theirs
			return ours, nil
		}}}
		download := func(pause time.Duration) (got int64, err error) {
			response, err := client.Get("http://pipe/game.wasm")
			require.NoError(t, err)
			defer func() { _ = response.Body.Close() }()
			for {
				time.Sleep(pause)
				n, err := io.CopyN(io.Discard, response.Body, 32<<10)
				if got += n; err != nil {
					return got, err
				}
			}
		}
		got, err := download(5 * time.Second)
		require.ErrorIs(t, err, io.EOF)
		assert.EqualValues(t, len(data), got)
		_, err = download(2 * time.Minute)
		assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	})
}
