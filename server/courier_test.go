package server

import (
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/signal"
)

// A recipient is a client in virtual time, and its own wire, which notes each packet.
type recipient struct {
	wire
	t      *testing.T
	client *client

	reading chan struct{} // writes block until it is closed
	closed  chan struct{}
	closing sync.Once

	mu      sync.Mutex
	began   time.Time
	packets []string // "time: datagram datagram"
}

// relayTo runs a scene. The bubble fails it if the courier's goroutine outlives the client.
func relayTo(t *testing.T, scene func(*recipient)) {
	synctest.Test(t, func(t *testing.T) {
		r := &recipient{t: t, reading: make(chan struct{}), closed: make(chan struct{}), began: time.Now()}
		r.client = newClient(r, Config{}.withDefaults(), new(meters))
		defer r.client.courier.close()
		defer r.Close()
		scene(r)
	})
}

func (r *recipient) Close() { r.closing.Do(func() { close(r.closed) }) }

func (r *recipient) isCutOff() bool {
	synctest.Wait()
	select {
	case <-r.closed:
		return true
	default:
		return false
	}
}

func (r *recipient) WriteDatagram(record []byte) error {
	select {
	case <-r.reading:
	case <-r.closed:
		return net.ErrClosed
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	packet := fmt.Sprint(time.Since(r.began), ":")
	err := signal.ReadBundle(record, func(_ uint64, from signal.Address, datagram []byte) {
		assert.EqualValues(r.t, datagram[0], from.Route)
		packet += " " + string(datagram)
	})
	r.packets = append(r.packets, packet)
	assert.NoError(r.t, err)
	return nil
}

// send relays a datagram, on the route that its first byte names.
func (r *recipient) send(datagram string) {
	r.client.carry(uint64(datagram[0]), []byte(datagram), time.Now())
	synctest.Wait()
}

// take returns the packets since it was last called, and starts their clock afresh.
func (r *recipient) take() (packets []string) {
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	packets, r.packets, r.began = r.packets, nil, time.Now()
	return packets
}

// tick has a sender for each letter, a gap apart, and returns the packets that came of it.
func (r *recipient) tick(senders string, gap time.Duration) []string {
	for _, sender := range senders {
		r.send(string(sender))
		time.Sleep(gap)
	}
	time.Sleep(time.Second / 60)
	return r.take()
}

const near, apart = 300 * time.Microsecond, 3 * time.Millisecond

func TestADatagramWaitsForNobodyWhoWasFarBehind(t *testing.T) {
	relayTo(t, func(r *recipient) {
		close(r.reading)
		for range 3 {
			assert.Equal(r.t, []string{"0s: a", "3ms: b", "6ms: c"}, r.tick("abc", apart))
		}
		for range 3 {
			assert.Equal(r.t, []string{"0s: a", "300µs: a"}, r.tick("aa", near), "nor for its own sender")
		}
	})
}

func TestSendersWhoWereCloseOnTheLastTickShareAPacket(t *testing.T) {
	relayTo(t, func(r *recipient) {
		close(r.reading)
		assert.Equal(r.t, []string{"0s: a", "300µs: b", "600µs: c"}, r.tick("abc", near))
		for range 3 {
			assert.Equal(r.t, []string{"600µs: a b c"}, r.tick("abc", near))
		}
		assert.EqualValues(r.t, 12, r.client.meters.relayedDatagrams.Load())
	})
}

func TestADatagramWaitsBrieflyAndOnceForASenderWhoHasGone(t *testing.T) {
	relayTo(t, func(r *recipient) {
		close(r.reading)
		r.tick("abc", near)
		assert.Equal(r.t, []string{"1ms: a b"}, r.tick("ab", near), "the wait counts from the first")
		assert.Equal(r.t, []string{"300µs: a b"}, r.tick("ab", near))
		assert.Equal(r.t, []string{"1ms: a"}, r.tick("a", near))
		assert.Equal(r.t, []string{"0s: a"}, r.tick("a", near))
	})
}

func TestDatagramsForASlowReaderAreHeldInOrderUpToALimit(t *testing.T) {
	relayTo(t, func(r *recipient) {
		var want []string
		for i := range 40 {
			datagram := fmt.Sprintf("a%02d", i) + strings.Repeat(".", 997)
			r.send(datagram)
			want = append(want, "0s: "+datagram)
		}
		close(r.reading)
		assert.Equal(r.t, want[:1+32], r.take(), "one is being written, and 32 KiB wait")
		assert.EqualValues(r.t, 7, r.client.meters.droppedDatagrams.Load())

		time.Sleep(2 * r.client.timeout)
		assert.False(r.t, r.isCutOff())
	})
}

func TestAClientThatTakesNoDatagramIsCutOff(t *testing.T) {
	relayTo(t, func(r *recipient) {
		r.send("a")
		time.Sleep(r.client.timeout - time.Millisecond)
		require.False(r.t, r.isCutOff())
		time.Sleep(time.Millisecond)
		assert.True(r.t, r.isCutOff())
		assert.EqualValues(r.t, 1, r.client.meters.stalled.Load())
	})
}
