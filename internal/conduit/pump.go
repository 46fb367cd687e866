package conduit

import "sync"

// A pump moves the outbox into the paths. It has its own goroutine because sending
// allocates and takes locks that the game's tick should not wait for.
type pump struct {
	link *Link

	mu          sync.Mutex
	path        *Path // the last that was given messages
	told        *Path // the detour on which the peer was told toldDeaf
	toldDeaf    bool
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
			if detour := p.link.detour.Load(); detour != nil {
				detour.carrier.SendFrame([]byte{frameHangUp})
			}
			return
		}
	}
}

func (p *pump) send() {
	p.mu.Lock()
	defer p.mu.Unlock()
	l := p.link
	path, direct := l.sending(), l.direct.Load()
	if path == nil {
		return
	}
	if path != p.path && p.path != nil {
		// Whatever the last path was given may have been lost with it.
		l.out.rewind()
		l.oweReceipt.Store(true)
		p.saidGoodbye = false
	}
	p.path = path

	l.out.takeDatagrams(&p.datagrams)
	for !p.datagrams.empty() {
		_, data := p.datagrams.pop()
		// A direct path that is silent may be the first to mend.
		if path.carrier.SendDatagram(data); direct != nil && direct != path && direct.carrier.DatagramRoom() >= len(data) {
			direct.carrier.SendDatagram(data)
		}
	}
	p.probe(direct)
	p.tellDeafness(direct == nil || l.deaf.Load())
	for !p.saidGoodbye && path.carrier.FrameRoom() {
		if p.frame = p.appendFrame(p.frame[:0]); len(p.frame) == 0 {
			break
		}
		path.carrier.SendFrame(p.frame)
	}
}

// probe sends the pings and answers by which the ends test a direct path.
func (p *pump) probe(direct *Path) {
	if direct == nil || !direct.owePing.Load() && !direct.oweAnswer.Load() || !direct.carrier.FrameRoom() {
		return
	}
	if direct.oweAnswer.Swap(false) {
		p.frame = appendCounted(p.frame[:0], frameReceipt, p.link.in.taken())
		direct.carrier.SendFrame(p.frame)
	}
	if direct.owePing.Swap(false) {
		direct.carrier.SendFrame([]byte{framePing})
	}
}

func (p *pump) tellDeafness(deaf bool) {
	detour := p.link.detour.Load()
	if detour == nil || detour == p.told && deaf == p.toldDeaf || !detour.carrier.FrameRoom() {
		return
	}
	frame := []byte{frameHearing}
	if deaf {
		frame[0] = frameDeaf
	}
	p.told, p.toldDeaf = detour, deaf
	detour.carrier.SendFrame(frame)
}

// appendFrame appends the next frame, if one is due.
func (p *pump) appendFrame(frame []byte) []byte {
	l := p.link
	if l.oweReceipt.Swap(false) {
		return appendCounted(frame, frameReceipt, l.in.taken())
	}
	closing := l.closing.Load() // read first: whatever was sent before Close is then in the outbox
	if frame = l.out.appendFrame(frame); len(frame) > 0 {
		l.progress.Ring()
	} else if closing {
		frame, p.saidGoodbye = append(frame, frameGoodbye), true
	}
	return frame
}
