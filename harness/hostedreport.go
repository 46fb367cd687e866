package harness

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

// A ClientReport is what the server model adds to a PeerReport.
type ClientReport struct {
	Corrections int `json:"corrections"`
	MaxLead     int `json:"max_lead"`
	// LateInputs counts the frames that the host played without this peer's input.
	LateInputs int64 `json:"late_inputs"`
	// DownBytesPerSecond is what it was sent.
	DownBytesPerSecond float64 `json:"down_bytes_per_second"`
	// Filtered says that its hash is of only what it may know.
	Filtered bool `json:"filtered"`
}

func checkHosted(ctx context.Context, game *sim.Game, scenario Scenario, logging replay.Options, progress func(frame int)) (*Report, error) {
	m, err := newHostedMatch(game, scenario, logging)
	if err != nil {
		return nil, err
	}
	return m.judge(ctx, catch(func() error { return cmp.Or(m.run(ctx, m, progress), m.broken) }))
}

func (m *hostedMatch) judge(ctx context.Context, stopped error) (*Report, error) {
	if err := m.Close(); err != nil {
		return nil, err
	}
	r := newReport(m.game, stopped)
	frame, hash := m.host.Final()
	r.Frames, r.Hash, r.Log, r.Changes = frame, desync.Hash(hash), m.log.Bytes(), append(r.Changes, m.changes...)
	r.Evidence = &desync.Report{Manifest: m.world.Manifest(), Log: r.Log}
	r.Evidence.Accounts = []desync.Account{{Name: "the host", Build: desync.ThisBuild(), Frame: frame, Hash: r.Hash}}
	for _, s := range m.clients() {
		r.Peers = append(r.Peers, m.describe(s))
		if flips := s.sabotage.Flipped; len(flips) > 0 && (r.Corrupted == nil || flips[0].Frame < r.Corrupted.Frame) {
			r.Corrupted = &flips[0]
		}
	}
	if stopped == nil {
		m.verify(ctx, r)
	}
	if stopped == nil && m.scenario.Expect != nil && m.scenario.Expect.Explained {
		m.explain(r)
	}
	if !errors.Is(stopped, errInterrupted) {
		r.compareWith(m.scenario.Expect)
	}
	if stopped == nil {
		for _, s := range m.clients() {
			if s.sabotage.Armed > 0 {
				m.misfires = append(m.misfires, fmt.Errorf("a corrupt fault never fired: peer %d predicted no more states", s.seat))
			}
		}
		m.reportMisfires(r)
	}
	return r, nil
}

func (m *hostedMatch) describe(s *station) PeerReport {
	r := PeerReport{Peer: s.seat, Spectator: s.seat >= m.setup.Players, State: session.Dropped.String(), ClientReport: new(ClientReport)}
	if s.visit == nil {
		r.Error = "it found no match to join"
		return r
	}
	r.setState(s.client.Status(), s.client.Err(), s.vanished)
	frame, hash := s.client.Final()
	stats := s.client.Stats()
	seconds := float64(max(stats.Ticks, 1)) / float64(m.tickRate)
	r.Frame, r.Hash = frame, desync.Hash(hash)
	r.Rollbacks, r.MaxRollback, r.MeanRollback = stats.Replays, stats.MaxReplay, float64(stats.Resimulated)/float64(max(stats.Replays, 1))
	r.Ticks, r.StalledTicks, r.SkippedTicks = stats.Ticks, stats.StalledTicks, stats.SkippedTicks
	r.BytesPerSecond, r.PacketsPerSecond = float64(stats.BytesSent)/seconds, float64(stats.PacketsSent)/seconds
	*r.ClientReport = ClientReport{
		Corrections: stats.Corrections, MaxLead: stats.MaxLead, LateInputs: m.host.PeerStats(s.seat).Predicted,
		DownBytesPerSecond: float64(stats.BytesReceived) / seconds, Filtered: s.client.Filtered(),
	}
	return r
}

// verify compares the clients with the host, and the host with an offline run, and sets r.OK.
func (m *hostedMatch) verify(ctx context.Context, r *Report) {
	err := catch(func() error {
		log, hash, err := verifyBytes(ctx, m.game, r.Log)
		if err == nil && log.Result.Type != nil {
			r.Result = log.Result.String()
		}
		if err == nil && hash != r.Hash {
			err = fmt.Errorf("it ends on %v, and the host on %v", hash, r.Hash)
		}
		return err
	})
	if err != nil && len(r.Log) > 0 {
		r.fail(unverified, "an offline run of the host's log: %v", err)
	}
	for _, p := range r.Peers {
		if p.finished() && (p.Frame != r.Frames || !p.Filtered && p.Hash != r.Hash) {
			r.fail(disagreed, "peer %d finished on %v at frame %d, and the host on %v at %d", p.Peer, p.Hash, p.Frame, r.Hash, r.Frames)
		}
	}
	r.OK = r.playerFinished() && len(r.Failures) == 0

	for _, v := range m.visits {
		if !bytes.HasPrefix(v.given, v.played) {
			r.fail(disagreed, "the host did not play the commands of peer %d once each and in order", v.peer)
		}
		if malformed := v.client.Stats().Malformed + m.host.PeerStats(v.peer).Malformed; malformed > 0 {
			r.fail(garbled, "%d packets between the host and peer %d were taken for malformed", malformed, v.peer)
		}
		if v.strayedAt > 0 && (r.Desync == nil || v.strayedAt < r.Desync.Frame) {
			r.Desync = &desync.Place{Frame: v.strayedAt, Explanation: fmt.Sprintf(
				"From this frame or soon after, the host's inputs did not lead peer %d to the host's state. To find out why, run synctest.", v.peer)}
		}
	}
}

// explain adds a failure for each desync, loss or correction that the faults do not account for.
func (m *hostedMatch) explain(r *Report) {
	if r.Desync != nil {
		r.fail(falseAlarm, "the host's states are never corrupted, and a client desynced at %v", r.Desync)
	}
	for _, p := range r.Peers {
		if !p.finished() && !m.excuses(p) {
			r.fail(needlessLoss, "nothing had to keep peer %d from finishing: %s", p.Peer, p.Error)
		}
		net := m.scenario.Net
		steady := len(m.scenario.Faults) == 0 && net.Loss == 0 && net.Jitter == 0 && net.Reorder == 0 && p.StalledTicks == 0
		if steady && (p.LateInputs > 0 || m.setup.Players == 1 && !p.Spectator && !p.Filtered && p.Corrections > 0) {
			r.fail(unexpected, "on a steady link peer %d had %d late inputs and %d corrections", p.Peer, p.LateInputs, p.Corrections)
		}
	}
}

// hostedDoubtOf is doubtOf for links on which packets are some ticks apart, on a slow clock.
func hostedDoubtOf(s Scenario, tick time.Duration) time.Duration {
	const ticksBetweenStates = 3
	return doubtOf(s, tick*time.Duration(max(s.Batch, s.Interval, ticksBetweenStates))*3/2)
}

// excuses reports whether the faults may have kept a peer from finishing: it was put out, came
// too late, or was out of touch for most of a timeout.
func (m *hostedMatch) excuses(p PeerReport) bool {
	s, host := m.stations[p.Peer], m.hostStation().seat
	if s.visit == nil || s.turnedAway || p.Spectator && errors.Is(s.client.Err(), session.ErrRefused) {
		return true
	}
	doubt := hostedDoubtOf(m.scenario, m.tickLength)
	silence := time.Duration(0)
	for _, f := range inOrder(m.scenario.Faults) {
		switch {
		case f.Peer != p.Peer && f.Peer != host:
		case slices.Contains([]Action{Vanish, Leave, Kick}, f.Do) && (f.Peer == host || m.timeOfTick(int64(f.At), 0) >= s.bornAt):
			return true
		case f.Do.timed():
			silence += f.For + doubt
		}
	}
	// A clock that drifts shortens a timeout, and lengthens a silence.
	return silence > 0 && silence+doubt > m.timeout/2
}
