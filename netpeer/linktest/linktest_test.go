package linktest

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer"
)

// A flaw is one way to break the contract.
type flaw string

// A memoryLink is the plainest correct link, but for one flaw.
type memoryLink struct {
	flaw     flaw
	peer     *memoryLink
	inbox    []netpeer.Event
	lent     []byte
	backlog  int
	closed   bool
	reported bool
	unblock  chan struct{}
}

func memoryPair(t *testing.T, f flaw) Pair {
	unblock := make(chan struct{})
	t.Cleanup(func() { close(unblock) })
	a, b := &memoryLink{flaw: f, unblock: unblock}, &memoryLink{flaw: f, unblock: unblock}
	a.peer, b.peer = b, a
	return Pair{A: a, B: b, Sleep: func(time.Duration) {}, Break: func() {
		err := errors.New("the cable is cut")
		if f == "calls a failure a close" {
			err = netpeer.ErrClosed
		}
		a.end(err)
		b.end(err)
	}}
}

func (l *memoryLink) refuse(data []byte, limit int) error {
	switch {
	case l.closed && l.flaw != "sends after Close":
		return netpeer.ErrClosed
	case len(data) == 0 && l.flaw != "takes empty sends":
		return netpeer.ErrEmpty
	case len(data) > limit && l.flaw != "takes oversized sends":
		return netpeer.ErrTooLarge
	}
	return nil
}

func (l *memoryLink) deliver(kind netpeer.Kind, data []byte) {
	if l.flaw != "keeps the caller's bytes" {
		data = bytes.Clone(data)
	}
	if l.flaw == "reuses lent bytes" {
		copy(l.peer.lent, data)
	}
	if !l.peer.closed {
		l.peer.inbox = append(l.peer.inbox, netpeer.Event{Kind: kind, Data: data})
	}
}

func (l *memoryLink) SendDatagram(data []byte) error {
	if err := l.refuse(data, l.MaxDatagram()); err != nil {
		return err
	}
	switch {
	case len(l.peer.inbox) > 2000 && l.flaw != "hoards datagrams":
		if l.flaw == "sends refused datagrams" {
			l.deliver(netpeer.Datagram, data)
		}
		return netpeer.ErrBacklog
	case l.flaw == "truncates datagrams":
		l.deliver(netpeer.Datagram, data[:min(len(data), 1024)])
	case l.flaw != "loses every datagram":
		l.deliver(netpeer.Datagram, data)
	}
	return nil
}

func (l *memoryLink) SendMessage(data []byte) error {
	if err := l.refuse(data, netpeer.MaxMessage); err != nil {
		return err
	}
	if l.backlog+len(data) > netpeer.MaxBacklog && l.flaw != "hoards messages" ||
		l.backlog > netpeer.MaxMessage && l.flaw == "refuses too soon" {
		switch l.flaw {
		case "blocks when full":
			<-l.unblock
		case "sends refused messages":
			l.backlog += len(data)
			defer l.deliver(netpeer.Message, data)
		}
		return netpeer.ErrBacklog
	}
	l.backlog += len(data)
	l.deliver(netpeer.Message, data)

	switch inbox := l.peer.inbox; {
	case l.flaw == "swaps messages" && len(inbox) == 500:
		inbox[498], inbox[499] = inbox[499], inbox[498]
	case l.flaw == "repeats a message" && len(inbox) == 500:
		l.deliver(netpeer.Message, data)
	case l.flaw == "corrupts the largest message" && len(data) == netpeer.MaxMessage:
		inbox[len(inbox)-1].Data[len(data)-1]++
	}
	return nil
}

func (l *memoryLink) Flush() {}

func (l *memoryLink) Receive() (netpeer.Event, bool) {
	if len(l.inbox) == 0 {
		if l.flaw == "blocks when idle" {
			<-l.unblock
		}
		return netpeer.Event{Kind: netpeer.Closed, Err: netpeer.ErrClosed}, l.reported && l.flaw == "repeats Closed"
	}
	event := l.inbox[0]
	l.inbox, l.lent, l.reported = l.inbox[1:], event.Data, event.Kind == netpeer.Closed
	if event.Kind == netpeer.Message && l.flaw != "never recovers" {
		l.peer.backlog -= len(event.Data)
	}
	return event, true
}

func (l *memoryLink) MaxDatagram() int {
	if l.flaw == "has small datagrams" {
		return 512
	}
	return netpeer.MaxDatagram
}

func (l *memoryLink) Backlog() int {
	if l.flaw == "hides its backlog" {
		return 0
	}
	return l.backlog
}

func (l *memoryLink) Close() error {
	switch {
	case l.closed && l.flaw == "minds a second Close":
		return netpeer.ErrClosed
	case !l.closed && l.flaw == "drops messages on Close":
		l.peer.inbox = nil
	}
	l.end(netpeer.ErrClosed)
	if l.flaw != "closes in secret" {
		l.peer.end(netpeer.ErrClosed)
	}
	return nil
}

func (l *memoryLink) end(err error) {
	if !l.closed {
		l.closed = true
		l.inbox = append(l.inbox, netpeer.Event{Kind: netpeer.Closed, Err: err})
	}
}

func TestASoundLinkPasses(t *testing.T) {
	Run(t, func(t *testing.T) Pair { return memoryPair(t, "") })
}

func TestEveryCheckCatchesAFlaw(t *testing.T) {
	type catch struct {
		flaw  flaw
		error string
	}
	catches := map[string][]catch{
		"Idle": {
			{"has small datagrams", "MaxDatagram is 512"},
			{"blocks when idle", "Receive has blocked"},
		},
		"DatagramSizes": {
			{"truncates datagrams", "a datagram of 1024 bytes"},
			{"loses every datagram", "waited 1m0s for every datagram"},
		},
		"MessageSizes": {{"corrupts the largest message", "want a message of 1048576 bytes"}},
		"MessageOrder": {
			{"swaps messages", "want a message"},
			{"repeats a message", "want a message"},
		},
		"Copying":      {{"keeps the caller's bytes", "(0000000000000000...)"}},
		"DataLifetime": {{"reuses lent bytes", "Data changed"}},
		"BadSizes": {
			{"takes empty sends", "an empty datagram"},
			{"takes oversized sends", "a datagram of 1101 bytes"},
		},
		"MessageBackpressure": {
			{"hoards messages", "no ErrBacklog"},
			{"refuses too soon", "ErrBacklog after only"},
			{"blocks when full", "SendMessage has blocked"},
			{"hides its backlog", "Backlog is 0"},
			{"never recovers", "Backlog to fall"},
			{"sends refused messages", "Backlog is 4200000"},
		},
		"DatagramBackpressure": {
			{"hoards datagrams", "held all"},
			{"sends refused datagrams", "did not accept"},
		},
		"CloseDelivers": {
			{"drops messages on Close", "received Closed"},
			{"closes in secret", "waited 1m0s for Closed"},
			{"repeats Closed", "after Closed"},
		},
		"UseAfterClose": {
			{"sends after Close", "SendDatagram after Close"},
			{"minds a second Close", "a second Close"},
		},
		"BothClose": {{"minds a second Close", "the peer's Close"}},
		"Failure":   {{"calls a failure a close", "orderly close"}},
	}
	for _, check := range checks {
		assert.NotEmpty(t, catches[check.name], "nothing shows that %s can fail", check.name)
		for _, c := range catches[check.name] {
			t.Run(check.name+"/"+string(c.flaw), func(t *testing.T) {
				t.Parallel()
				_, err := runTrial(check.run, memoryPair(t, c.flaw), 2*time.Second)
				require.ErrorContains(t, err, c.error)
			})
		}
	}
}
