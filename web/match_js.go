package web

import (
	"errors"
	"syscall/js"
	"time"

	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/play"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
)

// A match is a play.Match as retick.js drives it.
type match struct {
	*play.Match
	stage *stage
	hands hands
	pace  pace
	log   tape
	heard []remark

	updated time.Time
	slept   bool // the page was frozen for so long that the others have given it up
	closed  bool
}

func (m *match) expose() js.Value {
	m.stage = newStage(m.World)
	m.hands = hands{screen: m.stage.screen, seat: m.Seat}
	m.stage.screen.Online(m.Messages)
	chatLine.Handle(m.Messages, m.hear)
	return expose(methods{
		"say":     action(m.say),
		"chat":    m.chat,
		"update":  m.update,
		"events":  m.events,
		"status":  m.status,
		"draw":    m.draw,
		"state":   m.state,
		"pad":     action(func(args []js.Value) error { m.hands.input = nil; return m.stage.feed(args) }),
		"input":   action(func(args []js.Value) error { return m.hands.setInput(m.World.Input(), args[0]) }),
		"command": action(m.command),
		"impair": action(func(args []js.Value) error {
			return m.Impair(time.Duration(args[0].Float()*float64(time.Millisecond)), args[1].Float())
		}),
		"plant":     action(func([]js.Value) error { m.PlantDesync(); return nil }),
		"diagnosis": m.diagnosis,
		"report":    m.report,
		"log":       func([]js.Value) (js.Value, error) { return toBytes(m.log), nil },
		"leave":     action(func([]js.Value) error { m.Leave(); return nil }),
		"hangUp":    action(func([]js.Value) error { m.closed = true; m.HangUp(); return nil }),
		"close": action(func(args []js.Value) error {
			m.closed = true
			later(args[0], func() (js.Value, error) { return js.Undefined(), m.Close() })
			return nil
		}),
	})
}

// update returns the milliseconds until it is next due, or -1 if it never is.
func (m *match) update([]js.Value) (js.Value, error) {
	now := time.Now()
	if !m.updated.IsZero() && now.Sub(m.updated) > session.DefaultTimeout && m.Status() <= session.Running {
		m.slept = m.slept || m.Room.Err() == nil && m.hasCompany()
	}
	if m.updated = now; m.closed || m.slept || m.Done() {
		return js.ValueOf(-1), nil
	}
	m.pace.note(now, m.Next())
	m.Update(now, m.hands.steer)
	return js.ValueOf(max(time.Until(m.Next()).Seconds()*1000, 0)), nil
}

func (m *match) hasCompany() bool { return m.Seat < 0 || m.Client != nil || len(m.Players()) > 1 }

// lost reports whether this peer is out of the match, and could join the room again.
func (m *match) lost() bool {
	if errors.Is(m.Err(), lobby.ErrRoomClosed) { // under a spectator or a latecomer, who can wait for the next
		return true
	}
	err := m.Err()
	return m.Room.Err() == nil && (m.slept || errors.Is(err, session.ErrTimeout) || errors.Is(err, session.ErrDisconnected))
}

func (m *match) draw(args []js.Value) (js.Value, error) {
	shot := screen.Shot{Blend: m.Blend(time.Now()), Seat: m.Seat}
	for _, occupant := range m.Occupants() {
		shot.Names = append(shot.Names, occupant.Name)
	}
	return m.stage.draw(args, shot), nil
}

func (m *match) state([]js.Value) (js.Value, error) {
	const spareSlot = store.MaxSlots - 1
	if err := m.World.Save(spareSlot); err != nil {
		return js.Undefined(), err
	}
	return stateAsJSON(m.World.Encode(spareSlot))
}

func (m *match) command(args []js.Value) error {
	if m.Seat < 0 {
		return session.ErrNotPlaying
	}
	return addCommand(m.Input(), m.World.Manifest().Commands, args[0].String(), args[1].String())
}

func (m *match) evidence() *desync.Report {
	if m.Witness == nil {
		return nil
	}
	return m.Witness.Report()
}

func (m *match) diagnosis([]js.Value) (js.Value, error) {
	if report := m.evidence(); report != nil {
		return toJSON(report.Place)
	}
	return js.ValueOf("null"), nil
}

func (m *match) report([]js.Value) (js.Value, error) {
	report := m.evidence()
	if report == nil {
		return js.Null(), nil
	}
	data, err := report.Encode()
	return toBytes(data), err
}
