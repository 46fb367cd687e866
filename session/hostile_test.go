package session_test

import (
	"encoding/binary"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session"
)

func TestAPeerThatBreaksTheProtocolIsRemovedWithTheReason(t *testing.T) {
	commands := func(seat byte, frame int) []byte {
		return append(binary.AppendUvarint([]byte{kindCommands, 0, seat}, uint64(frame)), make([]byte, 100)...)
	}
	for _, c := range []struct {
		what, reason string
		kind         netpeer.Kind
		data         func(last []byte, now int) []byte
	}{
		{"inputs for one more seat", "a seat that it does not play", netpeer.Datagram, func(last []byte, _ int) []byte { last[2]++; return append(last, 0b1110) }},
		{"commands for our seat", "a seat that it does not play", netpeer.Message, func(_ []byte, now int) []byte { return commands(0, now) }},
		{"commands for a third's seat", "a seat that it does not play", netpeer.Message, func(_ []byte, now int) []byte { return commands(2, now) }},
		{"commands for no seat", "a seat that it does not play", netpeer.Message, func(_ []byte, now int) []byte { return commands(99, now) }},
		{"inputs far ahead", "too far ahead", netpeer.Datagram, func(last []byte, now int) []byte { return forge(last, now, now, now, 500) }},
		{"commands far ahead", "too far ahead", netpeer.Message, func(_ []byte, now int) []byte { return commands(1, now+500) }},
		{"changed inputs", "differ from what was sent before", netpeer.Datagram, func(last []byte, now int) []byte { return forge(last, 0, now, now, now) }},
		{"an impossible decision", "not a possible one", netpeer.Message, func([]byte, int) []byte {
			// Seat 2 is to depart at frame 0, which would take back final frames.
			return slices.Concat([]byte{kindDecision, 0}, make([]byte, 8), []byte{1, 1, 0, 1 << 2, 0, 0, 0, 0})
		}},
	} {
		t.Run(c.what, func(t *testing.T) {
			tb := newTable(t, 1, clean, 0, 1, 2)
			link := tb.tapped()
			victim := tb.start().run(60).machines[0]
			link.inject(c.kind, c.data(link.lastDatagram(), victim.Stats().Confirmed)...)
			tb.finish().requireFinishers(0, 2)
			require.ErrorContains(t, tb.requireDeparture(1, session.ErrProtocol).Err, c.reason)
			require.ErrorContains(t, tb.machines[1].Err(), c.reason)
			assert.Less(t, victim.Stats().StalledTicks, 20)
		})
	}
}

func TestAPeerThatSendsOnlyRubbishTimesOutWithTheReason(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, 2).each(brisk)
	link := tb.tapped()
	tb.start().run(60)
	link.rewrite = func(event netpeer.Event) netpeer.Event {
		event.Data = event.Data[:1]
		return event
	}
	tb.finish().requireFinishers(0, 2)
	require.ErrorContains(t, tb.requireDeparture(1, session.ErrTimeout).Err, "of its packets were malformed")
}

// withSize returns a state message that declares another size.
func withSize(state []byte, size int) []byte {
	_, frame := binary.Uvarint(state[3:])
	_, old := binary.Uvarint(state[3+frame:])
	return slices.Concat(state[:3+frame], binary.AppendUvarint(nil, uint64(size)), state[3+frame+old:])
}

func TestABadSnapshotIsRefusedWithTheReason(t *testing.T) {
	packer, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	chunkOf := func(state []byte) func([]byte) []byte {
		return func(chunk []byte) []byte { return packer.EncodeAll(state, chunk[:3:3]) }
	}
	for _, c := range []struct {
		reason string
		kind   byte
		change func(data []byte) []byte
	}{
		{"it has 2000000000 bytes, and may have 301989888", kindState, func(state []byte) []byte { return withSize(state, 2e9) }},
		{"a chunk of it does not unpack", kindState, func(state []byte) []byte { return withSize(state, 200<<20) }},
		{"a chunk of it does not unpack", kindChunk, func(chunk []byte) []byte { chunk[len(chunk)-6] ^= 1; return chunk }},
		{"a chunk of it does not unpack", kindChunk, chunkOf(make([]byte, 50<<20))},
		{"not a mix", kindState, func(state []byte) []byte { return withSize(state, 0) }},
		{"it does not have the hash that it should", kindChunk, chunkOf(make([]byte, 13))},
		{"it does not decode", kindSteps, func(steps []byte) []byte { return steps[:len(steps)-1] }},
	} {
		for _, liars := range [][]int{{0, 1}, {0}, {1}} {
			tb := newTable(t, 1, clean, 0, 1, nobody).start().run(50)
			joiner := tb.arrive(2)
			for _, seat := range liars {
				joiner.tap(seat).rewrite = func(event netpeer.Event) netpeer.Event {
					if isMessage(event, c.kind) {
						event.Data = c.change(event.Data)
					}
					return event
				}
			}
			tb.boot(joiner)
			if tb.finish(); len(liars) == 1 {
				tb.requireFinishers(0, 1, 2)
				require.True(t, joiner.Playing(), "it turns to the other player")
				continue
			}
			tb.requireFinishers(0, 1)
			require.ErrorIs(t, joiner.Err(), session.ErrRefused)
			require.ErrorContains(t, joiner.Err(), c.reason)
			assert.Zero(t, tb.machines[0].Stats().StalledTicks)
		}
	}
}

func TestADeclaredSizeAllocatesNothing(t *testing.T) {
	tb := newTable(t, 1, clean, 0).start().run(50)
	watcher := tb.arrive()
	watcher.tap(0).rewrite = func(event netpeer.Event) netpeer.Event {
		if isMessage(event, kindState) {
			event.Data = withSize(event.Data, 250<<20)
		}
		return event
	}
	tb.boot(watcher)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	tb.run(30)
	runtime.ReadMemStats(&after)
	require.ErrorIs(t, watcher.Err(), session.ErrRefused)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(8<<20))
}

func TestASnapshotOverTheLimitIsRefused(t *testing.T) {
	tb := newTable(t, 1, clean, 0).each(func(m *machine) { m.game.ballast, m.config.MaxSnapshot = make([]byte, 1000), 1000 }).start()
	watcher := tb.spectate()
	tb.finish()
	require.EqualError(t, watcher.Err(), "the snapshot from seat 0 is refused: it has 1013 bytes, and may have 1000")
}

func TestAMessageWithoutEndIsCutOff(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, 2)
	link := tb.tapped()
	tb.start().run(30)
	part := append([]byte{kindPart, 0, 0}, make([]byte, netpeer.MaxMessage-3)...)
	for range 65 {
		link.inject(netpeer.Message, part...)
	}
	tb.finish().requireFinishers(0, 2)
	require.ErrorContains(t, tb.requireDeparture(1, session.ErrProtocol).Err, "a message of more than")
}

// stormyMatch plays a match with every kind of message, in which garble sees all that
// reaches one machine. That may end any session, but none may panic or hang.
func stormyMatch(t *testing.T, seed uint64, victim int, garble func(netpeer.Event) netpeer.Event) {
	tb := newTable(t, seed, clean, 0, 1, 2, nobody).each(brisk).each(recovering).each(lasting(220)).each(sparse(1 + int(seed%2)))
	tb.commands, tb.machines[1].game.flipAt = true, 60
	boot := func(i int) {
		for seat, link := range tb.machines[i].config.Links {
			if link != nil && i == victim {
				tb.machines[i].tap(seat).rewrite = garble
			}
		}
		tb.boot(tb.machines[i])
	}
	for i := range 3 {
		boot(i)
	}
	tb.arrive()
	boot(3)
	if tb.run(20); slices.ContainsFunc(tb.machines[:3], func(m *machine) bool { return m.Status() <= session.Running }) {
		tb.arrive(3)
		boot(4)
	}
	_ = tb.run(120).machines[2].Kick(0, "") // it may be over by then
	for turns := 0; slices.ContainsFunc(tb.machines, func(m *machine) bool { return !m.Done() }); turns++ {
		if tb.turn(); turns == 5000 {
			// A forged hold is a hold, and has no time limit.
			tb.each(func(m *machine) { m.Leave() })
		}
		require.Less(t, turns, 10_000, "seed %d hangs", seed)
	}
}

func TestGarbledTrafficNeverPanicsOrHangs(t *testing.T) {
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 4))
		kind := byte(rng.IntN(kindSteps + 1))
		stormyMatch(t, seed, rng.IntN(5), func(e netpeer.Event) netpeer.Event {
			if (kind == 0 && e.Kind == netpeer.Datagram && rng.IntN(50) == 0 || isMessage(e, kind) && rng.IntN(2) == 0) && len(e.Data) > 0 {
				at := rng.IntN(min(len(e.Data), 60))
				e.Data[at] = pick(rng, e.Data[at]^1<<rng.IntN(8), e.Data[at]+1, e.Data[at]-1, 0)
			}
			return e
		})
	}
}

func FuzzMessages(f *testing.F) {
	for i, data := range mutate.Of(5, []byte{1}) {
		f.Add(uint8(i), uint8(kindPromise), uint8(0), uint8(11-i), data)
	}
	for i, data := range mutate.Of(5, []byte{0xff, 0x7f}) {
		f.Add(uint8(4), uint8(kindSteps), uint8(3), uint8(3+i), data)
	}
	f.Fuzz(func(t *testing.T, victim, kind, skip, at uint8, data []byte) {
		left := int(skip)
		stormyMatch(t, uint64(victim/5), int(victim%5), func(e netpeer.Event) netpeer.Event {
			if isMessage(e, kind) || kind == 0 && e.Kind == netpeer.Datagram {
				if left--; left == -1 {
					from := min(int(at), len(e.Data))
					e.Data = slices.Concat(e.Data[:from], data, e.Data[min(from+len(data), len(e.Data)):])
				}
			}
			return e
		})
	})
}
