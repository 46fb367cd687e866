package rtc

import "fmt"

// steer begins a restart while one is wanted, and drops it when the path has mended.
func (k *keeper) steer(wanted bool) {
	switch {
	case !wanted:
		k.dropRestart()
		k.tries, k.giveUpAt = 0, 0
	case k.restart == nil && k.now >= k.giveUpAt+k.rest():
		k.beginRestart(k.latest+1, min(shortestTry<<min(k.tries, 8), longestTry))
	}
}

// rest returns the pause before the next try, for a link that works meanwhile.
func (k *keeper) rest() int {
	if k.tries < eagerTries || !k.link.MayDetour() {
		return 0
	}
	return min(longestTry*(k.tries-eagerTries+1), longestRest)
}

func (k *keeper) beginRestart(number, beats int) {
	k.dropRestart()
	k.config.debug(fmt.Sprint("restarting on path ", number))
	k.latest, k.repeatAt, k.giveUpAt = number, k.now+repeatAfter, k.now+beats
	p, err := k.newPath(number)
	if err == nil {
		k.restart = &negotiation{path: p, signals: k.signals, awaited: k.awaited}
		err = k.restart.begin(k.link.Life())
	}
	if err != nil {
		k.config.debug(fmt.Sprint("cannot restart: ", err))
		k.dropRestart()
	}
}

func (k *keeper) newPath(number int) (*path, error) {
	c := k.config.with(k.backer, k.tries > 0)
	k.tries++
	return k.stack.newPath(k.link, number, c)
}

// hear takes a signal. No signal can end a link that is open.
func (k *keeper) hear(s Signal) {
	kind, number := s.Kind.split()
	switch {
	case kind == kindRestart && k.path != &noPath && number == k.path.number:
		k.askedAt = k.now
	case kind == k.awaited && k.peerKey != "" && fingerprint(s.Text) != k.peerKey:
		return // it is from an earlier link, or from someone else
	case kind == KindOffer && !k.offers() && number > k.latest:
		k.beginRestart(number, longestTry)
	}
	n := k.restart
	if n == nil || number != n.path.number || kind == n.awaited && n.described {
		return
	}
	if err := n.handle(k.link.Life(), kind, s.Text); err != nil {
		k.config.debug(fmt.Sprint("a signal is ignored: ", err))
	}
	if k.peerKey == "" {
		k.peerKey = n.peerKey
	}
}

// adopt moves the link to the restart's path.
func (k *keeper) adopt() {
	k.config.debug(fmt.Sprint("restarted on path ", k.restart.path.number))
	k.replace(k.restart.path)
	k.link.SetDirect(k.path.Path)
	k.restart, k.giveUpAt, k.tries = nil, 0, 0
	k.silence, k.pinged, k.askedAt, k.adoptedAt = 0, true, -restartAfter, k.now
	k.path.Ping() // it has yet to prove itself
}

// lose takes the end of the link's path.
func (k *keeper) lose(cause error) {
	k.link.LoseDirect(cause)
	k.replace(&noPath)
}

func (k *keeper) replace(next *path) {
	k.dropReplaced()
	if k.path != &noPath {
		k.replaced, k.replacedAt = k.path, k.now
	}
	k.path, k.hungUp = next, 0
}

func (k *keeper) dropRestart() {
	if k.restart != nil {
		k.discard(k.restart.path)
		k.restart = nil
	}
}

func (k *keeper) dropReplaced() {
	if k.replaced != nil {
		k.discard(k.replaced)
		k.replaced = nil
	}
}

// discard does not wait, because closing a connection on a dead network can be slow.
func (k *keeper) discard(p *path) { k.link.Go(p.close) }
