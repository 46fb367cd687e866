package cluster

import (
	"crypto/rand"
	"maps"
	"sync"

	"github.com/nats-io/nats.go"
)

// Servers know that others are alive from their beacons, which are plain NATS messages: those
// flow on while JetStream elects a leader.
const (
	beaconSubject = "retick.1.beacon"
	addressHeader = "Address"
	runHeader     = "Run"

	// A server is dead after so many of our own beacons without one of its. Those are counted as
	// they come back, so a server that has lost NATS gives up on nobody.
	deadAfter = 6
)

type beacons struct {
	run string // tells this process from another with its address

	hearing sync.Mutex
	echoes  int // of our own beacons
	others  map[string]other
}

type other struct {
	notice  []byte // nil if it has said goodbye
	heardAt int    // in echoes
}

func (n *Node) hearBeacons() error {
	n.run, n.others = rand.Text(), map[string]other{}
	_, err := n.conn.Subscribe(beaconSubject, n.hear)
	return err
}

func (n *Node) hear(beacon *nats.Msg) {
	n.hearing.Lock()
	defer n.hearing.Unlock()
	switch address, run := beacon.Header.Get(addressHeader), beacon.Header.Get(runHeader); {
	case run == n.run:
		n.echoes++
		maps.DeleteFunc(n.others, func(_ string, o other) bool { return n.echoes-o.heardAt > deadAfter })
	case address == n.address:
		n.log.Error("another server gives players the same address, so their rooms may be split", "address", address)
	case len(beacon.Data) == 0:
		n.others[address] = other{nil, n.echoes}
	default:
		n.others[address] = other{beacon.Data, n.echoes}
	}
}

// publish sends a beacon. One without a notice is a goodbye.
func (n *Node) publish(notice []byte) {
	header := nats.Header{addressHeader: {n.address}, runHeader: {n.run}}
	_ = n.conn.PublishMsg(&nats.Msg{Subject: beaconSubject, Header: header, Data: notice}) // Err tells of a connection that is down
}

// Exchange publishes this server's notice, and returns the latest of each other that is alive.
func (n *Node) Exchange(notice []byte) map[string][]byte {
	n.publish(notice)
	n.hearing.Lock()
	defer n.hearing.Unlock()
	notices := map[string][]byte{}
	for address, o := range n.others {
		if o.notice != nil {
			notices[address] = o.notice
		}
	}
	return notices
}

// isDead is false of a stranger until we have listened for long enough.
func (n *Node) isDead(address string) bool {
	n.hearing.Lock()
	defer n.hearing.Unlock()
	if o, known := n.others[address]; known {
		return o.notice == nil
	}
	return n.echoes > deadAfter
}
