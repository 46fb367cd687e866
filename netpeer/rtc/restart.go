package rtc

// steer begins a restart while one is wanted, and drops it when the path has mended.
func (k *keeper) steer(wanted bool) {
	switch {
	case !wanted:
		k.dropRestart()
		k.tryFor, k.giveUpAt = shortestTry, 0
	case k.restart == nil && k.now >= k.giveUpAt:
		k.beginRestart(k.latest+1, k.tryFor)
		k.tryFor = min(2*k.tryFor, longestTry)
	}
}

func (k *keeper) beginRestart(number, beats int) {
	k.dropRestart()
	k.logger.Debug("webrtc: restarting", "path", number)
	k.latest, k.repeatAt, k.giveUpAt = number, k.now+repeatAfter, k.now+beats
	p, err := k.link.newPath(number)
	if err == nil {
		k.restart = &negotiation{path: p, signals: k.signals, awaited: k.awaited}
		err = k.restart.begin(k.link.life)
	}
	if err != nil {
		k.logger.Debug("webrtc: cannot restart", "error", err)
		k.dropRestart()
	}
}

// hear takes a signal. No signal can end a link that is open.
func (k *keeper) hear(s Signal) {
	kind, number := s.Kind.split()
	switch {
	case kind == kindRestart && number == k.link.path.Load().number:
		k.askedAt = k.now
	case kind == k.awaited && fingerprint(s.Text) != k.peerKey:
		return // it is from an earlier link, or from someone else
	case kind == KindOffer && !k.offers() && number > k.latest:
		k.beginRestart(number, longestTry)
	}
	n := k.restart
	if n == nil || number != n.path.number || kind == n.awaited && n.described {
		return
	}
	if err := n.handle(k.link.life, kind, s.Text); err != nil {
		k.logger.Debug("webrtc: a signal is ignored", "error", err)
	}
}

// adopt moves the link to the restart's path.
func (k *keeper) adopt() {
	k.dropReplaced()
	k.logger.Debug("webrtc: restarted", "path", k.restart.path.number)
	k.replaced, k.replacedAt = k.link.path.Swap(k.restart.path), k.now
	k.restart, k.giveUpAt = nil, 0
	k.silence, k.pinged, k.hungUp, k.askedAt = 0, false, 0, -restartAfter
	k.link.busy.Store(true) // the new path has yet to prove itself
	k.link.wake.ring()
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
func (k *keeper) discard(p *path) { k.link.workers.Go(p.close) }
