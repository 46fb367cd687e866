package session_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/session"
)

// duringAJoin strikes two members and their joiner at each tick of the vote in turn.
func duringAJoin(t *testing.T, strike func(t *testing.T, tb *table)) {
	for _, source := range []int{0, 1} {
		for wait := range 12 {
			t.Run(fmt.Sprintf("proposer %d, tick %d", source, wait), func(t *testing.T) {
				tb := newTable(t, 1, clean, 0, 1, nobody).each(lasting(600)).each(brisk)
				voter := tb.machines[1-source].tap(source)
				tb.start().run(30)
				joiner := tb.arrive(2)
				tb.partition(400*time.Millisecond, []int{2}, []int{1 - source})
				tb.boot(joiner)
				tb.runUntil(func() bool { return len(voter.messages(kindPrepare)) > 0 })
				strike(t, tb.run(wait))
			})
		}
	}
}

func TestEitherOfTwoOutlastsTheOtherAtAnyPointOfAJoin(t *testing.T) {
	for victim := range 2 {
		duringAJoin(t, func(_ *testing.T, tb *table) {
			tb.machines[victim].frozen = true
			tb.partition(time.Hour, []int{victim}, []int{1 - victim, 2})
			tb.finish().requireFinishers(1-victim, 2)
		})
	}
}

func TestTwoWhoArePartedAtAnyPointOfAJoinForkOnlyAsTwo(t *testing.T) {
	for _, sides := range [][2][]int{{{0}, {1, 2}}, {{1}, {0, 2}}, {{0}, {1}}} {
		duringAJoin(t, func(t *testing.T, tb *table) {
			tb.partition(time.Hour, sides[0], sides[1])
			members := tb.finish().machines[:2]
			finished := func(m *machine) bool { return m.Status() == session.Finished }
			require.True(t, slices.ContainsFunc(members, finished))
			if !finished(members[0]) || !finished(members[1]) {
				return
			}
			for _, m := range members {
				first := slices.IndexFunc(m.events, func(e session.Event) bool { return e.Kind == session.PlayerLeft || e.Kind == session.PlayerJoined })
				require.Equal(t, session.PlayerLeft, m.events[first].Kind, "it was one of three, and both sides played on")
			}
		})
	}
}
