package reconcile_test

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/examples/ambush"
	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
)

func timed(do func()) time.Duration {
	began := time.Now()
	do()
	return time.Since(began)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// BenchmarkHost has 64 clients. A tick includes the log and the simulated links. With arena it
// fails on a missed target.
func BenchmarkHost(b *testing.B) {
	const frames = 1200
	for _, game := range []*sim.Game{arena.Game, ambush.Game} {
		b.Run(game.Name(), func(b *testing.B) {
			r := newRig(b, game, 64, reconcile.HostConfig{})
			for range 64 {
				r.join(simnet.Conditions{Delay: 50 * time.Millisecond, Loss: 0.05}, reconcile.ClientConfig{})
			}
			var host, clients []time.Duration
			for range frames {
				host = append(host, timed(r.tickHost))
				for _, c := range r.clients {
					clients = append(clients, timed(c.tick))
				}
			}
			most := int64(0)
			for seat := range 64 {
				most = max(most, r.PeerStats(seat).BytesSent*60/frames)
			}
			slices.Sort(host)
			slices.Sort(clients)
			slow := host[frames*99/100]
			b.ReportMetric(float64(host[frames/2]), "ns/op")
			b.ReportMetric(milliseconds(slow), "p99-ms")
			b.ReportMetric(milliseconds(clients[len(clients)/2]), "client-ms")
			b.ReportMetric(float64(most), "B/s-down")
			if game == arena.Game && (slow > 2*time.Millisecond || most > 20_000) {
				b.Errorf("a tick takes %v and a client %d B/s; the targets are 2 ms and 20,000", slow, most)
			}
		})
	}
}

// BenchmarkOutage gives the longest tick of a client of arena that is cut off for 10 s, among
// 64 players. It fails if that is over 16 ms.
func BenchmarkOutage(b *testing.B) {
	r := newRig(b, arena.Game, 64, reconcile.HostConfig{Bots: true})
	c := r.join(roundTrip(100*time.Millisecond), reconcile.ClientConfig{})
	r.run(120)
	c.cut(10 * time.Second)
	var worst time.Duration
	for range 900 {
		r.tickHost()
		worst = max(worst, timed(c.tick))
	}
	r.finish()
	if b.ReportMetric(float64(worst), "ns/op"); worst > 16*time.Millisecond {
		b.Errorf("a tick takes %v, and the target is 16 ms", worst)
	}
}
