package server

import (
	"net"
	"sync"
)

// A limitedListener hangs up on connections beyond a number. Leaving them in the
// kernel's queue would keep their players waiting without a word.
type limitedListener struct {
	net.Listener
	slots chan struct{}
}

func limitListener(l net.Listener, limit int) net.Listener {
	return limitedListener{l, make(chan struct{}, limit)}
}

func (l limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		select {
		case l.slots <- struct{}{}:
			return &limitedConn{conn, sync.OnceFunc(func() { <-l.slots })}, nil
		default:
			_ = conn.Close() // nothing was written
		}
	}
}

type limitedConn struct {
	net.Conn
	freeSlot func()
}

func (c *limitedConn) Close() error {
	c.freeSlot()
	return c.Conn.Close()
}
