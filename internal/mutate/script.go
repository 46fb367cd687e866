package mutate

import (
	"bytes"
	"slices"

	"github.com/retick/retick/netpeer"
)

// separator stands between records, where lengths would not survive an insertion.
var separator = []byte("\n~~\n")

// Join makes one input of several records.
func Join(records ...[]byte) []byte { return bytes.Join(records, separator) }

// Split undoes Join, and leaves out the records that are empty.
func Split(input []byte) [][]byte {
	return slices.DeleteFunc(bytes.Split(input, separator), func(record []byte) bool { return len(record) == 0 })
}

// In a script, each packet follows a byte. Its low bit is set for a datagram, and the rest say
// how many times Receive has nothing before it.
const datagramBit, maxPause = 1, 15

// A Tap is a link that writes what it receives into a script.
type Tap struct {
	netpeer.Link
	packets [][]byte
	pause   byte
}

// Receive is that of the link beneath.
func (t *Tap) Receive() (netpeer.Event, bool) {
	event, ok := t.Link.Receive()
	if !ok || event.Kind == netpeer.Closed {
		t.pause = min(t.pause+1, maxPause)
		return event, ok
	}
	head := t.pause << 1
	if t.pause = 0; event.Kind == netpeer.Datagram {
		head |= datagramBit
	}
	t.packets = append(t.packets, append([]byte{head}, event.Data...))
	return event, true
}

// Script returns all that has arrived, for Play.
func (t *Tap) Script() []byte { return Join(t.packets...) }

// A Player is a link whose peer follows a script, and ignores what it is sent.
type Player struct {
	packets [][]byte
	paused  byte
	lent    []byte
}

// Play returns a link for a script. It leaves out the packets that no link delivers.
func Play(script []byte) *Player {
	return &Player{packets: slices.DeleteFunc(Split(script), func(packet []byte) bool {
		return len(packet) == 1 || packet[0]&datagramBit != 0 && len(packet)-1 > netpeer.MaxDatagram
	})}
}

// Done reports whether the script has run out.
func (p *Player) Done() bool { return len(p.packets) == 0 }

// Receive wipes the last event's data, to show up a reader that has kept it.
func (p *Player) Receive() (netpeer.Event, bool) {
	if clear(p.lent); p.Done() {
		return netpeer.Event{}, false
	}
	head, kind := p.packets[0][0], netpeer.Message
	if p.paused < head>>1&maxPause {
		p.paused++
		return netpeer.Event{}, false
	}
	if head&datagramBit != 0 {
		kind = netpeer.Datagram
	}
	p.lent, p.packets, p.paused = bytes.Clone(p.packets[0][1:]), p.packets[1:], 0
	return netpeer.Event{Kind: kind, Data: p.lent}, true
}

// SendDatagram refuses what any link would.
func (*Player) SendDatagram(data []byte) error {
	return netpeer.CheckSend(data, netpeer.MaxDatagram, false)
}

// SendMessage refuses what any link would.
func (*Player) SendMessage(data []byte) error {
	return netpeer.CheckSend(data, netpeer.MaxMessage, false)
}

// Flush does nothing.
func (*Player) Flush() {}

// MaxDatagram returns the least that a link may.
func (*Player) MaxDatagram() int { return netpeer.MaxDatagram }

// Backlog returns 0.
func (*Player) Backlog() int { return 0 }

// Close ends the script.
func (p *Player) Close() error {
	p.packets = nil
	return nil
}
