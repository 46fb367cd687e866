package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// A Report is the outcome of a scenario.
type Report struct {
	// OK says that some peer finished, that each finisher's hash is that of an
	// offline run of its log, and that the finishers agree.
	OK     bool         `json:"ok"`
	Game   string       `json:"game"`
	Frames int          `json:"frames"`
	Hash   Hash         `json:"hash"` // of the lowest finisher
	Forked bool         `json:"forked"`
	Result string       `json:"result,omitempty"` // if the game's rules ended the match
	Peers  []PeerReport `json:"peers"`

	Corrupted *Place `json:"corrupted"` // what the first corrupt fault changed, from and to
	Desync    *Place `json:"desync"`    // the first, with the values on two peers that differ

	// Failures says how the run fell short of what the scenario expects. It has
	// passed if there are none.
	Failures []string `json:"failures"`

	// Log is the log of the lowest finisher, or of peer 0 if none finished.
	Log []byte `json:"-"`
}

// A PeerReport is how one peer fared.
type PeerReport struct {
	Peer  int    `json:"peer"`
	State string `json:"state"`
	Error string `json:"error,omitempty"`
	Frame int    `json:"frame"` // its last final one
	Hash  Hash   `json:"hash"`

	Rollbacks        int     `json:"rollbacks"`
	MaxRollback      int     `json:"max_rollback"`
	MeanRollback     float64 `json:"mean_rollback"`
	Ticks            int     `json:"ticks"`
	StalledTicks     int     `json:"stalled_ticks"`
	SkippedTicks     int     `json:"skipped_ticks"`
	BytesPerSecond   float64 `json:"bytes_per_second"`
	PacketsPerSecond float64 `json:"packets_per_second"`
}

func (r *Report) fail(format string, args ...any) {
	r.Failures = append(r.Failures, fmt.Sprintf(format, args...))
}

// Check plays a scenario as fast as the machine can. The same game and scenario
// always give the same report. An error means that it could not be played at all.
func Check(ctx context.Context, game *sim.Game, scenario Scenario) (*Report, error) {
	return check(ctx, game, scenario, replay.Options{Keyframes: replay.NoKeyframes}, func(int) {})
}

func check(ctx context.Context, game *sim.Game, scenario Scenario, logging replay.Options, progress func(frame int)) (*Report, error) {
	m, err := newMatch(game, scenario, &logging)
	if err != nil {
		return nil, err
	}
	r := &Report{Game: game.Name(), Failures: []string{}}
	if err := catch(func() error { return m.play(ctx, progress) }); err != nil {
		r.fail("%v", err)
	} else {
		m.reportUnfired(r)
	}
	if err := m.describe(r); err != nil {
		return nil, err
	}
	m.verify(ctx, r, game)
	r.compareWith(scenario.Expect)
	return r, nil
}

// catch turns a panic, which is usually in a game's system, into an error.
func catch(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n\n%s", errPanic, cause, debug.Stack())
		}
	}()
	return run()
}

var (
	errPanic       = errors.New("panic")
	errInterrupted = errors.New("interrupted")
)

// play ticks until every peer is done.
func (m *match) play(ctx context.Context, progress func(frame int)) error {
	const ticksBetweenLooks = 256
	patience := 5*max(m.scenario.Timeout, session.DefaultTimeout) + 100*m.scenario.Net.Delay
	frame, since := 0, time.Duration(0)
	for ticks := 1; m.tick(); ticks++ {
		if ticks%ticksBetweenLooks != 0 {
			continue
		}
		switch now := m.network.Now(); {
		case ctx.Err() != nil:
			return errInterrupted
		case m.progress() > frame:
			frame, since = m.progress(), now
			progress(frame)
		case now > max(since, m.quiet)+patience:
			return fmt.Errorf("the match hangs at frame %d", frame)
		}
	}
	return nil
}

func (m *match) reportUnfired(r *Report) {
	for _, f := range m.pending {
		r.fail("the %s fault at tick %d never fired: the run was over", f.Do, f.At)
	}
	for _, p := range m.peers {
		if p.saboteur != nil && p.saboteur.armed > 0 {
			r.fail("a corrupt fault never fired: peer %d confirmed no more states", p.seat)
		}
	}
}

// describe fills in what the peers have to say.
func (m *match) describe(r *Report) error {
	var desyncs []*session.Desync
	for _, p := range m.peers {
		if err := p.writer.Close(); err != nil {
			return err
		}
		r.Peers = append(r.Peers, m.describePeer(p))
		if d, ok := errors.AsType[*session.Desync](p.session.Err()); ok {
			desyncs = append(desyncs, d)
		}
		if p.saboteur != nil && len(p.saboteur.flipped) > 0 && (r.Corrupted == nil || p.saboteur.flipped[0].Frame < r.Corrupted.Frame) {
			r.Corrupted = &p.saboteur.flipped[0]
		}
	}
	if len(desyncs) > 0 {
		r.Desync = new(diagnose(desyncs))
	}

	lowest := max(slices.IndexFunc(m.peers, (*simPeer).finished), 0)
	r.Frames, r.Hash, r.Log = r.Peers[lowest].Frame, r.Peers[lowest].Hash, m.peers[lowest].log.Bytes()
	return nil
}

func (p *simPeer) finished() bool { return p.session.Status() == session.Finished }

func (m *match) describePeer(p *simPeer) PeerReport {
	stats := p.session.Stats()
	frame, hash := p.session.Final()
	r := PeerReport{
		Peer: p.seat, State: p.session.Status().String(), Frame: frame, Hash: Hash(hash),
		Rollbacks: stats.Rollbacks, MaxRollback: stats.MaxRollback,
		MeanRollback: float64(stats.Resimulated) / float64(max(stats.Rollbacks, 1)),
		Ticks:        stats.Ticks, StalledTicks: stats.StalledTicks, SkippedTicks: stats.SkippedTicks,
	}
	if err := p.session.Err(); err != nil {
		r.Error = err.Error()
	}
	seconds := float64(max(stats.Ticks, 1)) / float64(m.tickRate)
	for seat := range m.peers {
		link := p.session.LinkStats(seat)
		r.BytesPerSecond += float64(link.BytesSent) / seconds
		r.PacketsPerSecond += float64(link.PacketsSent) / seconds
	}
	return r
}

// diagnose compares the states that the peers kept of the first frame that differs.
func diagnose(desyncs []*session.Desync) Place {
	frame := slices.MinFunc(desyncs, func(a, b *session.Desync) int { return a.Frame - b.Frame }).Frame
	var first []byte
	for _, d := range desyncs {
		switch {
		case d.Frame != frame || d.State == nil:
		case first == nil:
			first = d.State
		default:
			// Peers that agree may still differ in cosmetic components, or not at all.
			if place := firstDifference(frame, first, d.State); place.Component != "" {
				return place
			}
		}
	}
	return Place{Frame: frame}
}

// verify plays each finisher's log offline, and sets r.OK.
func (m *match) verify(ctx context.Context, r *Report, game *sim.Game) {
	before := len(r.Failures)
	var verified []byte
	for _, p := range m.peers {
		if !p.finished() {
			continue
		}
		if hash := r.Peers[p.seat].Hash; hash != r.Hash {
			r.fail("peer %d finished on %v, and another on %v", p.seat, hash, r.Hash)
		}
		if bytes.Equal(p.log.Bytes(), verified) {
			continue
		}
		verified = p.log.Bytes()
		if err := r.verifyOffline(ctx, game, p); err != nil {
			r.fail("an offline run of peer %d's log: %v", p.seat, err)
		}
	}
	r.OK = verified != nil && len(r.Failures) == before

	// What was played of a match that nobody finished must keep the invariants too.
	if verified == nil {
		furthest := slices.MaxFunc(r.Peers, func(a, b PeerReport) int { return a.Frame - b.Frame }).Peer
		if err := r.verifyOffline(ctx, game, m.peers[furthest]); errors.As(err, new(brokenInvariant)) {
			r.fail("%v", err)
		}
	}
}

func (r *Report) verifyOffline(ctx context.Context, game *sim.Game, p *simPeer) error {
	return catch(func() error {
		log, hash, err := verifyBytes(ctx, game, p.log.Bytes())
		if err != nil {
			return err
		}
		if log.Result.Type != nil {
			r.Result = log.Result.String()
		}
		if want := r.Peers[p.seat].Hash; hash != want {
			return fmt.Errorf("it ends on %v, and the peer on %v", hash, want)
		}
		return nil
	})
}
