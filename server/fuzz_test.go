package server

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
)

// A puppet is a connection in memory, which keeps what the server writes.
type puppet struct {
	first  signal.Message
	in     chan []byte
	closed chan struct{}
	close  func()

	mu      sync.Mutex
	written [][]byte
}

func newPuppet() *puppet {
	p := &puppet{in: make(chan []byte, maxScript), closed: make(chan struct{})}
	p.close = sync.OnceFunc(func() { close(p.closed) })
	return p
}

func (p *puppet) Read() ([]byte, error) {
	select {
	case record := <-p.in:
		return record, nil
	case <-p.closed:
		return nil, io.EOF
	}
}

func (p *puppet) Write(record []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.written = append(p.written, bytes.Clone(record))
	return nil
}

func (p *puppet) take() (records [][]byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	records, p.written = p.written, nil
	return records
}

func (p *puppet) isClosed() bool {
	select {
	case <-p.closed:
		return true
	default:
		return false
	}
}

func (p *puppet) WriteDatagram(record []byte) error { return p.Write(record) }
func (*puppet) ReadDatagram() ([]byte, error)       { return nil, errors.ErrUnsupported }
func (*puppet) Via() string                         { return socket.ViaWebSocket }
func (p *puppet) Close()                            { p.close() }
func (*puppet) open() error                         { return nil }
func (p *puppet) hangUp()                           { p.close() }

const (
	maxScript      = 64 // records
	goodCredential = "friend"
)

// A theatre plays a script. The low two bits of the byte before each record say who sends it, the
// next has that one connect anew, and the one after has some seconds pass first.
type theatre struct {
	*Server
	t       *testing.T
	puppets [4]*puppet
	places  [4]signal.Place // the latest of each
	code    string
	link    uint64          // the newest
	tokens  map[string]bool // that the server has given
	seen    map[string]bool // the kinds of record that it has sent
}

func playScript(t *testing.T, certificate *tls.Certificate, script []byte) (seen map[string]bool) {
	seen = map[string]bool{}
	synctest.Test(t, func(t *testing.T) {
		s := &theatre{t: t, tokens: map[string]bool{}, seen: seen, Server: New(Config{
			Certificate: certificate, Grace: 5 * time.Second, Shared: SharedConfig{OperatorToken: operatorToken},
			Authenticate: func(_ context.Context, v Visitor) (string, error) {
				if v.Credential != "" && v.Credential != goodCredential {
					return "", errors.New("a stranger")
				}
				return "", nil
			},
		})}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		records := mutate.Split(script)
		for _, record := range records[:min(len(records), maxScript)] {
			s.perform(ctx, record[0], record[1:])
		}
		stop()
		time.Sleep(time.Minute)
		s.rooms.closeAll()
		s.rooms.requireEmpty(t)
		require.Zero(t, s.connections.Load()+s.players.Load()+int64(s.spaces.count()))
	})
	return seen
}

func (s *theatre) perform(ctx context.Context, head byte, record []byte) {
	who := head & 3
	if head&4 != 0 && s.puppets[who] != nil {
		s.puppets[who].Close()
	}
	if head&8 != 0 {
		time.Sleep(3 * time.Second)
	}
	s.review()

	// These are for the server to choose, so a script could not know them.
	place := s.places[who]
	record = []byte(strings.NewReplacer(
		"$T", place.Token, "$S", fmt.Sprint(place.Seed), "$M", fmt.Sprint(place.Member), "$C", s.code, "$L", fmt.Sprint(s.link),
	).Replace(string(record)))
	if p := s.puppets[who]; p == nil || p.isClosed() {
		s.puppets[who] = newPuppet()
		s.puppets[who].first, _ = signal.Decode(record)
		go s.visit(ctx, s.puppets[who], origin{netip.AddrFrom4([4]byte{192, 0, 2, who})})
	}
	s.puppets[who].in <- record[:min(len(record), signal.MaxMessage)]
	time.Sleep(20 * time.Millisecond)
	s.review()
}

// review holds all that the server has written to what a client asks of it.
func (s *theatre) review() {
	synctest.Wait()
	for who, p := range s.puppets {
		if p == nil {
			continue
		}
		for _, record := range p.take() {
			require.LessOrEqual(s.t, len(record), signal.MaxMessage)
			if record[0] == '{' {
				s.reviewMessage(who, record)
			} else if s.seen[fmt.Sprint(record[0])] = true; record[0] == signal.Bundle {
				require.NoError(s.t, signal.ReadBundle(record, func(uint64, signal.Address, []byte) {}))
			}
		}
	}
}

func (s *theatre) reviewMessage(who int, record []byte) {
	m, err := signal.Decode(record)
	require.NoError(s.t, err)
	s.seen[string(m.Type)] = true
	switch first := s.puppets[who].first; {
	case m.Type == signal.Refused:
	case first.Type == signal.Visit && first.Token != "":
		require.Equal(s.t, operatorToken, first.Token, "it has let in an operator")
	case first.Type == signal.Hello && first.Resume != 0:
		require.True(s.t, s.tokens[first.Token], "it has resumed with a token that it did not give")
		s.seen["resumed"] = true
	default:
		require.Contains(s.t, []string{"", goodCredential}, first.Credential, "it has let in a stranger")
	}
	if m.Gathering != nil {
		require.NoError(s.t, m.Gathering.Check())
		s.code = m.Gathering.Code
	}
	if v := m.View; v != nil {
		require.NoError(s.t, v.Check(signal.Request{Watch: s.puppets[who].first.Watch || v.Place.Seat == signal.Spectator}))
		for _, l := range v.Links {
			s.link = max(s.link, l.ID)
		}
		if v.Entered() {
			s.places[who], s.tokens[v.Place.Token] = v.Place, true
		}
	}
	for _, l := range m.Rooms {
		require.NoError(s.t, l.Check())
	}
}

func conversations() (scripts [][]byte) {
	const hello = `{"version":1,"type":"hello","game":"g",`
	for _, lines := range [][]string{{
		`0` + hello + `"room":"r","players":2,"open":true,"listed":true,"credential":"friend"}`,
		`1` + hello + `"join":"$C","open":true,"name":"Bo"}`,
		`0{"type":"signal","link":$L,"kind":"offer","text":"v=0"}`, `0{"type":"linked","link":$L}`, `1{"type":"linked","link":$L}`,
		"0" + string(bundle(9, signal.Address{Seats: 2}, "datagram")), "1" + string(signal.EncodeFrame(1, []byte("frame"))),
		`5` + hello + `"room":"r","players":2,"token":"$T","resume":$M,"seed":"$S"}`,
		`2` + hello + `"room":"r","watch":true,"open":true}`, `1{"type":"leave"}`,
		`3` + hello + `"room":"r","players":2,"open":true,"confirms":true}`, `3{"type":"linked","link":$L}`, `8{"type":"linked","link":$L}`, `3{"type":"confirm"}`,
	}, {
		`0` + hello + `"queue":true,"players":3,"min_players":2,"ready":true,"path":"relay"}`,
		`1` + hello + `"queue":true,"players":3,"min_players":2}`, `1{"type":"change","ready":true,"data":"AQ=="}`,
		`0{"type":"unreachable","link":$L}`, `2{"version":1,"type":"list","game":"g"}`, `1{"type":"ping"}`,
		`3` + hello + `"room":"h","players":1,"hosted":true,"seats":4,"open":true,"password":"p"}`,
	}, {
		`0{"version":1,"type":"visit","room":"r","token":"` + operatorToken + `"}`, "0\x04\x12\x20{}", "0\x05\x02\x21\x00",
		`1{"version":1,"type":"visit","room":"r","game":"g","credential":"friend"}`, `2` + hello + `"room":"r","players":2,"credential":"foe"}`,
	}} {
		var records [][]byte
		for _, line := range lines {
			records = append(records, []byte(line))
		}
		scripts = append(scripts, mutate.Join(records...))
	}
	return scripts
}

func TestTheSeedsOfTheFuzzerDrawEveryKindOfAnswer(t *testing.T) {
	seen := map[string]bool{}
	for _, script := range conversations() {
		maps.Copy(seen, playScript(t, nil, script))
	}
	assert.Subset(t, slices.Collect(maps.Keys(seen)), []string{"1", "2", "4", "waiting", "update", "signal", "pong", "rooms", "admitted", "refused", "resumed"})
}

func FuzzConversations(f *testing.F) {
	certificate, err := selfSign(Config{})
	require.NoError(f, err)
	mutate.Seed(f, 150, conversations()...)
	f.Fuzz(func(t *testing.T, script []byte) { playScript(t, certificate, script) })
}
