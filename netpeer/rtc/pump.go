package rtc

import "sync"

// How many bytes a connection may hold. pion counts what the peer has not
// acknowledged, and a browser only what it has not sent.
const (
	datagramWindow = 128 << 10

	// messageWindow is kept small because datagrams share the path.
	messageWindow = 128 << 10
)

// A pump moves the outbox into the path. It has its own goroutine because sending
// allocates and takes locks that the game's tick should not wait for.
type pump struct {
	link *Link

	mu          sync.Mutex
	path        *path
	datagrams   batch
	frame       []byte
	saidGoodbye bool
}

func (p *pump) run() {
	for {
		select {
		case <-p.link.wake:
			p.send()
		case <-p.link.life.Done():
			return
		}
	}
}

func (p *pump) send() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if path := p.link.path.Load(); path != p.path {
		// Whatever the last path was given may have been lost with it.
		p.path, p.saidGoodbye = path, false
		p.link.out.rewind()
		p.link.oweReceipt.Store(true)
	}
	p.link.out.takeDatagrams(&p.datagrams)
	for !p.datagrams.empty() {
		_, data := p.datagrams.pop()
		p.path.sendDatagram(data)
	}
	for !p.saidGoodbye && p.path.frameRoom() {
		if p.frame = p.appendFrame(p.frame[:0]); len(p.frame) == 0 {
			break
		}
		p.path.sendFrame(p.frame)
	}
}

// appendFrame appends the next frame, if one is due.
func (p *pump) appendFrame(frame []byte) []byte {
	l := p.link
	switch {
	case l.oweReceipt.Swap(false):
		return appendCounted(frame, frameReceipt, l.in.taken())
	case l.owePing.Swap(false):
		return append(frame, framePing)
	}
	closing := l.closing.Load() // read first: whatever was sent before Close is then in the outbox
	if frame = l.out.appendFrame(frame); len(frame) > 0 {
		l.progress.ring()
	} else if closing {
		frame, p.saidGoodbye = append(frame, frameGoodbye), true
	}
	return frame
}

// A bell wakes one goroutine, and never blocks the one that rings it.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

func (b bell) ring() { offer(b, struct{}{}) }
