package session_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session"
)

func varints(numbers ...int) (b []byte) {
	for _, n := range numbers {
		b = binary.AppendUvarint(b, uint64(n))
	}
	return b
}

func word(w uint64) []byte { return binary.LittleEndian.AppendUint64(nil, w) }

// watchThroughTap adds a spectator to one machine, and taps that machine's end.
func (tb *table) watchThroughTap(host *machine) *tap {
	ours, theirs := tb.network.Pair(tb.conditions)
	link := &tap{Link: ours}
	require.NoError(tb, host.AddSpectator(link))
	m := &machine{game: newMixer(host.game.manifest.Players, tb.options), config: host.config, begin: session.Spectate}
	m.config.Links, m.config.Local, m.config.Recorder = make([]netpeer.Link, len(host.config.Links)), nil, m
	m.config.Links[host.seats[0]] = theirs
	tb.machines = append(tb.machines, m)
	tb.boot(m)
	return link
}

func TestASpectatorThatCallsItselfAJoinerHarmsNobody(t *testing.T) {
	for _, players := range []int{1, 3} {
		t.Run(fmt.Sprint(players), func(t *testing.T) {
			tb := newTable(t, 1, clean, []int{0, 1, 2}[:players]...).each(brisk).each(lasting(900)).start().run(400)
			link := tb.watchThroughTap(tb.machines[players-1])
			link.rewrite = func(e netpeer.Event) netpeer.Event {
				if isMessage(e, kindHello) {
					e.Data = bytes.Replace(e.Data, []byte(`"spectator"`), []byte(`"joiner"`), 1)
				} else if e.Kind == netpeer.Datagram { // a keepalive that says willing
					e.Data = append(bytes.Clone(e.Data[:8]), 0b0100_0110, 0)
				}
				return e
			}
			tb.run(20)
			link.inject(netpeer.Message, slices.Concat([]byte{kindRequest, 0}, word(1), word(0), varints(0), word(0))...)
			tb.finish()
			for _, m := range tb.machines[:players] {
				require.Equal(t, session.Finished, m.Status())
			}
		})
	}
}

func TestAJoinerCannotAdmitItself(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, nobody, nobody).each(brisk).each(lasting(900)).start().run(50)
	joiner := &machine{game: newMixer(4, tb.options), config: tb.machines[0].config, seats: []int{2}, begin: session.Join}
	joiner.config.Links, joiner.config.Local, joiner.config.Recorder = make([]netpeer.Link, 4), []int{2}, joiner
	var taps []*tap
	for i, m := range tb.machines {
		ours, theirs := tb.network.Pair(clean)
		taps, joiner.config.Links[i] = append(taps, &tap{Link: ours}), theirs
		require.NoError(t, m.Connect(taps[i], 2))
	}
	tb.machines = append(tb.machines, joiner)
	tb.boot(joiner)
	tb.runUntil(func() bool { return taps[0].messages(kindRequest) != nil })
	since := tb.machines[0].Stats().Frame + 40
	change := slices.Concat(varints(0, 2, 1<<2, since), taps[0].messages(kindRequest)[0][2:10], varints(1<<3, since), word(3), varints(0))
	taps[0].inject(netpeer.Message, slices.Concat([]byte{kindDecision, 0}, word(0), change)...)
	tb.finish().requireFinishers(0, 1)
	require.Equal(t, []int{0, 1}, tb.machines[0].Players())
}

func TestAJoinerTakesNoSeatBeforeItHasAState(t *testing.T) {
	tb := newTable(t, 1, clean, 0, nobody).each(brisk).start().run(50)
	joiner := tb.arrive(1)
	joiner.tap(0).rewrite = func(e netpeer.Event) netpeer.Event {
		switch {
		case isMessage(e, kindRoster):
			ticket := bytes.Clone(e.Data[3:11])
			joiner.config.Links[0].(*tap).inject(netpeer.Message, slices.Concat([]byte{kindDecision, 0}, word(0), varints(0, 1, 1<<1, 0), ticket, varints(0))...)
		case isMessage(e, kindState), isMessage(e, kindChunk), isMessage(e, kindSteps):
			e.Kind = 0
		}
		return e
	}
	tb.boot(joiner)
	require.NotPanics(t, func() { tb.finish() })
	require.Equal(t, session.Dropped, joiner.Status())
}

func TestCommandsForAFrameThatIsHeldChangeNothing(t *testing.T) {
	tb := newTable(t, 1, clean, 0, 1, 2)
	link := tb.tapped()
	tb.start().run(60)
	link.inject(netpeer.Message, slices.Concat([]byte{kindCommands, 0}, varints(1, tb.machines[0].Stats().Confirmed-1), make([]byte, 100))...)
	tb.finish().requireAgreement(tb.machines[0].first)
}
