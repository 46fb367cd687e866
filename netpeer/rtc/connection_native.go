//go:build !js

package rtc

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"errors"
	"time"

	"github.com/pion/webrtc/v4"

	"github.com/retick/retick/internal/conduit"
)

// A stack makes a link's connections, all with one key.
type stack struct{ certificate *webrtc.Certificate }

func newStack(context.Context) (*stack, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	certificate, err := webrtc.GenerateCertificate(key)
	return &stack{certificate}, err
}

// newPeer opens no socket: that waits for a local description.
func (c Config) newPeer(certificates ...webrtc.Certificate) (*webrtc.PeerConnection, error) {
	config := webrtc.Configuration{Certificates: certificates}
	for _, s := range c.ICEServers {
		config.ICEServers = append(config.ICEServers,
			webrtc.ICEServer{URLs: []string{s.URL}, Username: s.Username, Credential: s.Password})
	}
	if c.RelayOnly {
		config.ICETransportPolicy = webrtc.ICETransportPolicyRelay
	}
	return c.api().NewPeerConnection(config)
}

func checkServer(s ICEServer) error {
	peer, err := Config{ICEServers: []ICEServer{s}}.newPeer()
	if err != nil {
		return err
	}
	return peer.Close()
}

// A pionConnection is a connection outside browsers.
type pionConnection struct {
	peer                       *webrtc.PeerConnection
	datagrams, frames, thrifty *webrtc.DataChannel
	unacknowledged             gauge // of thrifty
	relayOnly                  bool
}

func (s *stack) connect(p *path, config Config) (connection, error) {
	peer, err := config.newPeer(*s.certificate)
	if err != nil {
		return nil, err
	}
	create := func(id uint16, resends *uint16, deliver func([]byte)) *webrtc.DataChannel {
		channel, failure := peer.CreateDataChannel("", &webrtc.DataChannelInit{
			Negotiated: new(true), ID: &id, Ordered: new(resends == nil), MaxRetransmits: resends,
		})
		if err = errors.Join(err, failure); err == nil {
			channel.OnOpen(p.onChannelOpen)
			channel.OnMessage(func(m webrtc.DataChannelMessage) { deliver(m.Data) })
		}
		return channel
	}
	c := &pionConnection{
		peer:      peer,
		relayOnly: config.RelayOnly,
		datagrams: create(channelDatagrams, new(uint16(0)), p.OnDatagram),
		frames:    create(channelFrames, nil, p.OnFrame),
		thrifty:   create(channelThrifty, new(uint16(1)), p.OnDatagram),
	}
	if err != nil {
		return nil, errors.Join(err, peer.Close())
	}
	c.frames.SetBufferedAmountLowThreshold(messageWindow / 2)
	c.frames.OnBufferedAmountLow(p.OnFrameRoom)

	// The channel reports its end after its last frame. The connection's own
	// report could overtake frames that have arrived.
	c.frames.OnClose(func() { p.onEnd(conduit.ErrHungUp) })
	peer.OnConnectionStateChange(func(state webrtc.PeerConnectionState) {
		if state == webrtc.PeerConnectionStateFailed {
			p.onEnd(errNoAnswer)
		}
	})
	peer.OnICECandidate(func(candidate *webrtc.ICECandidate) {
		if candidate == nil {
			p.onCandidate("")
		} else {
			p.onCandidate(candidate.ToJSON().Candidate)
		}
	})
	return c, nil
}

func (c *pionConnection) describe(_ context.Context, kind SignalKind) (string, error) {
	var description webrtc.SessionDescription
	var err error
	if kind == KindOffer {
		description, err = c.peer.CreateOffer(nil)
	} else {
		description, err = c.peer.CreateAnswer(nil)
	}
	if err != nil {
		return "", err
	}
	return description.SDP, c.peer.SetLocalDescription(description)
}

func (c *pionConnection) accept(_ context.Context, kind SignalKind, description string) error {
	return c.peer.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.NewSDPType(string(kind)), SDP: description})
}

func (c *pionConnection) addCandidate(_ context.Context, candidate string) error {
	return c.peer.AddICECandidate(webrtc.ICECandidateInit{Candidate: candidate})
}

func (c *pionConnection) DatagramRoom() int {
	return datagramWindow - int(c.datagrams.BufferedAmount()+c.thrifty.BufferedAmount())
}

func (c *pionConnection) FrameRoom() bool {
	return c.frames.ReadyState() == webrtc.DataChannelStateOpen && c.frames.BufferedAmount() < messageWindow
}

func (c *pionConnection) Via() string {
	pair, _ := c.peer.SCTP().Transport().ICETransport().GetSelectedCandidatePair() // there is none once it has closed
	if c.relayOnly || pair != nil && (pair.Local.Typ == webrtc.ICECandidateTypeRelay || pair.Remote.Typ == webrtc.ICECandidateTypeRelay) {
		return viaTURN
	}
	return viaWebRTC
}

// maxAckWait is above a slow round trip and a delayed acknowledgement.
const maxAckWait = 400 * time.Millisecond

// SendDatagram prefers the thrifty channel. pion gives up on a datagram that is never
// to be resent as it sends it, and then answers every acknowledgement with a notice of
// that, which is acknowledged in turn. But the thrifty channel would resend a whole
// outage's datagrams at its end, so it is used only while acknowledgements come.
func (c *pionConnection) SendDatagram(data []byte) {
	buffered, now := int(c.thrifty.BufferedAmount()), time.Now()
	if c.unacknowledged.wait(buffered, now) > maxAckWait {
		c.send(c.datagrams, data)
		return
	}
	c.unacknowledged.add(len(data), buffered, now)
	c.send(c.thrifty, data)
}

func (c *pionConnection) SendFrame(frame []byte) { c.send(c.frames, frame) }

func (c *pionConnection) send(channel *webrtc.DataChannel, data []byte) {
	// Only a closing channel refuses a send. Closing the rest makes the reliable one
	// report its end, after the frames that it still holds.
	if channel.Send(data) != nil {
		c.close()
	}
}

// close ignores errors, which are only echoes of why the path ended.
func (c *pionConnection) close() { _ = c.peer.Close() }
