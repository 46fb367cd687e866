package session_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session"
)

// relink gives two machines a new link, the second some turns after the first.
func (tb *table) relink(i, j, gap int) {
	a, b := tb.machines[i], tb.machines[j]
	a.links[j], b.links[i] = tb.network.Pair(tb.conditions)
	if b.seats == nil {
		_ = a.AddSpectator(a.links[j])
	} else {
		_ = a.Connect(a.links[j], b.seats...)
	}
	tb.run(gap)
	_ = b.Connect(b.links[i], a.seats...)
}

func TestALinkIsReplacedAtAnyPoint(t *testing.T) {
	for _, during := range []string{"kick", "leave", "join", "joinmember", "recover", "finish", "watch"} {
		for at := 0; at < 90; at += 11 {
			t.Run(fmt.Sprint(during, at), func(t *testing.T) {
				tb := newTable(t, uint64(at), clean, 0, 1, 1, 2, nobody).each(recovering).each(lasting(400))
				tb.commands = true
				tb.start().run(100)
				other, want := 1, []int{0, 1, 2}
				switch during {
				case "kick":
					require.NoError(t, tb.machines[0].Kick(3, ""))
					want = want[:2]
				case "leave":
					tb.machines[2].Leave()
					want = want[:2]
				case "join":
					tb.join(4)
					other, want = 3, append(want, 3)
				case "joinmember":
					tb.join(4)
					want = append(want, 3)
				case "watch":
					tb.spectate()
					other, want = 3, append(want, 3)
				case "recover":
					tb.machines[1].game.flipAt = 100
				case "finish":
					tb.run(220)
				}
				tb.run(at).partition(time.Hour, []int{0}, []int{other})
				tb.run(10).relink(0, other, at%3*6)
				tb.finish().requireFinishers(want...)
				if other == 3 && during == "join" {
					require.True(t, tb.machines[3].Playing())
				}
			})
		}
	}
}

// Each machine starts the next match as soon as it is done with the first.
func TestARematchFollowsAJoinAtAnyPoint(t *testing.T) {
	for at := 0; at < 100; at += 9 {
		t.Run(fmt.Sprint(at), func(t *testing.T) {
			tb := newTable(t, uint64(at), lossy, 0, 1, 2, nobody).each(func(m *machine) { m.game.endAt = 200 }).start().run(40)
			tb.machines[2].Leave()
			tb.run(60).spectate()
			joiner := tb.run(at).join(3)
			tb.machines[3].config.Links[3] = tb.machines[3].links[4]
			again := map[*machine]bool{tb.machines[2]: true}
			tb.runUntil(func() bool {
				for _, m := range tb.machines {
					if m.Done() && !again[m] {
						require.Equal(t, session.Finished, m.Status(), "%v", m.Err())
						again[m], m.game.live = true, mix{}
						m.config.Links = slices.Clone(m.config.Links)
						m.config.Match, m.config.Links[2], m.watchers = 1, nil, nil
						if m.seats != nil {
							m.begin, m.watchers = session.New, []netpeer.Link{m.links[3]}
						}
						if m.seats != nil && m != joiner {
							m.config.Links[3] = m.links[4]
						}
						tb.boot(m)
					}
				}
				return len(again) == 5
			})
			tb.finish()
			for _, i := range []int{0, 1, 3, 4} {
				m := tb.machines[i]
				require.Equal(t, session.Finished, m.Status(), "machine %d: %v", i, m.Err())
				require.Empty(t, m.heard(session.PlayerLeft))
				require.Empty(t, m.heard(session.LinkEnded))
			}
		})
	}
}
