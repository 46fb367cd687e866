package socket

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall/js"

	"github.com/retick/retick/internal/signal"
)

// maxUnreadMessages is far more than can gather, since the reader runs between events.
const maxUnreadMessages = 1024

// maxBuffered is how many bytes the browser may hold before datagrams are dropped.
const maxBuffered = 128 << 10

// A browserSocket is the browser's WebSocket. The wrapper in coder/websocket would link
// net/http, and cannot close without the server's reply.
type browserSocket struct {
	ws       js.Value
	handlers map[string]js.Func
	messages chan []byte
	ended    chan struct{}
	endOnce  sync.Once
	err      error // why it ended
}

// Dial connects to a server.
func Dial(ctx context.Context, t Target) (Socket, error) {
	if t.Via == ViaQUIC || t.Fingerprint != "" && t.URL.Scheme == "ws" {
		return nil, errors.New("a browser has no QUIC, and so no use for a fingerprint")
	}
	ws, err := newWebSocket(t.URL.String())
	if err != nil {
		return nil, err
	}
	ws.Set("binaryType", "arraybuffer")
	s := &browserSocket{ws: ws, handlers: map[string]js.Func{}, messages: make(chan []byte, maxUnreadMessages), ended: make(chan struct{})}
	opened := make(chan struct{})
	s.on("onopen", func(js.Value) { close(opened) })
	s.on("onmessage", func(event js.Value) { s.receive(event.Get("data")) })
	s.on("onclose", func(js.Value) { s.end(errors.New("it hung up, or the network is down")) })
	select {
	case <-opened:
	case <-s.ended:
	case <-ctx.Done():
		s.Close()
		return nil, ctx.Err()
	}
	select {
	case <-opened: // if it has also ended, there may be a refusal to read
		return s, nil
	default: // a browser hides the cause from the page
		return nil, errors.New("it is down, or does not accept pages from this site")
	}
}

// newWebSocket catches what the browser throws, as at ws:// from a page served over https.
func newWebSocket(url string) (ws js.Value, err error) {
	constructor := js.Global().Get("WebSocket")
	if constructor.Type() != js.TypeFunction {
		return ws, errors.New("there is no WebSocket here")
	}
	defer func() {
		if thrown := recover(); thrown != nil {
			refusal, ok := thrown.(js.Error)
			if !ok {
				panic(thrown)
			}
			err = fmt.Errorf("the browser will not connect to it: %s", refusal.Get("message").String())
		}
	}()
	return constructor.New(url), nil
}

func (s *browserSocket) on(name string, handle func(event js.Value)) {
	s.handlers[name] = js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	s.ws.Set(name, s.handlers[name])
}

func (s *browserSocket) receive(data js.Value) {
	var record []byte
	if data.Type() == js.TypeString {
		record = []byte(data.String())
	} else {
		view := js.Global().Get("Uint8Array").New(data)
		record = make([]byte, min(view.Length(), signal.MaxMessage+1))
		js.CopyBytesToGo(record, view)
	}
	if len(record) > signal.MaxMessage {
		s.end(ErrTooBig)
		return
	}
	select {
	case s.messages <- record:
	default:
		s.end(errors.New("it sent more than could be read"))
	}
}

// Read returns what came before the end first, because a refusal comes just before it.
func (s *browserSocket) Read() ([]byte, error) {
	select {
	case data := <-s.messages:
		return data, nil
	case <-s.ended:
	}
	if len(s.messages) > 0 {
		return <-s.messages, nil
	}
	return nil, s.err
}

func (s *browserSocket) Write(record []byte) error {
	switch {
	case !s.ws.Get("readyState").Equal(s.ws.Get("OPEN")):
		return errors.New("the connection is closed")
	case !isText(record):
		view := js.Global().Get("Uint8Array").New(len(record))
		js.CopyBytesToJS(view, record)
		s.ws.Call("send", view)
	default:
		s.ws.Call("send", string(record))
	}
	return nil
}

func (s *browserSocket) ReadDatagram() ([]byte, error) { return nil, errors.ErrUnsupported }

func (s *browserSocket) WriteDatagram(record []byte) error {
	if s.ws.Get("bufferedAmount").Int() > maxBuffered {
		return nil
	}
	return s.Write(record)
}

func (s *browserSocket) Via() string { return ViaWebSocket }

// Cause has nothing to drop from a browser's errors.
func Cause(err error) error { return err }

func (s *browserSocket) Close() { s.end(errors.New("the connection was closed")) }

func (s *browserSocket) end(cause error) {
	s.endOnce.Do(func() {
		for name, handler := range s.handlers {
			s.ws.Set(name, js.Null())
			handler.Release()
		}
		s.ws.Call("close")
		s.err = cause
		close(s.ended)
	})
}
