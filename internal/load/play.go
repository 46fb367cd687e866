package load

import (
	"encoding/binary"
	"fmt"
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

// play spreads the bots' ticks evenly, and has those of one match far apart, which is the worst case
// for sharing packets.
func (c *crowd) play(o Options) Report {
	m := &meter{crowd: c, began: time.Now(), times: make(histogram, slots)}
	if len(c.rooms) == 0 {
		select {
		case <-time.After(o.Duration):
		case <-c.ctx.Done():
		}
		return m.report
	}
	bots := make([][]netpeer.Link, len(c.rooms))
	placed := make([]int, o.Players)
	for _, room := range c.rooms {
		bots[room.Seat*o.Matches+placed[room.Seat]] = room.Links
		placed[room.Seat]++
	}

	perSecond := time.Duration(o.Rate * len(bots))
	for turn := time.Duration(0); c.ctx.Err() == nil; time.Sleep(pollTime) {
		now := time.Since(m.began)
		for ; turn/perSecond*time.Second+turn%perSecond*time.Second/perSecond < min(now, o.Duration); turn++ {
			m.tick(bots[turn%time.Duration(len(bots))])
		}
		for _, links := range bots {
			m.receive(links)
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
