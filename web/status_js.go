package web

import (
	"encoding/json"
	"errors"
	"slices"
	"syscall/js"

	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
)

// A status is MatchStatus in retick.js, which describes its fields.
type status struct {
	Phase       string          `json:"phase"`
	Error       string          `json:"error"`
	Result      json.RawMessage `json:"result"`
	Game        string          `json:"game"`
	Room        string          `json:"room"`
	Seat        int             `json:"seat"`
	Frame       int             `json:"frame"`
	AgreedFrame int             `json:"agreedFrame"`
	Hash        desync.Hash     `json:"hash"`
	Ping        int64           `json:"ping"`
	Rollback    int             `json:"rollback"`
	Rollbacks   int             `json:"rollbacks"`
	Corrections int             `json:"corrections"`
	Seats       []seat          `json:"seats"`
	Spectators  int             `json:"spectators"`
	Buttons     []string        `json:"buttons"`
	Help        []hint          `json:"help"`
	Slow        bool            `json:"slow"`
	Token       string          `json:"token"`
	Lost        bool            `json:"lost"`
}

type hint struct {
	Control string `json:"control"`
	Action  string `json:"action"`
}

type seat struct {
	Name    string    `json:"name"`
	Bot     bool      `json:"bot"`
	Playing bool      `json:"playing"`
	Via     lobby.Via `json:"via"`
}

func (m *match) status([]js.Value) (js.Value, error) {
	health := m.Health()
	s := status{
		Phase: m.Status().String(), Game: m.World.Game().Name(), Seat: m.Seat,
		Frame: m.World.Frame(), AgreedFrame: health.Frame, Hash: desync.Hash(health.Hash),
		Ping: health.Ping.Milliseconds(), Rollback: health.Rollback, Rollbacks: health.Rollbacks, Corrections: health.Corrections,
		Spectators: m.spectators(), Buttons: append([]string{}, m.stage.screen.Buttons()...),
		Room: m.Room.Name, Token: m.Room.Token, Lost: m.lost(), Slow: m.pace.slow, Help: []hint{},
	}
	for _, h := range m.stage.screen.Help() {
		s.Help = append(s.Help, hint(h))
	}
	players, paths := m.Players(), m.Room.Paths()
	for i, occupant := range m.Occupants() {
		s.Seats = append(s.Seats, seat{occupant.Name, occupant.StandIn, slices.Contains(players, i), paths[min(i, len(paths)-1)]}) // a host is the way to all
	}
	if err := m.Err(); err != nil {
		s.Error = err.Error()
	}
	if m.Status() == session.Finished {
		s.Result = m.World.Result().AppendJSON(nil)
	}
	return toJSON(s)
}

// spectators allows for a room that counts every client of its host as one.
func (m *match) spectators() int {
	n := m.Room.Spectators()
	for _, o := range m.Occupants() {
		if m.Client != nil && o.Present && !o.StandIn {
			n--
		}
	}
	return max(n, 0)
}

// eventKinds names the events that a page hears of.
var eventKinds = map[session.EventKind]string{
	session.MatchStarted: "started", session.MatchDesynced: "desynced", session.MatchRecovered: "recovered",
	session.MatchHeld: "held", session.MatchReleased: "released",
	session.PlayerJoined: "joined", session.PlayerLeft: "left",
	session.PlayerInterrupted: "interrupted", session.PlayerResumed: "resumed",
}

// events returns those since the last call, or nothing if there were none.
func (m *match) events([]js.Value) (js.Value, error) {
	type news struct {
		Kind     string `json:"kind"`
		Frame    int    `json:"frame"`
		Seat     int    `json:"seat"`
		Text     string `json:"text"`
		TimedOut bool   `json:"timedOut"`
	}
	var all []news
	for event := range m.Events() {
		if kind := eventKinds[event.Kind]; kind != "" {
			all = append(all, news{kind, event.Frame, event.Seat, event.String(), errors.Is(event.Err, session.ErrTimeout)})
		}
	}
	if all == nil {
		return js.Undefined(), nil
	}
	return toJSON(all)
}
