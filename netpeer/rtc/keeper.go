package rtc

import (
	"errors"
	"log/slog"
	"time"
)

// The keeper counts beats and reads no clock, so a process that was frozen does not
// take its own absence for the peer's silence.
const beat = 100 * time.Millisecond

// In beats:
const (
	pingAfter    = 4  // of silence, a peer that is only quiet is asked to speak
	restartAfter = 10 // of silence, the path counts as broken
	repeatAfter  = 4  // at least, signals are sent again in case they were lost
	overlap      = 10 // a replaced path is still read
	handover     = 20 // a peer that hung up during a restart has to turn up on the new path

	// A restart that has not opened is begun afresh, because the network may have
	// changed. Each try gets longer, because it may just be slow.
	shortestTry, longestTry = 25, 100
)

// signalBudget is how many bytes of signals may be repeated in a beat.
const signalBudget = 300

// A keeper watches a link's path, and replaces it when it breaks.
//
// It restarts ICE on a new connection, and uses the old one until that is open. pion
// would close its sockets to restart a connection in place, which turns a short outage
// into a long one, and either stack would keep the backoff that the outage had caused.
type keeper struct {
	link    *Link
	signals *exchange
	awaited SignalKind
	peerKey string
	logger  *slog.Logger

	now     int // in beats, as are the times below
	silence int
	pinged  bool
	askedAt int // when the answerer last asked for a restart
	hungUp  int // when the peer hung up during a restart, or 0

	restart            *negotiation // nil if none is under way
	latest             int          // the highest path number so far
	tryFor             int
	repeatAt, giveUpAt int

	replaced   *path
	replacedAt int
}

func newKeeper(first *negotiation, logger *slog.Logger) *keeper {
	return &keeper{
		link: first.path.link, signals: first.signals, awaited: first.awaited, peerKey: first.peerKey,
		logger: logger, askedAt: -restartAfter, tryFor: shortestTry,
	}
}

func (k *keeper) offers() bool { return k.awaited == KindAnswer }

// run lasts as long as the link, and then closes its paths.
func (k *keeper) run() {
	beats := time.NewTicker(beat)
	defer beats.Stop()
	for k.link.life.Err() == nil {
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
		case cause := <-k.link.path.Load().ended:
			if k.restart == nil || !errors.Is(cause, errHungUp) {
				k.link.end(cause)
			}
			k.hungUp = k.now
		case <-k.link.life.Done():
		}
	}
	k.link.path.Load().close()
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
		k.link.end(errHungUp)
	}
	broken := k.listen()
	if k.offers() {
		k.steer(broken || k.now-k.askedAt < restartAfter)
	} else if broken && (k.silence-restartAfter)%repeatAfter == 0 {
		k.signals.send(Signal{Kind: kindRestart.about(k.link.path.Load().number)})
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
	switch l := k.link; {
	case l.path.Load().heard.Swap(false):
		k.silence, k.pinged = 0, false
	case k.pinged:
		k.silence++
	case l.busy.Load():
		if k.silence++; k.silence >= pingAfter {
			k.pinged = true
			l.busy.Store(false)
			l.owePing.Store(true)
			l.wake.ring()
		}
	}
	return k.silence >= restartAfter
}
