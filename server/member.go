package server

import (
	"crypto/subtle"
	"time"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/server/internal/traversal"
)

// A line is a room's way to a peer. None of its methods blocks.
type line interface {
	send(signal.Message)
	pass(encodedSignal []byte) // it may be lost
	show(*signal.View)
	tell(*signal.Gathering)
	post(*parcel)                                       // for the relay's frames and credit
	carry(route uint64, datagram []byte, now time.Time) // it may be lost
	dismiss(*refusal)                                   // say why, and hang up
	drop()                                              // hang up without a word, so that a peer that is alive resumes
}

// A standing is how far a member has come.
type standing uint8

const (
	knocking standing = iota // it has no answer yet; a spectator's must wait for a match
	queued                   // it will have a seat when the room is full
	linking                  // it has a seat, or is to watch, and is making its links
	entered                  // it is in the match
	gone
)

// A member is one peer in a room, from its hello until it leaves. Once it has
// entered, it outlasts its connections.
type member struct {
	signal.Request
	id    uint64
	token string
	room  *room
	line  line // nil while it is away

	standing standing
	seat     int
	late     bool
	novice   bool              // a latecomer that has yet to confirm that it has the state of the match
	pairs    map[*member]*pair // by the other end
	wish     *wish             // a change that came while it was linking, for if it must wait again

	since     time.Time // when it began to wait for the players' word, or for the rest of its links
	probed    time.Time // when it was sent a ping that it has not answered
	heard     time.Time // when it last answered one, or said hello
	lost      time.Time // when it went away
	resumable bool      // it is away, but may still have its links
	called    time.Time // when a stand-in was called for

	answered bool // its line has had a count or a view, without which a peer gives up
	shown    *signal.View
	told     *signal.Gathering

	pass   *traversal.Pass // to TURN, while it has a seat
	ice    signal.ICE
	issued time.Time // when that was given its password

	// The room's switchboard guards these.
	routed line // the line that the routes are for
	routes []route
}

// A wish is what a member may change while it waits.
type wish struct {
	ready bool
	data  []byte
}

func (m *member) isPerson() bool    { return !m.StandIn }
func (m *member) isSpectator() bool { return m.Watch }
func (m *member) isQueued() bool    { return m.standing == queued }
func (m *member) isKnocking() bool  { return m.standing == knocking }
func (m *member) isLinking() bool   { return m.standing == linking }
func (m *member) isProbed() bool    { return !m.probed.IsZero() }

// isSeated reports whether m has a seat, or is making the links to take one.
func (m *member) isSeated() bool { return !m.Watch && (m.standing == linking || m.standing == entered) }

// isClaiming reports whether m is making the links to take a seat.
func (m *member) isClaiming() bool { return !m.Watch && m.isLinking() }

// isPresent reports whether m is in the match, and connected.
func (m *member) isPresent() bool { return m.standing == entered && m.line != nil }

func (m *member) isPlaying() bool { return m.isPresent() && !m.Watch }

// isSource reports whether a latecomer could get the state of the match from m.
func (m *member) isSource() bool { return m.isPlaying() && !m.novice }

// isAwaited reports whether m is on its way in, so that others may be waiting for it.
func (m *member) isAwaited() bool { return m.isLinking() || m.isPlaying() && m.novice }

// mayPlay reports whether m is playing, or may be so without our hearing of it.
func (m *member) mayPlay() bool { return m.isPlaying() || m.resumable && !m.Watch }

func (m *member) bears(token string) bool { return sameSecret(m.token, token) }

func sameSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// probe asks for a sign of life, which a frozen page cannot give, though its browser
// would answer a ping of WebSocket's.
func (m *member) probe() {
	if m.line != nil && !m.isProbed() {
		m.probed = m.room.now
		m.line.send(signal.Message{Type: signal.Ping})
		m.room.changed = true // so that expire sets the alarm
	}
}

func (m *member) become(s standing) {
	m.standing, m.since = s, time.Time{}
	m.room.changed = true
}

// stepBack takes away a seat that m has not yet entered.
func (m *member) stepBack(to standing) {
	m.unpair(everyPair)
	if m.wish != nil {
		m.Ready, m.Data = m.wish.ready, m.wish.data
	}
	m.told, m.wish = nil, nil
	m.revokePass()
	m.become(to)
}

// goAway holds the place of a member that has entered, for the grace period.
func (m *member) goAway(resumable bool) {
	m.line, m.probed, m.lost, m.resumable = nil, time.Time{}, m.room.now, resumable
	m.unpair(unfinished)
	m.room.changed = true
}

// resume gives a member a new line. Signals may have been lost with the old one,
// so links that were being made are begun again.
func (m *member) resume(l line) {
	if m.line != nil {
		m.line.drop()
	}
	m.line, m.probed, m.resumable, m.answered = l, time.Time{}, false, false
	m.unpair(unfinished)
}
