package linktest

import (
	"encoding/binary"
	"errors"

	"github.com/retick/retick/netpeer"
)

// unbounded is more than a link and the sockets under it may hold for a peer
// that reads nothing.
const unbounded = 8 * netpeer.MaxBacklog

func checkMessageBackpressure(t *trial) {
	const size = 100_000
	accepted := 0
	for ; ; accepted++ {
		err := t.a.sendMessage(payload(accepted, size))
		if errors.Is(err, netpeer.ErrBacklog) {
			break
		}
		t.expect("SendMessage to a peer that does not read", err, nil)
		if accepted*size > unbounded {
			t.fail("no ErrBacklog after %d bytes that the peer has not read", accepted*size)
		}
		t.tick()
	}
	if (accepted+1)*size <= netpeer.MaxBacklog {
		t.fail("ErrBacklog after only %d bytes", accepted*size)
	}
	if backlog := t.a.backlog(); backlog <= 0 || backlog > netpeer.MaxBacklog {
		t.fail("Backlog is %d after ErrBacklog, want 1 to %d", backlog, netpeer.MaxBacklog)
	}

	for id := range accepted {
		t.b.expectMessage(payload(id, size))
	}
	t.await("Backlog to fall to zero", func() bool { return t.a.backlog() == 0 })

	// This comes next only if the refused message was not queued.
	t.a.mustSend(payload(-1, size))
	t.b.expectMessage(payload(-1, size))
}

func checkDatagramBackpressure(t *trial) {
	data := make([]byte, netpeer.MaxDatagram)
	accepted := make([]bool, unbounded/len(data))
	for id := range accepted {
		binary.LittleEndian.PutUint32(data, uint32(id))
		accepted[id] = t.a.offer(data)
		if id%2000 == 0 {
			t.tick()
		}
	}

	// A short datagram getting through shows that the link has recovered.
	arrived, recovered := map[uint32]bool{}, false
	t.await("a datagram to get through after the flood", func() bool {
		for event, ok := t.b.receive(); ok; event, ok = t.b.receive() {
			if event.Kind != netpeer.Datagram {
				t.fail("received %s during a flood of datagrams", describe(event))
			}
			if len(event.Data) < len(data) {
				recovered = true
				continue
			}
			id := binary.LittleEndian.Uint32(event.Data)
			if id >= uint32(len(accepted)) || !accepted[id] {
				t.fail("received datagram %d, which the link did not accept", id)
			}
			arrived[id] = true
		}
		t.a.offer([]byte{1})
		return recovered
	})
	if len(arrived) == len(accepted) {
		t.fail("the link held all of %d datagrams for a peer that did not read", len(accepted))
	}
}
