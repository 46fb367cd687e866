package harness

import (
	"time"
)

func (m *hostedMatch) inflict(f Fault) error {
	s, until := m.stations[f.Peer], m.network.Now()+f.For
	switch f.Do {
	case Join:
		m.broken = m.boot(s)
	case Cut:
		m.cut(f, until)
	case Drift:
		m.drift(&s.machine, f)
	case Corrupt:
		s.sabotage.Armed++
	case Kick:
		if m.host.Kick(s.seat, "a fault of the scenario") != nil {
			return errNotSeated
		}
	default:
		return s.inflictOnProcess(f, until)
	}
	return nil
}

func (s *station) inflictOnProcess(f Fault, until time.Duration) error {
	switch {
	case !s.running:
		return errNotRunning
	case f.Do == Vanish:
		s.kill()
	case f.Do == Freeze:
		s.frozenUntil = max(s.frozenUntil, until)
	case f.Do == Leave:
		s.client.Leave()
	case f.Do == Delay:
		return s.client.SetDelay(int(f.Value))
	}
	return nil
}

// cut breaks links, those to come as well.
func (m *hostedMatch) cut(f Fault, until time.Duration) {
	host := m.hostStation().seat
	for _, s := range m.clients() {
		for end, way := range [...][2]int{atClient: {s.seat, host}, atHost: {host, s.seat}} {
			if way[0] != f.Peer && (f.To != nil || way[1] != f.Peer) || f.To != nil && way[1] != *f.To {
				continue
			}
			if s.cutUntil[end] = max(s.cutUntil[end], until); s.visit != nil {
				s.ends[end].Cut(f.For)
			}
		}
	}
}
