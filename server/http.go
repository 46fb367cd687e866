package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
)

// literalBrackets keeps an IPv6 address from being read as a class of characters.
var literalBrackets = strings.NewReplacer("[", `\[`, "]", `\]`)

// socketKey finds a request's net.Conn in its context.
type socketKey struct{}

func (s *Server) serveHTTP(ctx context.Context, l net.Listener) error {
	var accept websocket.AcceptOptions
	for _, origin := range s.config.Origins {
		accept.OriginPatterns = append(accept.OriginPatterns, literalBrackets.Replace(strings.TrimSuffix(origin, "/")))
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+signal.Path, func(w http.ResponseWriter, r *http.Request) { s.upgrade(ctx, w, r, &accept) })
	mux.HandleFunc("GET /healthz", s.reportHealth)
	if s.config.Metrics != nil {
		mux.Handle("GET /metrics", s.config.Metrics)
	}
	if s.config.Static != nil {
		mux.Handle("GET /", static{s.config.Static, stallTimeouts * s.config.Timeout})
	}

	web := &http.Server{
		Handler:        mux,
		ReadTimeout:    s.config.Timeout,
		WriteTimeout:   s.config.Timeout,
		MaxHeaderBytes: 16 << 10,
		ErrorLog:       slog.NewLogLogger(s.config.Logger.Handler(), slog.LevelDebug),
		ConnContext: func(_ context.Context, conn net.Conn) context.Context {
			if secured, ok := conn.(*tls.Conn); ok {
				conn = secured.NetConn() // which closes without waiting to say so
			}
			return context.WithValue(ctx, socketKey{}, conn)
		},
	}
	defer web.Close() //nolint:errcheck // it can only repeat that the listener is closed
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()

	l = s.limit(l)
	if s.config.Certificate != nil {
		l = tls.NewListener(l, &tls.Config{Certificates: []tls.Certificate{*s.config.Certificate}, NextProtos: []string{"http/1.1"}})
	}
	return web.Serve(l)
}

func (s *Server) reportHealth(w http.ResponseWriter, _ *http.Request) {
	var err error
	if s.rooms.draining.Load() {
		err = errors.New("draining")
	} else if s.config.Directory != nil {
		err = s.config.Directory.Err()
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func (s *Server) upgrade(ctx context.Context, w http.ResponseWriter, r *http.Request, accept *websocket.AcceptOptions) {
	if s.offer != "" {
		w.Header().Set(socket.Header, s.offer)
	}
	conn, err := websocket.Accept(w, r, accept)
	if err != nil {
		s.config.Logger.Debug("not a WebSocket", "from", r.RemoteAddr, "error", err)
		return
	}
	raw := r.Context().Value(socketKey{}).(net.Conn)
	web := &webWire{WebSocket: socket.NewWebSocket(conn), raw: raw}
	web.pingEvery(s.config.Timeout)
	// A goroutine of its own lets go of the request, and of the stack that parsed it.
	go s.visit(ctx, web, s.addresses.behindProxy(originOf(raw.RemoteAddr()), r.Header.Values("X-Forwarded-For")))
}

// A webWire is a client's WebSocket.
type webWire struct {
	*socket.WebSocket
	raw    net.Conn
	pinger *time.Timer
	heard  atomic.Bool // since the pinger last looked
}

func (w *webWire) Read() ([]byte, error) {
	defer w.heard.Store(true)
	return w.WebSocket.Read()
}

func (w *webWire) open() error { return nil }

func (w *webWire) Close() {
	w.pinger.Stop()
	_ = w.raw.Close() // nothing is left to lose
}

func (w *webWire) hangUp() { _ = w.Conn.Close(websocket.StatusNormalClosure, "") } // either way it is closed

// pingEvery finds quiet clients that have vanished, and keeps proxies from closing their connections.
func (w *webWire) pingEvery(interval time.Duration) {
	w.pinger = time.AfterFunc(time.Hour, func() {
		limited, cancel := context.WithTimeout(context.Background(), interval)
		defer cancel()
		if !w.heard.Swap(false) && w.Conn.Ping(limited) != nil {
			w.Close()
		} else {
			w.pinger.Reset(interval)
		}
	})
	w.pinger.Reset(interval)
}
