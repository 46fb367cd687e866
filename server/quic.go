package server

import (
	"context"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/retick/retick/internal/socket"
)

func (s *Server) serveQUIC(ctx context.Context, l *quic.Listener) {
	for {
		conn, err := l.Accept(ctx)
		if err != nil {
			return
		}
		go s.visit(ctx, &quicWire{socket.QUIC{Conn: conn}}, originOf(conn.RemoteAddr()))
	}
}

// A quicWire is a client's QUIC connection. Its stream exists only once the client has written to it.
type quicWire struct{ socket.QUIC }

func (w *quicWire) open() (err error) {
	w.Stream, err = w.Conn.AcceptStream(context.Background())
	return err
}

// hangUp leaves it to the client to close the connection, once it has read the stream to its end.
func (w *quicWire) hangUp() {
	_ = w.Stream.Close() // it fails only if the connection has
	<-w.Conn.Context().Done()
}

func quicSettings(timeout time.Duration) *quic.Config {
	c := socket.Settings()
	c.MaxIncomingStreams, c.KeepAlivePeriod, c.MaxIdleTimeout = 1, timeout, 2*timeout
	return c
}
