package field

import (
	"context"
	"encoding/binary"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/rtc"
)

// patience is only ever used up by a test that fails.
const patience = time.Minute

const tick = time.Second / 60

// A pipe is one end of a signalling path in memory.
type pipe struct {
	in, out chan rtc.Signal
	edit    func(rtc.Signal) []rtc.Signal // replaces each signal sent
}

func newPipes() (a, b *pipe) {
	there, back := make(chan rtc.Signal, 10_000), make(chan rtc.Signal, 10_000)
	same := func(s rtc.Signal) []rtc.Signal { return []rtc.Signal{s} }
	return &pipe{back, there, same}, &pipe{there, back, same}
}

func (p *pipe) Send(_ context.Context, s rtc.Signal) error {
	for _, s := range p.edit(s) {
		p.out <- s
	}
	return nil
}

func (p *pipe) Receive(ctx context.Context) (rtc.Signal, error) {
	select {
	case s := <-p.in:
		return s, nil
	case <-ctx.Done():
		return rtc.Signal{}, ctx.Err()
	}
}

func open(t testing.TB, offers bool, c rtc.Config, s rtc.Signaller) (*rtc.Link, error) {
	c.ConnectTimeout = patience
	if offers {
		return rtc.Offer(t.Context(), c, s)
	}
	return rtc.Answer(t.Context(), c, s)
}

func connect(t testing.TB, c rtc.Config, toB, toA rtc.Signaller) (offerer, answerer *rtc.Link) {
	t.Helper()
	var errA, errB error
	var both sync.WaitGroup
	both.Go(func() { offerer, errA = open(t, true, c, toB) })
	both.Go(func() { answerer, errB = open(t, false, c, toA) })
	both.Wait()
	require.NoError(t, errA)
	require.NoError(t, errB)
	t.Cleanup(func() { _, _ = offerer.Close(), answerer.Close() })
	return offerer, answerer
}

// stamp returns a datagram of a session's size that says when it was made, and how many
// its link had dropped by then. Both ends are on one machine, so they share the clock.
func stamp(dropped uint32) []byte {
	data := make([]byte, 30)
	binary.LittleEndian.PutUint64(data, uint64(time.Now().UnixNano()))
	binary.LittleEndian.PutUint32(data[8:], dropped)
	return data
}

// echo plays the far end until the link ends, and returns why it did. Each tick it sends
// a stamp, and sends back the messages that came.
func echo(link netpeer.Link) error {
	ticks := time.NewTicker(tick)
	defer ticks.Stop()
	for dropped := uint32(0); ; {
		for event, ok := link.Receive(); ok; event, ok = link.Receive() {
			switch event.Kind {
			case netpeer.Closed:
				return event.Err
			case netpeer.Message:
				_ = link.SendMessage(event.Data) // the near end notices if it is missing
			}
		}
		if errors.Is(link.SendDatagram(stamp(dropped)), netpeer.ErrBacklog) {
			dropped++
		}
		link.Flush()
		<-ticks.C
	}
}
