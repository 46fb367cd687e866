package lobby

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

// A socket is the browser's WebSocket, with the methods of the native one. The wrapper
// in coder/websocket would link net/http, and cannot close without the server's reply.
type socket struct {
	ws       js.Value
	handlers map[string]js.Func
	messages chan []byte
	ended    chan struct{}
	endOnce  sync.Once
	err      error // why it ended
}

func dial(ctx context.Context, url string) (*socket, error) {
	ws, err := newWebSocket(url)
	if err != nil {
		return nil, err
	}
	s := &socket{ws: ws, handlers: map[string]js.Func{}, messages: make(chan []byte, maxUnreadMessages), ended: make(chan struct{})}
	opened := make(chan struct{})
	s.on("onopen", func(js.Value) { close(opened) })
	s.on("onmessage", func(event js.Value) { s.receive(event.Get("data")) })
	s.on("onclose", func(js.Value) { s.end(errors.New("it hung up, or the network is down")) })
	select {
	case <-opened:
	case <-s.ended:
	case <-ctx.Done():
		s.close()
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

func (s *socket) on(name string, handle func(event js.Value)) {
	s.handlers[name] = js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	s.ws.Set(name, s.handlers[name])
}

func (s *socket) receive(data js.Value) {
	text := data.String() // a binary message becomes "<object>", which does not decode
	if len(text) > signal.MaxMessage {
		s.end(errTooBig)
		return
	}
	select {
	case s.messages <- []byte(text):
	default:
		s.end(errors.New("it sent more than could be read"))
	}
}

// read returns what came before the end first, because a refusal comes just before it.
func (s *socket) read() ([]byte, error) {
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

func (s *socket) write(data []byte) {
	if s.ws.Get("readyState").Equal(s.ws.Get("OPEN")) {
		s.ws.Call("send", string(data))
	}
}

func (s *socket) close() { s.end(errors.New("the connection was closed")) }

func (s *socket) end(cause error) {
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
