package rtc

import (
	"errors"
	"time"

	"github.com/retick/retick/internal/conduit"
)

// The keeper counts beats and reads no clock, so a process that was frozen does not
// take its own absence for the peer's silence.
const beat = 100 * time.Millisecond

// In beats:
const (
	pingAfter    = 4  // of silence, a peer that is only quiet is asked to speak
	detourAfter  = 6  // of silence, the link takes its detour, if it has one
	restartAfter = 10 // of silence, the path counts as broken
	repeatAfter  = 4  // at least, signals are sent again in case they were lost
	overlap      = 10 // a replaced path is still read
	handover     = 20 // a peer that hung up during a restart has to turn up on the new path

	// A restart that has not opened is begun afresh, because the network may have
	// changed. Each try gets longer, because it may just be slow.
	shortestTry, longestTry = 25, 100

	longestRest = 600 // between tries, for a link that has a detour
)

// eagerTries is how many tries follow one another without a rest.
const eagerTries = 3

// signalBudget is how many bytes of signals may be repeated in a beat.
const signalBudget = 300

// A keeper watches a link's path, and replaces it when it breaks.
//
// It restarts ICE on a new connection, and uses the old one until that is open. pion
// would close its sockets to restart a connection in place, which turns a short outage
// into a long one, and either stack would keep the backoff that the outage had caused.
type keeper struct {
	link    *conduit.Link
	stack   *stack
	config  Config
	backer  backer // nil if the link has no detour
	signals *exchange
	awaited SignalKind
	peerKey string

	path      *path // noPath while the link has only its detour
	now       int   // in beats, as are the times below
	silence   int
	pinged    bool
	adoptedAt int
	askedAt   int // when the answerer last asked for a restart
	hungUp    int // when the peer hung up during a restart, or 0

	restart            *negotiation // nil if none is under way
	latest             int          // the highest path number so far
	tries              int          // paths begun since one last worked
	repeatAt, giveUpAt int

	replaced   *path
	replacedAt int
}

func (k *keeper) offers() bool { return k.awaited == KindAnswer }

// run lasts as long as the link, and then closes its paths.
func (k *keeper) run() {
	beats := time.NewTicker(beat)
	defer beats.Stop()
	for life := k.link.Life(); life.Err() == nil; {
		next := &noPath
		if k.restart != nil {
			next = k.restart.path
		}
		opened := next.opened
		if !k.offers() {
			opened = nil // the offerer may yet drop it, so the answerer waits to hear from it
		}
		select {
		case <-beats.C:
			k.beat()
		case s := <-k.signals.in:
			k.hear(s)
		case candidate := <-next.gathered:
			k.restart.trickle(candidate)
		case <-opened:
			k.adopt()
		case <-next.ended:
			k.dropRestart()
		case cause := <-k.path.ended:
			if k.hungUp = k.now; k.restart == nil || !errors.Is(cause, conduit.ErrHungUp) {
				k.lose(cause)
			}
		case <-life.Done():
		}
	}
	k.replace(&noPath)
	k.dropRestart()
	k.dropReplaced()
}

// noPath has channels that are never ready.
var noPath path

func (k *keeper) beat() {
	k.now++
	if k.restart != nil && k.restart.path.inUse() {
		k.adopt()
	}
	if k.now-k.replacedAt >= overlap {
		k.dropReplaced()
	}
	if k.hungUp != 0 && k.now-k.hungUp >= handover {
		k.lose(conduit.ErrHungUp)
	}
	broken := k.path == &noPath || k.listen()
	switch {
	case k.offers():
		asked := k.now-k.askedAt < restartAfter || k.link.PeerIsDeaf() && k.now-k.adoptedAt >= handover
		k.steer(broken || asked)
	case broken && k.path != &noPath && (k.silence-restartAfter)%repeatAfter == 0:
		k.signals.send(Signal{Kind: kindRestart.about(k.path.number)})
	case !broken && k.restart == nil:
		k.tries = 0
	}
	switch {
	case k.restart == nil:
	case k.now >= k.giveUpAt:
		k.dropRestart()
	case k.now >= k.repeatAt:
		k.repeatAt = k.now + max(repeatAfter, k.restart.repeat()/signalBudget)
	}
}

// listen reports whether the path is broken. Silence on an idle link proves nothing.
func (k *keeper) listen() (broken bool) {
	switch {
	case k.path.Listen():
		k.silence, k.pinged = 0, false
	case k.pinged:
		k.silence++
	case k.link.Busy():
		if k.silence++; k.silence >= pingAfter {
			k.pinged = true
			k.path.Ping()
		}
	}
	k.link.SetDeaf(k.silence >= detourAfter)
	return k.silence >= restartAfter
}
