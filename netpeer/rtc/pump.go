package rtc

// How many bytes each channel may hold, sent or not, that the peer has not acknowledged.
const (
	// datagramWindow is also the least congestion window, so that datagrams
	// alone never wait in a queue.
	datagramWindow = 128 << 10

	// messageWindow is kept small because datagrams share the path.
	messageWindow = 128 << 10
)

// A pump moves the outbox into the channels. It has its own goroutine because
// sending allocates and takes locks that the game's tick should not wait for.
type pump struct {
	*Link
	datagramBatch, messageBatch batch
	rest                        []byte // what is left of the message being sent
	frame                       []byte
	saidGoodbye                 bool
}

// run lasts as long as the link, and then releases the connection.
func (p *pump) run() {
	defer close(p.released)
	for {
		select {
		case <-p.wake:
			if p.send() != nil {
				// Only a closing channel refuses a send. Closing the rest makes the
				// reliable one report its end, after the frames that it still holds.
				_ = p.conn.Close()
			}
		case <-p.ended:
			_ = p.conn.Close() // its errors are only echoes of why the link ended
			return
		}
	}
}

func (p *pump) send() error {
	p.out.takeDatagrams(&p.datagramBatch)
	for !p.datagramBatch.empty() {
		_, data := p.datagramBatch.pop()
		if err := p.unreliable.Send(data); err != nil {
			return err
		}
	}
	for p.reliable.BufferedAmount() < messageWindow && p.nextFrame() {
		if err := p.reliable.Send(p.frame); err != nil {
			return err
		}
		p.progress.ring()
	}
	return nil
}

// nextFrame builds the next frame, or reports that none is due.
func (p *pump) nextFrame() bool {
	if p.saidGoodbye {
		return false
	}
	if receipt := p.in.takeReceipt(); receipt.count > 0 {
		p.frame = appendReceipt(p.frame[:0], receipt)
		return true
	}
	if len(p.rest) == 0 {
		if p.messageBatch.empty() {
			// Read first: whatever was sent before Close is then in this batch.
			closing := p.closing.Load()
			p.out.takeMessages(&p.messageBatch)
			if p.messageBatch.empty() {
				p.frame, p.saidGoodbye = append(p.frame[:0], frameGoodbye), closing
				return closing
			}
		}
		_, p.rest = p.messageBatch.pop()
	}

	kind, size := byte(frameLast), len(p.rest)
	if size >= maxFrame {
		kind, size = framePart, maxFrame-1
	}
	p.frame = append(append(p.frame[:0], kind), p.rest[:size]...)
	p.rest = p.rest[size:]
	return true
}

// A bell wakes one goroutine, and never blocks the one that rings it.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}
