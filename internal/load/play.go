package load

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/retick/retick/netpeer"
)

const (
	datagramSize = 30

	// pollTime is the pause between looks at every link, half of which the times include on average.
	pollTime = 250 * time.Microsecond

	// lastWait is how long the last datagrams have to arrive.
	lastWait = time.Second
)

// A meter plays every bot from one goroutine, which takes less of the machine than one for each.
type meter struct {
	*crowd
	began  time.Time
	report Report
	times  histogram
}

// A bot ticks at a phase of its own, as a real player does.
type bot struct {
	links []netpeer.Link
	phase time.Duration // of a second, so that it is exact at any rate
}

func (c *crowd) bots(o Options) (bots []bot) {
	for _, room := range c.rooms {
		stream := uint64(room.Seat)
		if o.Together {
			stream = 0
		}
		bots = append(bots, bot{room.Links, time.Duration(rand.New(rand.NewPCG(room.Seed, stream)).Int64N(int64(time.Second)))})
	}
	slices.SortFunc(bots, func(a, b bot) int { return cmp.Compare(a.phase, b.phase) })
	return bots
}

func (c *crowd) play(o Options) Report {
	m, bots := &meter{crowd: c, began: time.Now(), times: make(histogram, slots)}, c.bots(o)
	if len(bots) == 0 {
		select {
		case <-time.After(o.Duration):
		case <-c.ctx.Done():
		}
		return m.report
	}
	due := func(turn int) time.Duration {
		return (time.Duration(turn/len(bots))*time.Second + bots[turn%len(bots)].phase) / time.Duration(o.Rate)
	}
	for turn := 0; c.ctx.Err() == nil; time.Sleep(pollTime) {
		now := time.Since(m.began)
		for _, b := range bots {
			m.receive(b.links)
		}
		for ; due(turn) < min(now, o.Duration); turn++ {
			m.tick(bots[turn%len(bots)].links)
		}
		if now > o.Duration+lastWait || now > o.Duration && m.report.Delivered >= m.report.Sent {
			break
		}
	}
	m.report.P50, m.report.P99 = m.times.quantile(0.5), m.times.quantile(0.99)
	return m.report
}

func (m *meter) tick(links []netpeer.Link) {
	var datagram [datagramSize]byte
	binary.LittleEndian.PutUint64(datagram[:], uint64(time.Since(m.began)))
	for seat, link := range links {
		if link != nil {
			datagram[8] = byte(seat)           // a session's differ too, so no two can share their bytes
			_ = link.SendDatagram(datagram[:]) // then it counts as lost
			link.Flush()
			m.report.Sent++
		}
	}
}

func (m *meter) receive(links []netpeer.Link) {
	for _, link := range links {
		for link != nil {
			event, ok := link.Receive()
			if !ok {
				break
			}
			if event.Kind == netpeer.Closed {
				m.fail(fmt.Errorf("a bot was cut off: %w", event.Err))
			} else if len(event.Data) == datagramSize {
				took := time.Since(m.began) - time.Duration(binary.LittleEndian.Uint64(event.Data))
				m.times.add(took)
				m.report.Delivered++
				m.report.Max = max(m.report.Max, milliseconds(took))
			}
		}
	}
}

// A histogram counts times. Its last slot has all that are longer.
type histogram []int64

const slotWidth, slots = 10 * time.Microsecond, 1_000_000

func (h histogram) add(d time.Duration) { h[min(max(d/slotWidth, 0), slots-1)]++ }

// quantile rounds up.
func (h histogram) quantile(share float64) float64 {
	var total, below int64
	for _, n := range h {
		total += n
	}
	for slot, n := range h {
		if below += n; n > 0 && float64(below) >= share*float64(total) {
			return milliseconds(time.Duration(slot+1) * slotWidth)
		}
	}
	return 0
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
