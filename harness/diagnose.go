package harness

import (
	"context"
	"slices"

	"github.com/retick/retick/session"
)

// diagnose compares the states that the peers kept of the first frame that differs.
// It returns nil if there was no desync.
func (m *match) diagnose(ctx context.Context) *Place {
	var desyncs []*session.Desync
	for _, life := range m.lives {
		desyncs = append(desyncs, life.desyncs...)
	}
	if len(desyncs) == 0 {
		return nil
	}
	frame := slices.MinFunc(desyncs, func(a, b *session.Desync) int { return a.Frame - b.Frame }).Frame
	var states [][]byte
	for _, d := range desyncs {
		if d.Frame == frame && d.State != nil {
			states = append(states, d.State)
		}
	}
	if len(states) == 1 { // a spectator desyncs alone, and the players' state is in their logs
		states = append(states, m.loggedState(ctx, frame))
	}
	for i := 1; i < len(states); i++ {
		// Peers that agree may still differ in cosmetic components, or not at all.
		if place := firstDifference(frame, states[0], states[i]); place.Component != "" {
			return &place
		}
	}
	return &Place{Frame: frame}
}

// loggedState returns a state of the match as its log has it, or nil if it has not.
func (m *match) loggedState(ctx context.Context, frame int) (state []byte) {
	_ = catch(func() error { // what is wrong with the log is reported when it is verified
		log, world, err := openBytes(ctx, m.game, m.chief().log.Bytes())
		if err == nil && log.Seek(world, frame) == nil && world.Save(0) == nil {
			state = world.Encode(0)
		}
		return err
	})
	return state
}
