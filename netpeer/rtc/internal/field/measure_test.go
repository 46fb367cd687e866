//go:build !js

package field

import (
	"slices"
	"testing"
	"time"
)

func BenchmarkNative(b *testing.B) {
	measure(b, loopback, func(b *testing.B, n *network) *probe { return plainProbe(b, n) })
}

// measure reports on the far end's datagrams, over a round trip of 100 ms at 60 Hz each way.
func measure(b *testing.B, address string, start func(*testing.B, *network) *probe) {
	run := func(name string, f func(*testing.B, *network, *probe)) {
		b.Run(name, func(b *testing.B) {
			n := newNetwork(b, address, 50*time.Millisecond)
			p := start(b, n)
			p.run(time.Second)
			p.arrivals = nil
			f(b, n, p)
			n.loss.Store(0)
			p.hangUp()
		})
	}
	run("clean", func(b *testing.B, n *network, p *probe) {
		total := 0.0
		for b.Loop() {
			total += p.cost(n, 240)
		}
		b.ReportMetric(total/float64(b.N), "packets/datagram")
		reportDelays(b, p.arrivals)
	})
	run("loss20", measureLoss)
	run("outage", func(b *testing.B, n *network, p *probe) {
		var resumed []time.Duration
		for b.Loop() {
			n.loss.Store(100)
			p.run(2 * time.Second)
			n.loss.Store(0)
			resumed = append(resumed, p.fresh())
			p.run(2 * time.Second)
		}
		report(b, "resume", resumed)
		late := slices.DeleteFunc(p.arrivals, func(a arrival) bool { return a.came.Sub(a.made) < 500*time.Millisecond })
		b.ReportMetric(float64(len(late))/float64(b.N), "stale/outage")
	})
	run("restart", func(b *testing.B, n *network, p *probe) {
		var resumed []time.Duration
		signals := n.signals.Load()
		for b.Loop() {
			n.breakPaths()
			resumed = append(resumed, p.fresh())
			p.run(time.Second)
		}
		report(b, "resume", resumed)
		b.ReportMetric(float64(n.signals.Load()-signals)/float64(b.N), "signal-B/restart")
	})
}

// measureLoss runs for 5 s an iteration.
func measureLoss(b *testing.B, n *network, p *probe) {
	n.loss.Store(20)
	began, ports := time.Now(), n.ports.Load()
	for b.Loop() {
		p.run(5 * time.Second)
	}
	p.fresh()
	var gaps []time.Duration
	last := arrival{made: began, came: began}
	for _, a := range p.arrivals {
		if a.made.After(last.made) { // one that was overtaken is no news
			gaps, last = append(gaps, a.came.Sub(last.came)), a
		}
	}
	report(b, "gap", gaps)
	reportDelays(b, p.arrivals)
	b.ReportMetric(100*float64(len(gaps))/float64(time.Since(began)/tick), "%fresh")
	b.ReportMetric(float64(n.ports.Load()-ports), "restarts")
}

func reportDelays(b *testing.B, arrivals []arrival) {
	var delays []time.Duration
	for _, a := range arrivals {
		delays = append(delays, a.came.Sub(a.made))
	}
	report(b, "delay", delays)
}

func report(b *testing.B, name string, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-"+name+"-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-"+name+"-ms")
}
