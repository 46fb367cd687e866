package harness

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

// A Report is the outcome of a scenario.
type Report struct {
	// OK says that some player finished, that each finisher's hash is that of an
	// offline run of its log, and that the finishers agree unless Forked.
	OK     bool         `json:"ok"`
	Game   string       `json:"game"`
	Frames int          `json:"frames"`
	Hash   desync.Hash  `json:"hash"`             // of the lowest finisher, or of the host
	Forked bool         `json:"forked"`           // the last two members each played on alone
	Result string       `json:"result,omitempty"` // if the game's rules ended the match
	Peers  []PeerReport `json:"peers"`

	Corrupted *desync.Place `json:"corrupted"` // what the first corrupt fault changed, from and to
	Desync    *desync.Place `json:"desync"`    // the first, with the values on two peers that differ
	Panic     *Crash        `json:"panic"`

	Changes    []Change   `json:"roster_changes"` // by frame
	Recoveries []Recovery `json:"recoveries"`     // by frame

	// Failures says how the run fell short of what the scenario expects. It has
	// passed if there are none.
	Failures []string `json:"failures"`
	flaws    []flaw   // the kind of each

	// Log is the log of the lowest finisher, or else of the peer that got furthest. After
	// a Panic it is the one that leads to that.
	Log []byte `json:"-"`
	// Evidence is a peer's report of Desync, or without one the peers' last ticks.
	Evidence *desync.Report `json:"-"`
}

// A PeerReport is how the last incarnation of one peer fared.
type PeerReport struct {
	Peer      int         `json:"peer"`
	Spectator bool        `json:"spectator"`
	State     string      `json:"state"`
	Error     string      `json:"error,omitempty"`
	Frame     int         `json:"frame"` // its last final one
	Hash      desync.Hash `json:"hash"`

	Rollbacks        int     `json:"rollbacks"`
	MaxRollback      int     `json:"max_rollback"`
	MeanRollback     float64 `json:"mean_rollback"`
	Ticks            int     `json:"ticks"`
	StalledTicks     int     `json:"stalled_ticks"`
	SkippedTicks     int     `json:"skipped_ticks"`
	BytesPerSecond   float64 `json:"bytes_per_second"`
	PacketsPerSecond float64 `json:"packets_per_second"`

	*ClientReport // nil under rollback
}

// A Change is one of the roster.
type Change struct {
	Frame int    `json:"frame"`
	Seat  int    `json:"seat"`
	What  string `json:"what"` // "joined" or "left"
	Why   string `json:"why"`  // it left
}

const joined, left = "joined", "left"

func changeOf(event session.Event) Change {
	c := Change{Frame: event.Frame, Seat: event.Seat, What: left}
	if event.Kind == session.PlayerJoined {
		c.What = joined
	}
	if event.Err != nil {
		c.Why = event.Err.Error()
	}
	return c
}

// String returns the change as in "seat 2 left: timed out".
func (c Change) String() string {
	if c.Why == "" {
		return fmt.Sprintf("seat %d %s", c.Seat, c.What)
	}
	return fmt.Sprintf("seat %d %s: %s", c.Seat, c.What, c.Why)
}

// A Recovery is a frame at which peers settled a desync, and played on.
type Recovery struct {
	Frame int   `json:"frame"`
	Peers []int `json:"peers"`
}

// A flaw is a kind of failure. Shrinking a scenario keeps to the same one.
type flaw string

const (
	panicked     flaw = "panic"
	hung         flaw = "hang"
	cutShort     flaw = "error"
	disagreed    flaw = "disagreement"
	unverified   flaw = "replay"
	garbled      flaw = "malformed packet"
	falseAlarm   flaw = "false alarm"
	needlessLoss flaw = "needless loss"
	unexpected   flaw = "unexpected"
	misfired     flaw = "misfire"
)

// newReport begins that of a match whose play has ended, with an error if it was cut short.
func newReport(game *sim.Game, stopped error) *Report {
	r := &Report{Game: game.Name(), Panic: crashIn(stopped), Failures: []string{}, Changes: []Change{}, Recoveries: []Recovery{}}
	switch {
	case errors.Is(stopped, errPanic):
		r.fail(panicked, "%v", stopped)
	case errors.Is(stopped, errHang):
		r.fail(hung, "%v", stopped)
	case stopped != nil:
		r.fail(cutShort, "%v", stopped)
	}
	return r
}

func (r *Report) fail(kind flaw, format string, args ...any) {
	r.Failures, r.flaws = append(r.Failures, fmt.Sprintf(format, args...)), append(r.flaws, kind)
}

func (p PeerReport) finished() bool { return p.State == session.Finished.String() }

func (p *PeerReport) setState(status session.Status, err error, vanished bool) {
	switch {
	case vanished && status <= session.Running:
		p.Error = "it vanished"
	case err != nil:
		p.State, p.Error = status.String(), err.Error()
	default:
		p.State = status.String()
	}
}

func (r *Report) playerFinished() bool {
	return slices.ContainsFunc(r.Peers, func(p PeerReport) bool { return p.finished() && !p.Spectator })
}

// describe fills in what the peers have to say.
func (m *match) describe(r *Report) error {
	for _, life := range m.lives {
		if err := life.writer.Close(); err != nil {
			return err
		}
		for _, change := range life.changes {
			r.addChange(change)
		}
		for _, frame := range life.recoveries {
			r.addRecovery(frame, life.peer.seat)
		}
	}
	slices.SortStableFunc(r.Changes, func(a, b Change) int { return cmp.Compare(a.Frame, b.Frame) })
	for _, p := range m.peers {
		r.Peers = append(r.Peers, m.describePeer(p))
	}
	if flips := m.flips(); len(flips) > 0 {
		r.Corrupted = &flips[0]
	}
	chief := m.chief()
	frame, hash := chief.session.Final()
	r.Frames, r.Hash, r.Log = frame, desync.Hash(hash), chief.log.Bytes()
	return nil
}

// addChange leaves out a change that another peer has told of.
func (r *Report) addChange(change Change) {
	if !slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Frame == change.Frame && c.Seat == change.Seat && c.What == change.What }) {
		r.Changes = append(r.Changes, change)
	}
}

func (r *Report) addRecovery(frame, peer int) {
	i, found := slices.BinarySearchFunc(r.Recoveries, frame, func(r Recovery, frame int) int { return r.Frame - frame })
	if !found {
		r.Recoveries = slices.Insert(r.Recoveries, i, Recovery{Frame: frame})
	}
	r.Recoveries[i].Peers = append(r.Recoveries[i].Peers, peer)
	slices.Sort(r.Recoveries[i].Peers)
}

// flips returns what the corrupt faults changed, by frame.
func (m *match) flips() (flips []desync.Place) {
	for _, p := range m.peers {
		if p.sabotage != nil {
			flips = append(flips, p.sabotage.Flipped...)
		}
	}
	slices.SortStableFunc(flips, func(a, b desync.Place) int { return cmp.Compare(a.Frame, b.Frame) })
	return flips
}

// chief returns the incarnation that speaks for the match: the lowest finisher, or
// else the one that got furthest.
func (m *match) chief() *incarnation {
	if i := slices.IndexFunc(m.peers, (*simPeer).finished); i >= 0 {
		return m.peers[i].incarnation
	}
	return slices.MaxFunc(m.lives, func(a, b *incarnation) int { return a.session.Stats().Final - b.session.Stats().Final })
}

func (m *match) describePeer(p *simPeer) PeerReport {
	r := PeerReport{Peer: p.seat, Spectator: p.spectator, State: session.Dropped.String()}
	if p.incarnation == nil {
		r.Error = "it found no match to join"
		return r
	}
	r.setState(p.session.Status(), p.session.Err(), p.vanished)
	frame, hash := p.session.Final()
	stats := p.session.Stats()
	seconds := float64(max(stats.Ticks, 1)) / float64(m.tickRate)
	r.Frame, r.Hash = frame, desync.Hash(hash)
	r.Rollbacks, r.MaxRollback = stats.Rollbacks, stats.MaxRollback
	r.MeanRollback = float64(stats.Resimulated) / float64(max(stats.Rollbacks, 1))
	r.Ticks, r.StalledTicks, r.SkippedTicks = stats.Ticks, stats.StalledTicks, stats.SkippedTicks
	r.BytesPerSecond, r.PacketsPerSecond = float64(stats.BytesSent)/seconds, float64(stats.PacketsSent)/seconds
	return r
}
