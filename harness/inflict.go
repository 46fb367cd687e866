package harness

import (
	"errors"
	"time"
)

var (
	errNotRunning = errors.New("the peer was not running")
	errNotPlaying = errors.New("the peer's match was over")
	errNoMember   = errors.New("the peer was in no other member's roster")
)

// inflict applies a fault, or says why it has nothing to act on.
func (m *match) inflict(f Fault) error {
	p, until := m.peers[f.Peer], m.network.Now()+f.For
	switch f.Do {
	case Join:
		m.restart(p, m.network.Now()+joinTimeouts*m.timeout)
	case Kick:
		return m.kick(p)
	case Cut:
		for _, other := range m.peers {
			if other != p && (f.To == nil || *f.To == other.seat) {
				m.cut(p, other, until)
			}
			if other != p && f.To == nil {
				m.cut(other, p, until)
			}
		}
	case Drift:
		m.drift(&p.machine, f)
	case Corrupt:
		p.sabotage.Armed++
	default:
		return m.inflictOnProcess(f, p)
	}
	return nil
}

func (m *match) inflictOnProcess(f Fault, p *simPeer) error {
	until := m.network.Now() + f.For
	switch {
	case p.incarnation == nil || p.vanished:
		return errNotRunning
	case f.Do == Vanish:
		m.kill(p)
	case f.Do == Freeze:
		p.frozenUntil = max(p.frozenUntil, until)
	case !p.live():
		return errNotPlaying
	case f.Do == Leave:
		p.session.Leave()
		p.leaving = true
	case f.Do == Delay:
		return p.session.SetDelay(int(f.Value))
	case p.releaseAt == never:
		if _, err := p.session.Hold(); err != nil {
			return err
		}
		p.releaseAt = until
	default:
		p.releaseAt = max(p.releaseAt, until)
	}
	return nil
}

func (m *match) kick(p *simPeer) error {
	err := errNoMember
	for _, other := range m.players() {
		if other != p && other.live() && other.session.Kick(p.seat, "a fault of the scenario") == nil {
			p.kicked, err = true, nil
		}
	}
	return err
}

// cut breaks one direction between two machines, for the links to come as well.
func (m *match) cut(from, to *simPeer, until time.Duration) {
	from.cutUntil[to.seat] = max(from.cutUntil[to.seat], until)
	if from.incarnation != nil && from.links[to.seat] != nil {
		from.links[to.seat].Cut(until - m.network.Now())
	}
}
