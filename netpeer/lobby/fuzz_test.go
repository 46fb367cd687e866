package lobby

import (
	"bytes"
	"io"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/internal/relay"
)

func FuzzAddresses(f *testing.F) {
	const key = "0123456789abcdef0123456789ABCDEF0123456789abcdef0123456789abcdef"
	for _, server := range mutate.Of(200, "localhost:7420", "[::1]:80", "wss://game.test/play/", "http://u:p@game.test:8080/a%2Fb/signal?x=1#y") {
		f.Add(server, "", "abc-234")
	}
	for _, typed := range mutate.Of(100, key, "01:23 "+key[4:], "ａｂｃ 234") {
		f.Add("localhost:7420", typed, typed)
	}
	f.Fuzz(func(t *testing.T, server, fingerprint, code string) {
		c := Config{Server: server, Fingerprint: fingerprint, Code: code}
		if err := c.Validate(); err != nil {
			require.Equal(t, signal.Printable(err.Error()), err.Error())
		} else {
			require.Regexp(t, `^[2-9A-HJ-NP-Z]{6}$`, c.request().Join)
		}
		target, err := c.target()
		if err != nil {
			return
		}
		require.Contains(t, []string{"ws", "wss"}, target.URL.Scheme)
		require.True(t, strings.HasSuffix(target.URL.Path, signal.Path) && target.URL.Hostname() != "", target.URL)
		require.Equal(t, fingerprint == "", len(target.Fingerprint) != len(key))
		again, err := Config{Server: target.URL.String(), Fingerprint: target.Fingerprint}.target()
		require.NoError(t, err)
		require.Equal(t, target.URL.String()+target.Fingerprint, again.URL.String()+again.Fingerprint)
	})
}

// A recital is a socket that reads a script.
type recital struct {
	socket.Socket
	records [][]byte
}

func (r *recital) Read() (record []byte, err error) {
	if len(r.records) == 0 {
		return nil, io.EOF
	}
	record, r.records = r.records[0], r.records[1:]
	return record, nil
}

// FuzzServer has a client read what a server says and relays.
func FuzzServer(f *testing.F) {
	seats := []signal.Occupant{{Name: "Ann"}, {Name: "Bo"}, {}}
	update := func(place signal.Place, links ...signal.Link) []byte {
		return signal.Message{Type: signal.Update, View: &signal.View{
			Place: place, Links: links, Occupants: seats, Founding: &signal.Founding{Vacant: []int{2}}, ICE: signal.ICE{Address: ":7", Username: "u"},
		}}.Encode()
	}
	var bundles signal.Bundles
	bundles.Add(0, signal.Address{Route: 1}, []byte("datagram"))
	place, ready := signal.Place{Member: 1, Room: "r"}, signal.Link{ID: 1, Seat: 1, Ready: true, Route: 1}
	seed := mutate.Join(
		signal.Message{Type: signal.Waiting, Gathering: &signal.Gathering{Room: "r", Players: 3, Occupants: seats[:1]}}.Encode(),
		update(signal.Place{}, signal.Link{ID: 1, Seat: 1}), update(place, ready),
		slices.Collect(bundles.Records())[0], signal.EncodeFrame(1, []byte("\x12message")), signal.EncodeCredit(1, 100),
		[]byte(`{"type":"signal","link":1,"kind":"offer"}`), []byte(`{"type":"ping"}`),
		update(place, signal.Link{ID: 2, Seat: signal.Spectator, Ready: true, Route: 2}),
		[]byte(`{"type":"refused","code":"moved","text":"localhost:1"}`),
	)
	mutate.Seed(f, 200, seed)
	f.Fuzz(func(t *testing.T, script []byte) {
		synctest.Test(t, func(t *testing.T) {
			entered, heard := hearServer(t, script)
			if bytes.Equal(script, seed) {
				require.True(t, entered)
				require.Equal(t, "datagrammessage", heard)
			}
		})
	})
}

func hearServer(t *testing.T, script []byte) (entered bool, heard string) {
	r := &Room{}
	c, m := &r.server, &r.mesh
	*m = mesh{server: &c.outbox, news: conduit.NewBell(), peers: map[uint64]*peer{}, open: map[*link]int{}}
	c.target.URL, c.request, c.mesh = &url.URL{Host: "localhost:1"}, signal.Request{Join: "ABC234", Open: true}, m
	exchange, s := relay.New(socket.ViaWebSocket, c.post), &recital{records: mutate.Split(script)}
	m.connect(exchange, "localhost", socket.ViaWebSocket)

	var err, errEntry error
	for err == nil {
		said := c.read(s, exchange)
		if said.View != nil {
			for i := range said.View.Links {
				said.View.Links[i].Way = signal.Relayed // any other would open sockets
			}
		}
		if err = said.err; err == nil {
			err = c.take(said.Message)
		}
		if !entered && m.view.Entered() {
			entered, errEntry = true, r.enter()
		}
	}
	require.Equal(t, signal.Printable(err.Error()), err.Error())
	require.LessOrEqual(t, len(m.peers), signal.MaxPlayers+signal.MaxSpectators)
	if entered && errEntry == nil {
		require.True(t, r.Seat >= 0 && r.Seat < len(r.Links) && r.Links[r.Seat] == nil)
		m.iceServers(signal.ThroughTURN, true)
	}
	for _, l := range slices.DeleteFunc(r.Links, func(l netpeer.Link) bool { return l == nil }) {
		for event, ok := l.Receive(); ok; event, ok = l.Receive() {
			heard += string(event.Data)
		}
	}
	require.LessOrEqual(t, len(heard), len(script))

	// The bubble fails if this leaves any goroutine behind.
	m.disconnect()
	m.loseServer(err)
	_ = m.close()
	return entered, heard
}
