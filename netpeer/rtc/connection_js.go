package rtc

import (
	"context"
	"errors"
	"fmt"
	"syscall/js"
	"time"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/netpeer"
)

// A browser chooses its own addresses, timeouts and congestion control.

func peerClass() js.Value { return js.Global().Get("RTCPeerConnection") }

func checkPlatform(Config) error {
	if peerClass().Type() != js.TypeFunction {
		return errors.New("this browser has no WebRTC, or has it turned off")
	}
	return nil
}

func checkServer(s ICEServer) error {
	return try(func() { peerClass().New(Config{ICEServers: []ICEServer{s}}.settings()).Call("close") })
}

func (c Config) settings() js.Value {
	servers := js.Global().Get("Array").New()
	for _, s := range c.ICEServers {
		servers.Call("push", object{"urls": s.URL, "username": s.Username, "credential": s.Password})
	}
	settings := js.ValueOf(object{"iceServers": servers})
	if c.RelayOnly {
		settings.Set("iceTransportPolicy", "relay")
	}
	return settings
}

// A stack makes a link's connections, all with one key.
type stack struct{ certificate js.Value }

func newStack(ctx context.Context) (*stack, error) {
	certificate, err := await(ctx, peerClass(), "generateCertificate", object{"name": "ECDSA", "namedCurve": "P-256"})
	return &stack{certificate}, err
}

// A browserConnection is a connection on the browser's own RTCPeerConnection. The
// browser delivers events one at a time and in order, and they are handled on the spot.
type browserConnection struct {
	path                    *path
	peer, datagrams, frames js.Value
	listeners               listeners
	bytes                   byteBridge
	unsent                  gauge // of datagrams
	via                     string
}

func (s *stack) connect(p *path, config Config) (connection, error) {
	c := &browserConnection{path: p, bytes: newByteBridge(), via: viaWebRTC}
	if config.RelayOnly {
		c.via = viaTURN
	}
	settings := config.settings()
	settings.Set("certificates", js.Global().Get("Array").Call("of", s.certificate))
	if err := try(func() { c.peer = peerClass().New(settings) }); err != nil {
		return nil, err
	}
	if err := try(c.wire); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *browserConnection) wire() {
	p := c.path
	c.datagrams = c.create(object{"id": channelDatagrams, "ordered": false, "maxRetransmits": 0}, p.OnDatagram)
	c.frames = c.create(object{"id": channelFrames}, p.OnFrame)
	c.create(object{"id": channelThrifty, "ordered": false, "maxRetransmits": 1}, p.OnDatagram)

	c.frames.Set("bufferedAmountLowThreshold", messageWindow/2)
	c.listeners.add(c.frames, "bufferedamountlow", func(js.Value) { p.OnFrameRoom() })
	c.listeners.add(c.frames, "close", func(js.Value) { p.onEnd(conduit.ErrHungUp) })
	c.listeners.add(c.peer, "connectionstatechange", func(js.Value) {
		if c.peer.Get("connectionState").String() == "failed" {
			p.onEnd(errNoAnswer)
		}
	})
	c.listeners.add(c.peer, "icecandidate", func(event js.Value) {
		if found := event.Get("candidate"); !found.Truthy() {
			p.onCandidate("")
		} else if text := found.Get("candidate").String(); text != "" {
			p.onCandidate(text)
		}
	})
}

func (c *browserConnection) create(options object, deliver func([]byte)) js.Value {
	options["negotiated"] = true
	channel := c.peer.Call("createDataChannel", "", options)
	channel.Set("binaryType", "arraybuffer")
	c.listeners.add(channel, "open", func(js.Value) { c.path.onChannelOpen() })
	c.listeners.add(channel, "message", func(event js.Value) { deliver(c.bytes.toGo(event.Get("data"))) })
	return channel
}

func (c *browserConnection) describe(ctx context.Context, _ SignalKind) (string, error) {
	// With no argument the browser makes whichever is due.
	if _, err := await(ctx, c.peer, "setLocalDescription"); err != nil {
		return "", err
	}
	return c.peer.Get("localDescription").Get("sdp").String(), nil
}

func (c *browserConnection) accept(ctx context.Context, kind SignalKind, description string) error {
	_, err := await(ctx, c.peer, "setRemoteDescription", object{"type": string(kind), "sdp": description})
	return err
}

func (c *browserConnection) addCandidate(ctx context.Context, candidate string) error {
	// Browsers insist on being told the section, though there is only one.
	_, err := await(ctx, c.peer, "addIceCandidate", object{"candidate": candidate, "sdpMLineIndex": 0})
	return err
}

// Via does not tell a TURN server that the browser chose by itself.
func (c *browserConnection) Via() string { return c.via }

func buffered(channel js.Value) int { return channel.Get("bufferedAmount").Int() }

// maxSendWait is how long the browser may sit on a datagram before later ones are
// dropped. It is not zero because a browser reports a send only in a later task.
const maxSendWait = 100 * time.Millisecond

func (c *browserConnection) DatagramRoom() int {
	held := buffered(c.datagrams)
	if c.unsent.wait(held, time.Now()) > maxSendWait {
		return 0
	}
	return datagramWindow - held
}

func (c *browserConnection) FrameRoom() bool {
	return isOpen(c.frames) && buffered(c.frames) < messageWindow
}

func (c *browserConnection) SendDatagram(data []byte) {
	if isOpen(c.datagrams) {
		c.unsent.add(len(data), buffered(c.datagrams), time.Now())
		c.send(c.datagrams, data)
	}
}

func (c *browserConnection) SendFrame(frame []byte) { c.send(c.frames, frame) }

func isOpen(channel js.Value) bool { return channel.Get("readyState").String() == "open" }

func (c *browserConnection) send(channel js.Value, data []byte) {
	if err := try(func() { channel.Call("send", c.bytes.toJS(data)) }); err != nil {
		c.path.onEnd(fmt.Errorf("%w: the browser refused a send: %w", netpeer.ErrLost, err))
		c.peer.Call("close") // no later frame may follow a lost one
	}
}

func (c *browserConnection) close() {
	c.listeners.release()
	c.peer.Call("close")
}
