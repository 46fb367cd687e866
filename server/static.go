package server

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// stallTimeouts is how many timeouts a download may go without progress. The kernel
// takes data in large gulps, so even a steady client seems to pause.
const stallTimeouts = 6

// pageTypes overrule the machine's own table, which on some is wrong, and a browser
// runs nothing that has the wrong type.
var pageTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".mjs":  "text/javascript; charset=utf-8",
	".json": "application/json",
	".svg":  "image/svg+xml",
	".wasm": "application/wasm",
}

// static serves a game's pages.
type static struct {
	files fs.FS
	stall time.Duration
}

func (s static) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-cache")
	header.Set("Vary", "Accept-Encoding")

	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	if !fs.ValidPath(name) || strings.Contains("/"+name, "/.") || strings.Contains(name, `\`) {
		http.NotFound(w, r)
		return
	}
	contentType := typeOf(name)
	switch {
	case acceptsGzip(r) && s.isFile(name+".gz"):
		s.serve(w, r, name+".gz", contentType, "gzip")
	case s.isFile(name):
		s.serve(w, r, name, contentType, "")
	case s.isFile(name + "/index.html"):
		// Relative, because a proxy may serve us under a prefix.
		header.Set("Location", (&url.URL{Path: "./" + path.Base(name) + "/", RawQuery: r.URL.RawQuery}).String())
		w.WriteHeader(http.StatusTemporaryRedirect)
	default:
		http.NotFound(w, r)
	}
}

func (s static) isFile(name string) bool {
	info, err := fs.Stat(s.files, name)
	return err == nil && info.Mode().IsRegular()
}

func (s static) serve(w http.ResponseWriter, r *http.Request, name, contentType, encoding string) {
	file, err := s.files.Open(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer file.Close() //nolint:errcheck // it was only read
	content, tag, err := tagged(file)
	if err != nil {
		http.Error(w, "the file cannot be read", http.StatusInternalServerError)
		return
	}
	w.Header().Set("ETag", tag)
	w.Header().Set("Content-Type", contentType)
	http.ServeContent(&download{w, s.stall, encoding}, r, "", time.Time{}, content)
}

// tagged names a file by its bytes. Its time would not do: an embedded file has
// none, and some builds give every file the same.
func tagged(file fs.File) (content io.ReadSeeker, tag string, err error) {
	content, seeks := file.(io.ReadSeeker)
	if !seeks {
		data, err := io.ReadAll(file)
		if err != nil {
			return nil, "", err
		}
		content = bytes.NewReader(data)
	}
	hash := xxhash.New()
	if _, err := io.Copy(hash, content); err != nil {
		return nil, "", err
	}
	_, err = content.Seek(0, io.SeekStart)
	return content, fmt.Sprintf(`"%016x"`, hash.Sum64()), err
}

func typeOf(name string) string {
	extension := strings.ToLower(path.Ext(name))
	return cmp.Or(pageTypes[extension], mime.TypeByExtension(extension), "application/octet-stream")
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(strings.Join(r.Header.Values("Accept-Encoding"), ","), ",") {
		if name, options, err := mime.ParseMediaType(coding); err == nil && name == "gzip" {
			weight, err := strconv.ParseFloat(cmp.Or(options["q"], "1"), 64)
			return err == nil && weight > 0
		}
	}
	return false
}

// A download may take any time, so long as it moves.
type download struct {
	http.ResponseWriter
	stall    time.Duration
	encoding string
}

// WriteHeader names the encoding last. ServeContent would otherwise leave out the
// length, which a page needs to show its progress.
func (d *download) WriteHeader(status int) {
	if d.encoding != "" && (status == http.StatusOK || status == http.StatusPartialContent) {
		d.Header().Set("Content-Encoding", d.encoding)
	}
	d.ResponseWriter.WriteHeader(status)
}

func (d *download) Write(data []byte) (int, error) {
	_ = http.NewResponseController(d.ResponseWriter).SetWriteDeadline(time.Now().Add(d.stall)) // a closed socket fails the write too
	return d.ResponseWriter.Write(data)
}
