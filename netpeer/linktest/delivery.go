package linktest

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/retick/retick/netpeer"
)

func checkIdle(t *trial) {
	if size := t.a.maxDatagram(); size < netpeer.MaxDatagram {
		t.fail("MaxDatagram is %d, want at least %d", size, netpeer.MaxDatagram)
	}
	if backlog := t.a.backlog(); backlog != 0 {
		t.fail("Backlog is %d on a new link", backlog)
	}
	t.a.expectSilence("on a new link")
}

func checkDatagramSizes(t *trial) {
	var all [][]byte
	for _, size := range []int{1, 2, 15, 256, netpeer.MaxDatagram, t.a.maxDatagram()} {
		all = append(all, payload(0, size))
	}
	t.deliverDatagrams(all, func(data []byte) { t.a.offer(data) })
}

// deliverDatagrams sends each datagram on every tick until all have arrived.
func (t *trial) deliverDatagrams(all [][]byte, send func([]byte)) {
	missing := slices.Clone(all)
	t.await("every datagram to arrive once", func() bool {
		for event, ok := t.b.receive(); ok; event, ok = t.b.receive() {
			same := func(data []byte) bool { return bytes.Equal(data, event.Data) }
			if event.Kind != netpeer.Datagram || !slices.ContainsFunc(all, same) {
				t.fail("received %s, which was never sent", describe(event))
			}
			missing = slices.DeleteFunc(missing, same)
		}
		for _, data := range missing {
			send(data)
		}
		return len(missing) == 0
	})
}

func checkMessageSizes(t *trial) {
	// Powers of two and their neighbours are where a link that chunks goes wrong.
	sizes := []int{1, netpeer.MaxMessage, netpeer.MaxMessage - 1}
	for size := 4; size <= 64<<10; size *= 2 {
		sizes = append(sizes, size-2, size-1, size, size+1)
	}
	for id, size := range sizes {
		t.a.mustSend(payload(id, size))
	}
	for id, size := range sizes {
		t.b.expectMessage(payload(id, size))
	}
}

// checkMessageOrder sends both ways at once, with datagrams in between.
func checkMessageOrder(t *trial) {
	const count = 1000
	message := func(id int) []byte { return payload(id, 4+id%200) }
	for id := range count {
		t.a.mustSend(message(id))
		t.b.mustSend(message(count + id))
		if id%25 == 0 {
			t.a.offer(message(id))
			t.tick()
		}
	}
	for id := range count {
		t.b.expectMessage(message(id))
		t.a.expectMessage(message(count + id))
	}
	t.a.expectSilence("after the last message")
}

func checkCopying(t *trial) {
	for id, size := range []int{100, 100_000} {
		data := payload(id, size)
		t.a.mustSend(data)
		clear(data)
		t.b.expectMessage(payload(id, size))
	}
	t.deliverDatagrams([][]byte{payload(0, 100)}, func(data []byte) {
		data = bytes.Clone(data)
		t.a.offer(data)
		clear(data)
	})
}

// checkDataLifetime does everything but Receive while it holds an event's Data.
func checkDataLifetime(t *trial) {
	want := payload(0, 100)
	t.a.mustSend(want)
	held := t.b.expectMessage(want)
	for id := 1; id <= 50; id++ {
		for _, e := range []end{t.a, t.b} {
			e.mustSend(payload(id, 100))
			e.offer(payload(id, 100))
		}
		t.tick()
	}
	t.settle()
	if !bytes.Equal(held, want) {
		t.fail("an event's Data changed before the next Receive")
	}
}

func checkBadSizes(t *trial) {
	for _, empty := range [][]byte{nil, {}} {
		t.expect("an empty datagram", t.a.sendDatagram(empty), netpeer.ErrEmpty)
		t.expect("an empty message", t.a.sendMessage(empty), netpeer.ErrEmpty)
	}
	size := t.a.maxDatagram() + 1
	t.expect(fmt.Sprintf("a datagram of %d bytes", size), t.a.sendDatagram(make([]byte, size)), netpeer.ErrTooLarge)
	t.expect("a message above MaxMessage", t.a.sendMessage(make([]byte, netpeer.MaxMessage+1)), netpeer.ErrTooLarge)
	t.b.expectSilence("after sends that were refused")

	t.a.mustSend(payload(0, 10))
	t.b.expectMessage(payload(0, 10))
}
