package harness

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/session/desync"
)

// verify compares the peers with each other and with offline runs, and sets r.OK.
func (m *match) verify(ctx context.Context, r *Report) {
	forks, forkFrame := m.forks()
	r.Forked = forks > 0
	r.OK = r.playerFinished()

	var endings []desync.Hash
	for _, p := range r.Peers {
		if p.finished() && !slices.Contains(endings, p.Hash) {
			if endings = append(endings, p.Hash); len(endings) > forks+1 {
				r.OK = false
				r.fail(disagreed, "peer %d finished on %v, and another on %v", p.Peer, p.Hash, r.Hash)
			}
		}
	}

	// The sides of a fork are no witnesses to each other, even of what came just before.
	book := ledger{inputsUntil: forkFrame, hashesUntil: forkFrame}
	if r.Forked && r.Corrupted != nil {
		book.hashesUntil = min(forkFrame, r.Corrupted.Frame-1)
	}
	for _, life := range distinctLogs(m.lives) {
		if err := book.enter(ctx, life); err != nil {
			r.fail(disagreed, "%v", err)
			break
		}
	}

	finishers := slices.DeleteFunc(slices.Clone(m.lives), func(l *incarnation) bool { return !l.finished() })
	for _, life := range distinctLogs(finishers) {
		if err := m.verifyOffline(ctx, r, life); err != nil {
			if r.OK = false; !m.unwitnessed(err) {
				r.fail(unverified, "an offline run of the log of %v: %v", life, err)
			}
		}
	}
	// What was played of a match that nobody finished must keep the invariants too.
	if len(finishers) == 0 {
		if err := m.verifyOffline(ctx, r, m.chief()); errors.As(err, new(finding)) {
			r.fail(unverified, "%v", err)
		}
	}
}

// distinctLogs leaves out the incarnations that have no log, or the same as another.
func distinctLogs(lives []*incarnation) (distinct []*incarnation) {
	for _, life := range lives {
		same := func(other *incarnation) bool { return bytes.Equal(life.log.Bytes(), other.log.Bytes()) }
		if life.log.Len() > 0 && !slices.ContainsFunc(distinct, same) {
			distinct = append(distinct, life)
		}
	}
	return distinct
}

// unwitnessed reports whether a log diverges just where a corrupt fault hit. Had any
// peer made that frame final with another hash, the ledger would show it.
func (m *match) unwitnessed(err error) bool {
	divergence, ok := errors.AsType[*replay.Divergence](err)
	return ok && slices.ContainsFunc(m.flips(), func(flip desync.Place) bool { return flip.Frame == divergence.Frame })
}

func (m *match) verifyOffline(ctx context.Context, r *Report, life *incarnation) error {
	return catch(func() error {
		log, hash, err := verifyBytes(ctx, m.game, life.log.Bytes())
		if err != nil {
			return err
		}
		if log.Result.Type != nil && r.Result == "" {
			r.Result = log.Result.String()
		}
		if _, want := life.session.Final(); hash != desync.Hash(want) {
			return fmt.Errorf("it ends on %v, and the peer on %v", hash, desync.Hash(want))
		}
		return nil
	})
}

// A ledger holds each step as the first log to have it tells it. All must tell the same.
type ledger struct {
	steps                    []account // by frame
	tellers                  []fmt.Stringer
	inputsUntil, hashesUntil int // the first steps of which there may be two accounts
}

type account struct {
	hash    uint64
	inputs  uint32 // a checksum, of the commands too
	present seatSet
	teller  uint16 // counted from 1
}

func (b *ledger) enter(ctx context.Context, life *incarnation) error {
	log, err := replay.Open(interruptible{ctx, bytes.NewReader(life.log.Bytes())}, int64(life.log.Len()))
	if err != nil {
		return fmt.Errorf("the log of %v: %w", life, err)
	}
	b.tellers = append(b.tellers, life)
	b.steps = append(b.steps, make([]account, max(log.Last-len(b.steps), 0))...)
	var given []byte
	for step, err := range log.Steps(log.First) {
		if err != nil {
			return fmt.Errorf("the log of %v: %w", life, err)
		}
		if step.Frame >= b.inputsUntil {
			break
		}
		ours := account{hash: step.Hash, teller: uint16(len(b.tellers))}
		given = given[:0]
		for i, seat := range step.Seats {
			if seat.Present {
				ours.present |= setOf(i)
			}
			given = append(binary.AppendUvarint(append(given, seat.Input...), uint64(len(seat.Commands))), seat.Commands...)
		}
		ours.inputs = crc32.ChecksumIEEE(given)
		if what := b.compare(step.Frame, ours); what != "" {
			return fmt.Errorf("%v and %v disagree on %s step %d, which was final for both", b.tellers[b.steps[step.Frame].teller-1], life, what, step.Frame)
		}
	}
	return nil
}

// compare returns what an account of a step differs in, or "" once it has entered it.
func (b *ledger) compare(frame int, ours account) string {
	switch theirs := &b.steps[frame]; {
	case theirs.teller == 0:
		*theirs = ours
	case ours.present != theirs.present:
		return "who was present for"
	case ours.inputs != theirs.inputs:
		return "the inputs of"
	case theirs.hash == 0:
		*theirs = ours
	case ours.hash != 0 && ours.hash != theirs.hash && frame < b.hashesUntil:
		return "the state after"
	}
	return ""
}
