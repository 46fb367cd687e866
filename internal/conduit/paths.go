package conduit

import (
	"errors"
	"sync/atomic"
)

// paths is where a link sends. Each end chooses for itself, and reads every path.
type paths struct {
	direct, detour atomic.Pointer[Path]
	mayDetour      atomic.Bool // it has a detour, or may have one later
	deaf, peerDeaf atomic.Bool // to the direct path
}

// sending returns the path for messages, or nil. A path that one end does not hear
// may be broken in one direction alone, so the other's word counts too.
func (p *paths) sending() *Path {
	direct, detour := p.direct.Load(), p.detour.Load()
	if direct == nil || detour != nil && (p.deaf.Load() || p.peerDeaf.Load()) {
		return detour
	}
	return direct
}

// Via names what carries the link now, or is empty.
func (l *Link) Via() string {
	if p := l.sending(); p != nil {
		return p.carrier.Via()
	}
	return ""
}

// MayDetour reports whether the link can outlast its direct path.
func (l *Link) MayDetour() bool { return l.mayDetour.Load() }

// SetDirect replaces the direct path.
func (l *Link) SetDirect(p *Path) {
	l.direct.Store(p)
	l.SetDeaf(false)
	l.wake.Ring()
}

// LoseDirect says that the direct path has ended. So has the link, if it has no detour,
// or if that was the answer to its goodbye.
func (l *Link) LoseDirect(cause error) {
	answered := l.closing.Load() && errors.Is(cause, ErrHungUp) && l.sending() == l.direct.Load()
	if l.direct.Store(nil); answered || !l.mayDetour.Load() {
		l.End(cause)
	}
	l.wake.Ring()
}

// SetDeaf says whether the direct path has fallen silent.
func (l *Link) SetDeaf(deaf bool) {
	if l.deaf.Swap(deaf) != deaf {
		l.wake.Ring()
	}
}

// PeerIsDeaf reports whether the peer has said that of its end.
func (l *Link) PeerIsDeaf() bool { return l.peerDeaf.Load() && l.detour.Load() != nil }

// SetDetour replaces the detour. Nil means that there is none for now.
func (l *Link) SetDetour(p *Path) {
	l.mayDetour.Store(true)
	l.detour.Store(p)
	l.wake.Ring()
}

// LoseDetour says that there will be no other. The link ends unless it has a direct path.
func (l *Link) LoseDetour(cause error) {
	l.mayDetour.Store(false)
	if l.detour.Store(nil); l.direct.Load() == nil {
		l.End(cause)
	}
	l.wake.Ring()
}

// Busy reports whether the game has sent or received since the last Ping.
func (l *Link) Busy() bool { return l.busy.Load() }
