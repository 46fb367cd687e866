package play

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/linktest"
	"github.com/retick/retick/netpeer/simnet"
)

// impairedPair is a perfect link, of which a match has impaired end A.
func impairedPair(t *testing.T, latency time.Duration, loss float64) (*Match, linktest.Pair) {
	m, net := &Match{wiring: wiring{weather: weather{rand: fixed.NewRand(1, 1)}}}, simnet.New(1)
	require.NoError(t, m.Impair(latency, loss))
	a, b := net.Pair(simnet.Conditions{})
	link := &impaired{Link: a, weather: &m.weather}
	return m, linktest.Pair{A: link, B: b, Sleep: func(d time.Duration) {
		m.weather.now = m.weather.now.Add(d)
		link.Flush() // as its session does on every tick
		net.AdvanceTo(net.Now() + d)
	}}
}

func TestAnImpairedLinkKeepsTheContract(t *testing.T) {
	for _, latency := range []time.Duration{0, 80 * time.Millisecond} {
		linktest.Run(t, func(t *testing.T) linktest.Pair {
			_, pair := impairedPair(t, latency, latency.Seconds())
			return pair
		})
	}
}

func drain(link netpeer.Link) (data []byte) {
	for event, ok := link.Receive(); ok; event, ok = link.Receive() {
		data = append(data, event.Data...)
	}
	return data
}

func TestLatencyIsAddedToTheRoundTrip(t *testing.T) {
	_, pair := impairedPair(t, 100*time.Millisecond, 0)
	require.NoError(t, pair.A.SendDatagram([]byte{1}))
	took := time.Duration(0)
	for ; len(drain(pair.A)) == 0 && took < time.Second; took += time.Millisecond {
		pair.Sleep(time.Millisecond)
		if data := drain(pair.B); data != nil {
			require.NoError(t, pair.B.SendDatagram(data))
			pair.B.Flush()
		}
	}
	assert.Equal(t, 100*time.Millisecond, took)
}

func TestDatagramsAreLostEachWay(t *testing.T) {
	_, pair := impairedPair(t, 0, 0.25)
	for from, to := range map[netpeer.Link]netpeer.Link{pair.A: pair.B, pair.B: pair.A} {
		arrived := 0
		for range 4000 {
			require.NoError(t, from.SendDatagram([]byte{1}))
			from.Flush()
			arrived += len(drain(to))
		}
		assert.InDelta(t, 3000, arrived, 120)
	}
}

func TestMessagesKeepTheirOrderWhenTheWeatherClears(t *testing.T) {
	m, pair := impairedPair(t, time.Second, 1)
	require.NoError(t, pair.A.SendMessage([]byte{1}))
	require.NoError(t, m.Impair(0, 0))
	require.NoError(t, pair.A.SendMessage([]byte{2}))
	pair.Sleep(time.Second)
	assert.Equal(t, []byte{1, 2}, drain(pair.B))
}

func TestImpairRefusesNonsense(t *testing.T) {
	m := new(Match)
	require.ErrorContains(t, m.Impair(-1, 0), "latency")
	require.ErrorContains(t, m.Impair(MaxLatency+1, 0), "latency")
	require.ErrorContains(t, m.Impair(0, math.NaN()), "loss")
}
