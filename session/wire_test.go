package session_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/bitstream"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/internal/queue"
	"github.com/retick/retick/snapshot"
)

func TestAPeerThatDiffersIsRefusedByBothWithWhatDiffers(t *testing.T) {
	setup := func(lives byte) snapshot.Value {
		return snapshot.Value{Data: []byte{lives}, Type: &snapshot.Type{Kind: snapshot.Struct, Fields: []snapshot.Field{
			{Name: "Lives", Type: &snapshot.Type{Kind: snapshot.Uint8}},
		}}}
	}
	for want, change := range map[string]func(m *machine){
		"the game version is":            func(m *machine) { m.game.manifest.Version++ },
		"the seed is":                    func(m *machine) { m.game.manifest.Seed++ },
		"the tick rate is":               func(m *machine) { m.game.manifest.TickRate = 61 },
		"setup.Lives is":                 func(m *machine) { m.game.manifest.Setup = setup(5) },
		"the content of asset map is":    func(m *machine) { m.game.manifest.Assets = []snapshot.Asset{{Name: "map", Hash: 2}} },
		"the last frame is":              func(m *machine) { m.config.LastFrame++ },
		"the interval between saves is":  func(m *machine) { m.config.SaveEvery = 2 },
		"recovery from a desync is":      func(m *machine) { m.config.Recover = true },
		"the first frame is":             func(m *machine) { m.game.live.frame++ },
		"the hash of the first state is": func(m *machine) { m.game.live.digest++ },
		"schema column Ghost is": func(m *machine) {
			m.game.manifest.Schema = snapshot.Schema{{Name: "Ghost", Role: snapshot.RoleTable, Type: setup(0).Type}}
		},
		"the list of its seats is": func(m *machine) {
			m.seats, m.config.Local = []int{0}, nil
			slices.Reverse(m.config.Links)
		},
	} {
		tb := newTable(t, 1, lossy, 0, 1).each(func(m *machine) {
			m.game.manifest.Setup, m.game.manifest.Assets = setup(3), []snapshot.Asset{{Name: "map", Hash: 1}}
		})
		change(tb.machines[1])
		tb.start().finish().each(func(m *machine) {
			require.ErrorIs(t, m.Err(), session.ErrRefused, want)
			require.ErrorIs(t, m.Err(), snapshot.ErrMismatch)
			require.ErrorContains(t, m.Err(), want)
			assert.Nil(t, m.recorded, "nothing is recorded of a match that never starts")
		})
	}
}

func TestTheMajorityPlaysOnWithoutAPeerThatDiffers(t *testing.T) {
	for odd := range 3 {
		tb := newTable(t, 1, lossy, 0, 1, 2)
		tb.machines[odd].game.manifest.Version = 2
		tb.machines[odd].links[(odd+1)%3].Cut(time.Second)
		others := slices.Delete([]int{0, 1, 2}, odd, odd+1)
		tb.start().finish().requireFinishers(others...)
		require.ErrorIs(t, tb.machines[odd].Err(), session.ErrRefused)
		for _, i := range others {
			require.ErrorContains(t, tb.machines[i].heard(session.PlayerLeft)[0].Err, "refused: mismatch: the game version is 1 here and 2", "also where it was not heard")
		}
	}
}

func TestFoundersMustAgreeOnWhoIsAbsent(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, nobody)
	tb.machines[1].config.Links[2], _ = tb.network.Pair(clean)
	require.ErrorContains(t, tb.start().finish().machines[0].Err(), `the seating is "[0][1]" here and "[0][1][2]" at seat 1`)
}

func TestPeersWithOtherMatchNumbersBothSaySo(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1)
	tb.machines[1].config.Match = 1
	tb.start().finish()
	require.ErrorContains(t, tb.machines[0].Err(), "the match number is 0 here and 1 at seat 1")
	require.ErrorContains(t, tb.machines[1].heard(session.PlayerLeft)[0].Err, "packets began this match")
}

func TestAnotherProtocolIsRefusedWhateverFollows(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1)
	tb.tapped().inject(netpeer.Message, 1, 0, 2, 0xff, 0xff)
	require.EqualError(t, tb.start().run(1).machines[0].Err(), "seat 1 is refused: mismatch: the protocol version is 1 here and 2 at seat 1")
}

// forge writes a datagram as docs/protocol.md lays it out, next in sequence after
// the last one. Its inputs are repeats frames that repeat the one before.
func forge(last []byte, first, ack, confirmed, repeats int) []byte {
	data := binary.LittleEndian.AppendUint16(last[:2:2], binary.LittleEndian.Uint16(last[2:])+1)
	header := bitstream.NewWriter(append(data, 0, 0, 0, 0))
	header.Bits(0, 2) // no echo, and nothing unusual
	header.Bits(uint32(first), 11)
	header.Signed(ack-first, 3)
	header.Small(ack-confirmed, 0)
	inputs := bitstream.NewWriter(header.Finish())
	for range repeats {
		inputs.Bool(false)
	}
	inputs.Bits(0b111, 3)
	return inputs.Finish()
}

func TestBadPacketsAreDroppedAndCounted(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1)
	link := tb.tapped()
	victim := tb.start().run(60).machines[0]
	old := link.lastDatagram()
	hello := link.heard[slices.IndexFunc(link.heard, func(e netpeer.Event) bool { return e.Kind == netpeer.Message })].Data
	tb.run(20)
	require.Equal(t, [4]int64{}, dropped(victim))

	const malformed, oversized, stale, repeated = 0, 1, 2, 3
	for _, c := range []struct {
		what    string
		kind    netpeer.Kind
		counter int
		data    func(last []byte, now int) []byte
	}{
		{"the same again", netpeer.Datagram, repeated, func(last []byte, _ int) []byte { return last }},
		{"an older one", netpeer.Datagram, stale, func([]byte, int) []byte { return old }},
		{"another match's", netpeer.Datagram, stale, func(last []byte, _ int) []byte { last[1]++; return last }},
		{"too long", netpeer.Datagram, oversized, func(last []byte, _ int) []byte { return append(last, make([]byte, 1100)...) }},
		{"empty", netpeer.Datagram, malformed, func([]byte, int) []byte { return nil }},
		{"only a header", netpeer.Datagram, malformed, func(last []byte, _ int) []byte { return last[:8] }},
		{"cut short", netpeer.Datagram, malformed, func(last []byte, _ int) []byte { last[3]++; return last[:len(last)-1] }},
		{"after a gap", netpeer.Datagram, malformed, func(last []byte, now int) []byte { return forge(last, now+50, now, now, 1) }},
		{"acknowledging the future", netpeer.Datagram, malformed, func(last []byte, now int) []byte { return forge(last, now, now+50, now, 0) }},
		{"unconfirming", netpeer.Datagram, malformed, func(last []byte, now int) []byte { return forge(last, now, now, 0, 0) }},

		{"a second hello", netpeer.Message, repeated, func([]byte, int) []byte { return hello }},
		{"an unknown kind", netpeer.Message, malformed, func([]byte, int) []byte { return []byte{30, 0} }},
		{"an empty message", netpeer.Message, malformed, func([]byte, int) []byte { return nil }},
		{"a huge message", netpeer.Message, oversized, func([]byte, int) []byte { return make([]byte, netpeer.MaxMessage+1) }},
		{"finished too soon", netpeer.Message, malformed, func([]byte, int) []byte { return []byte{4, 0} }},
		{"a long goodbye", netpeer.Message, malformed, func([]byte, int) []byte { return append([]byte{5, 0, 0, 0x91, 3}, make([]byte, 401)...) }},
		{"ragged hashes", netpeer.Message, malformed, func([]byte, int) []byte { return []byte{3, 0, 5, 5, 1, 2, 3} }},
	} {
		want := dropped(victim)
		want[c.counter]++
		link.inject(c.kind, c.data(link.lastDatagram(), victim.Stats().Confirmed)...)
		tb.turn()
		require.Equal(t, want, dropped(victim), c.what)
	}
	tb.finish().requireAgreement(mix{})
}

// The forged packets above are dropped for what they say, not for how they say it.
func TestAWellFormedForgeryIsBelieved(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1)
	link := tb.tapped()
	victim := tb.start().run(60).machines[0]
	now := victim.Stats().Confirmed
	link.inject(netpeer.Datagram, forge(link.lastDatagram(), now, now, now, 0)...)
	tb.finish()
	require.ErrorIs(t, victim.Err(), session.ErrDesync, "its check is wrong")
}

func dropped(m *machine) [4]int64 {
	stats := m.PeerStats(1)
	return [4]int64{stats.Malformed, stats.Oversized, stats.Stale, stats.Repeated}
}

func TestARematchIgnoresTheMatchBefore(t *testing.T) {
	for seed := range uint64(20) {
		tb := newTable(t, seed, simnet.Conditions{Delay: 30 * time.Millisecond, Loss: 0.2, Reorder: 0.3}, 0, 1, 2)
		link := tb.tapped()
		tb.machines[1].game.flipAt = 250 * int(seed%2) // so that half of the first matches desync
		tb.start()

		// Each machine starts again the moment that it is done, as a game would.
		for slices.ContainsFunc(tb.machines, func(m *machine) bool { return m.config.Match == 0 }) {
			tb.turn()
			tb.each(func(m *machine) {
				if m.Done() && m.config.Match == 0 {
					require.Equal(t, []session.Status{session.Finished, session.Desynced}[seed%2], m.Status())
					m.game.live, m.game.flipAt, m.config.Match = mix{}, 0, 1
					tb.boot(m)
				}
			})
		}
		earlier := slices.Clone(link.heard[:200])
		link.injected = earlier
		tb.finish().requireAgreement(mix{})
		assert.GreaterOrEqual(t, tb.machines[0].PeerStats(1).Stale, int64(len(earlier)))
	}
}

// playAgainst has a session hear any bytes at all, which may end it, but no worse.
func playAgainst(t *testing.T, turns int, mutate func(heard netpeer.Event) netpeer.Event) {
	tb := newTable(t, 1, clean, 0, 1).each(func(m *machine) { m.config.Timeout, m.config.LastFrame = time.Second, 100 })
	link := tb.tapped()
	tb.commands = true
	tb.start().run(turns)
	for _, heard := range slices.Backward(link.heard) {
		if event := mutate(netpeer.Event{Kind: heard.Kind, Data: bytes.Clone(heard.Data)}); event.Kind != 0 {
			link.injected = append(link.injected, event)
		}
	}
	for range 3000 {
		if tb.turn(); tb.machines[0].Done() {
			break
		}
	}
	require.LessOrEqual(t, len(tb.machines[0].game.slots), queue.Frames/2)
}

func TestMutatedPacketsNeverPanic(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		playAgainst(t, 1+rng.IntN(60), func(e netpeer.Event) netpeer.Event {
			if e.Kind == netpeer.Datagram {
				e.Data[2] += byte(rng.IntN(4)) // so that many are not stale
			}
			e.Data[rng.IntN(min(len(e.Data), 300))] ^= 1 << rng.IntN(8)
			return e
		})
	}
}

func FuzzPackets(f *testing.F) {
	for _, data := range mutate.Of(20, []byte{0xff, 0, 0, 0, 0, 0, 0x51, 0x20, 0x01, 0x07}) {
		f.Add(uint8(30), true, data)
	}
	for _, data := range mutate.Of(20, []byte{3, 0, 5, 5, 1, 2, 3, 4, 5, 6, 7, 8}) {
		f.Add(uint8(30), false, data)
	}
	for _, data := range mutate.Of(20, []byte("\x01\x00\x01{}")) {
		f.Add(uint8(4), false, data)
	}
	f.Fuzz(func(t *testing.T, turns uint8, datagram bool, data []byte) {
		once := true
		playAgainst(t, int(turns%64), func(e netpeer.Event) netpeer.Event {
			if !once || e.Kind != netpeer.Datagram {
				return netpeer.Event{}
			}
			if once = false; datagram {
				return netpeer.Event{Kind: netpeer.Datagram, Data: append(e.Data[:2], data...)}
			}
			return netpeer.Event{Kind: netpeer.Message, Data: data}
		})
	})
}
