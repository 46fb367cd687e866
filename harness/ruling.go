package harness

import "github.com/retick/retick/session"

// rule adds a failure for each desync and each loss that the faults do not explain.
func (u *umpire) rule(r *Report) {
	if r.Desync != nil && (r.Corrupted == nil || r.Desync.Frame < r.Corrupted.Frame) {
		r.fail(falseAlarm, "nothing had been corrupted, and the peers desynced at %v", r.Desync)
		return
	}
	halted := false // by a desync among the players
	for _, life := range u.lives {
		halted = halted || !u.scenario.Recover && !life.peer.spectator && life.session.Status() == session.Desynced
	}
	for _, life := range u.lives {
		if halted || life.peer.spectator && !r.playerFinished() {
			continue
		}
		if complaint := u.complaint(life); complaint != "" {
			r.fail(needlessLoss, "%v should have finished, since %s, and it ended %v: %v", life, complaint, life.session.Status(), life.session.Err())
		}
	}
}

// complaint says why an incarnation that did not finish should have, if it should.
func (u *umpire) complaint(l *incarnation) string {
	switch status := l.session.Status(); {
	case status == session.Finished, status == session.Connecting, status == session.Running: // or it vanished
	case status == session.Left && l.leaving, l.kicked:
	case status == session.Desynced && !u.scenario.Recover:
	case l.removedAt != never:
		if !l.leaving && (l.accusedAt == 0 || l.removedAt-l.accusedAt > 3*u.long) {
			return "no member with a quorum had missed it for a timeout"
		}
	case l.doomed, l.stranded, l.calmAt == 0:
	case !l.admitted:
		return "it had a calm timeout in which to join"
	case l.endedAt-l.calmAt < 3*u.short-u.long-u.doubt:
		return "one of its last three timeouts was calm"
	}
	return ""
}
