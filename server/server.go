// Package server is where players find each other. It gathers them in named
// rooms, hands out seats and a seed, lets in latecomers and spectators, and passes
// on the signals with which they connect to one another. A match's traffic does not
// pass through it. It can also serve a game's pages.
//
// Package lobby is its client.
package server

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/retick/retick/internal/signal"
)

// Config holds a server's settings. Zero stands for the default.
type Config struct {
	// Logger is told of rooms and refusals. By default nothing is logged.
	Logger *slog.Logger

	// MaxConnections is how many players may be connected: 4,096 by default.
	MaxConnections int

	// MaxRooms is how many rooms may exist: 1,024 by default.
	MaxRooms int

	// Timeout is how long a client may take to say hello, to take a message or to
	// answer a ping, and the time between pings: 10 s by default. The server's other
	// waits are in proportion to it.
	Timeout time.Duration

	// Grace is how long a seat is held for a player whose connection has dropped:
	// 20 s by default.
	Grace time.Duration

	// Vacancy, if set, is called once for each bot that a room wants, and again after
	// each Timeout in which none has come. It should have one join as a stand-in. Each
	// call has a goroutine of its own, for which Serve does not wait.
	Vacancy func(Vacancy)

	// Static, if set, holds files to serve at /.
	Static fs.FS

	// Origins lists hosts whose pages may connect, beside the server's own:
	// "example.com", "example.com:8080", "https://example.com" or "*.example.com".
	Origins []string
}

// A Server holds rooms, which all its listeners share.
type Server struct {
	config      Config
	rooms       *rooms
	rate        rate // of each connection
	accept      websocket.AcceptOptions
	listeners   atomic.Int64
	connections atomic.Int64
}

// New returns a server. It panics if a setting is negative.
func New(c Config) *Server {
	if c.MaxConnections < 0 || c.MaxRooms < 0 || c.Timeout < 0 || c.Grace < 0 {
		panic("server: a limit in Config is negative; use zero for the default")
	}
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.MaxConnections = cmp.Or(c.MaxConnections, 4096)
	c.MaxRooms = cmp.Or(c.MaxRooms, 1024)
	c.Timeout = cmp.Or(c.Timeout, 10*time.Second)
	c.Grace = cmp.Or(c.Grace, 20*time.Second)
	s := &Server{config: c, rooms: newRooms(c), rate: connectionRate}
	for _, origin := range c.Origins {
		s.accept.OriginPatterns = append(s.accept.OriginPatterns, literalBrackets.Replace(strings.TrimSuffix(origin, "/")))
	}
	return s
}

// literalBrackets keeps an IPv6 address from being read as a class of characters.
var literalBrackets = strings.NewReplacer("[", `\[`, "]", `\]`)

// spareSockets lets a full server say that it is full, instead of hanging up.
const spareSockets = 64

// socketKey finds a request's net.Conn in its context.
type socketKey struct{}

// Serve accepts players until ctx ends or the listener fails. It then closes the
// listener and every connection, and waits for them. The error is nil if ctx ended.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	serving, stop := context.WithCancel(ctx)
	defer stop()
	s.listeners.Add(1)
	defer func() {
		if s.listeners.Add(-1) == 0 {
			s.rooms.closeAll() // nobody can come back to a held seat
		}
	}()

	// http.Server forgets a connection once it is a WebSocket, so each handler
	// holds this for reading, and Serve takes it for good at the end.
	var handlers sync.RWMutex
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+signal.Path, func(w http.ResponseWriter, r *http.Request) {
		if handlers.TryRLock() {
			defer handlers.RUnlock()
			s.serveSignalling(w, r)
		}
	})
	if s.config.Static != nil {
		mux.Handle("GET /", static{s.config.Static, stallTimeouts * s.config.Timeout})
	}

	web := &http.Server{
		Handler:        mux,
		ReadTimeout:    s.config.Timeout,
		WriteTimeout:   s.config.Timeout,
		MaxHeaderBytes: 16 << 10,
		ErrorLog:       slog.NewLogLogger(s.config.Logger.Handler(), slog.LevelWarn),
		ConnContext: func(_ context.Context, socket net.Conn) context.Context {
			return context.WithValue(serving, socketKey{}, socket)
		},
	}
	var closer sync.WaitGroup
	closer.Go(func() {
		<-serving.Done()
		_ = web.Close() // it can only repeat that the listener is closed
		handlers.Lock()
	})

	err := web.Serve(limitListener(l, s.config.MaxConnections+spareSockets))
	stop()
	closer.Wait()
	if ctx.Err() == nil {
		return fmt.Errorf("accepting connections: %w", err)
	}
	return nil
}

func (s *Server) serveSignalling(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, &s.accept)
	if err != nil {
		s.config.Logger.Debug("not a WebSocket", "from", r.RemoteAddr, "error", err)
		return
	}
	conn.SetReadLimit(signal.MaxMessage)
	socket := r.Context().Value(socketKey{}).(net.Conn)
	c := newClient(conn, socket, s.config)

	full := s.connections.Add(1) > int64(s.config.MaxConnections)
	defer s.connections.Add(-1)
	c.run(r.Context(), func() error {
		if full {
			return refuse(signal.Busy, "it has reached its limit of %d connections", s.config.MaxConnections)
		}
		return s.converse(r.Context(), c)
	})
}
