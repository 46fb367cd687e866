package simnet_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
)

const ms = time.Millisecond

var rough = simnet.Conditions{Delay: 50 * ms, Jitter: 20 * ms, Loss: 0.1, Burst: 3, Duplicate: 0.05, Reorder: 0.05}

// An arrival is a numbered packet and when it was read. Packet n is sent at n ms.
type arrival struct {
	kind   netpeer.Kind
	number int
	at     time.Duration
}

func (a arrival) delay() time.Duration { return a.at - time.Duration(a.number)*ms }

type sender func(l *simnet.Link, data []byte) error

var (
	datagrams sender = (*simnet.Link).SendDatagram
	messages  sender = (*simnet.Link).SendMessage
)

func both(l *simnet.Link, data []byte) error {
	if err := l.SendMessage(data); err != nil {
		return err
	}
	return l.SendDatagram(data)
}

// play sends count packets, one a millisecond, and reads until all have had time to arrive.
func play(t *testing.T, seed uint64, c simnet.Conditions, count int, send sender) []arrival {
	t.Helper()
	net := simnet.New(seed)
	a, b := net.Pair(c)
	var got []arrival
	for n := range count + 5000 {
		net.AdvanceTo(time.Duration(n) * ms)
		if n < count {
			require.NoError(t, send(a, binary.LittleEndian.AppendUint32(nil, uint32(n))))
			a.Flush()
		}
		for e, ok := b.Receive(); ok; e, ok = b.Receive() {
			got = append(got, arrival{e.Kind, int(binary.LittleEndian.Uint32(e.Data)), net.Now()})
		}
	}
	return got
}

func drain(l *simnet.Link) []string {
	var got []string
	for e, ok := l.Receive(); ok; e, ok = l.Receive() {
		got = append(got, string(e.Data))
	}
	return got
}

func TestArrivalIsExactAndCountsFromFlush(t *testing.T) {
	const delay = 33*ms + 7
	net := simnet.New(1)
	a, b := net.Pair(simnet.Conditions{Delay: delay})
	require.NoError(t, a.SendDatagram([]byte("one")))
	require.NoError(t, a.SendMessage([]byte("two")))
	require.NoError(t, a.SendDatagram([]byte("three")))

	net.AdvanceTo(time.Second)
	assert.Empty(t, drain(b))
	a.Flush()
	net.AdvanceTo(time.Second + delay - 1)
	assert.Empty(t, drain(b))
	net.AdvanceTo(time.Second + delay)
	assert.Equal(t, []string{"one", "two", "three"}, drain(b))
}

func TestLossAndBursts(t *testing.T) {
	const count = 100_000
	for _, c := range []struct{ loss, burst, meanRun float64 }{
		{0.1, 0, 1 / 0.9},
		{0.1, 1, 1 / 0.9},
		{0.1, 4, 4},
		{0.5, 10, 10},
		{0.9, 2, 9}, // runs of 2 could lose two thirds at most
	} {
		t.Run(fmt.Sprint(c.loss, "/", c.burst), func(t *testing.T) {
			got := play(t, 1, simnet.Conditions{Loss: c.loss, Burst: c.burst}, count, datagrams)
			runs := 0
			for i := 1; i < len(got); i++ {
				if got[i].number > got[i-1].number+1 {
					runs++
				}
			}
			lost := float64(count - len(got))
			assert.InEpsilon(t, c.loss, lost/count, 0.06)
			assert.InEpsilon(t, c.meanRun, lost/float64(runs), 0.06)
		})
	}
}

func TestJitterIsUniform(t *testing.T) {
	// Reading once a millisecond rounds each delay up, into one of 20 values.
	counts := map[time.Duration]int{}
	for _, a := range play(t, 1, simnet.Conditions{Delay: 30 * ms, Jitter: 10 * ms}, 40_000, datagrams) {
		counts[a.delay()]++
	}
	require.Len(t, counts, 20)
	for delay := 21 * ms; delay <= 40*ms; delay += ms {
		assert.InEpsilon(t, 2000, counts[delay], 0.1, delay)
	}
}

func TestJitterLargerThanDelayPutsNothingAheadOfItsFlush(t *testing.T) {
	net := simnet.New(1)
	a, b := net.Pair(simnet.Conditions{Jitter: 10 * ms})
	for n := range 100 {
		require.NoError(t, a.SendDatagram([]byte{byte(n)}))
	}
	a.Flush()
	got := drain(b)
	assert.InDelta(t, 50, len(got), 15)
	assert.True(t, slices.IsSorted(got), "those due at once all arrive at the flush, in the order sent")
}

func TestDuplicates(t *testing.T) {
	got := play(t, 1, simnet.Conditions{Duplicate: 0.2}, 20_000, datagrams)
	assert.InEpsilon(t, 4000, len(got)-20_000, 0.05)
	assert.Len(t, slices.Compact(got), 20_000)
}

func TestReordering(t *testing.T) {
	got := play(t, 1, simnet.Conditions{Reorder: 0.2}, 20_000, datagrams)
	require.Len(t, got, 20_000)
	overtaken, newest := 0, 0
	for _, a := range got {
		if a.number < newest {
			overtaken++
		}
		newest = max(newest, a.number)
	}
	assert.InEpsilon(t, 4000, overtaken, 0.05)
}

func TestMessagesArriveOnceAndInOrder(t *testing.T) {
	got := play(t, 1, rough, 2000, messages)
	require.Len(t, got, 2000)
	for n, a := range got {
		require.Equal(t, n, a.number)
	}
}

func TestEachLostTryCostsARoundTrip(t *testing.T) {
	counts := map[time.Duration]int{}
	for seed := range uint64(400) {
		counts[play(t, seed, simnet.Conditions{Delay: 10 * ms, Loss: 0.5}, 1, messages)[0].delay()]++
	}
	assert.InDelta(t, 200, counts[10*ms], 30)
	assert.InDelta(t, 100, counts[30*ms], 30)
	assert.InDelta(t, 50, counts[50*ms], 20)
}

func TestTotalLossStillCarriesMessages(t *testing.T) {
	got := play(t, 1, simnet.Conditions{Delay: 10 * ms, Loss: 1, Burst: 5}, 1, both)
	assert.Equal(t, []arrival{{netpeer.Message, 0, 650 * ms}}, got)
}

func TestMessagesDoNotChangeDatagramFates(t *testing.T) {
	mixed := slices.DeleteFunc(play(t, 1, rough, 1000, both), func(a arrival) bool { return a.kind == netpeer.Message })
	assert.Equal(t, play(t, 1, rough, 1000, datagrams), mixed)
}

func TestEveryDirectionHasItsOwnStream(t *testing.T) {
	survivors := func(from, to *simnet.Link) string {
		for n := range 64 {
			require.NoError(t, from.SendDatagram([]byte{byte(n)}))
		}
		from.Flush()
		return fmt.Sprint(drain(to))
	}
	half := simnet.Conditions{Loss: 0.5}
	net := simnet.New(1)
	a, b := net.Pair(half)
	c, d := net.Pair(half)
	there, back := survivors(a, b), survivors(b, a)
	assert.NotEqual(t, there, back)
	assert.NotEqual(t, there, survivors(c, d))

	a, b = simnet.New(1).Pair(half)
	assert.Equal(t, back, survivors(b, a), "traffic the other way changes nothing")
	a, b = simnet.New(2).Pair(half)
	assert.NotEqual(t, there, survivors(a, b))
}

func TestCut(t *testing.T) {
	net := simnet.New(1)
	a, b := net.Pair(simnet.Conditions{Delay: 10 * ms})
	send := func(l *simnet.Link, text string) {
		require.NoError(t, l.SendDatagram([]byte("datagram "+text)))
		require.NoError(t, l.SendMessage([]byte("message "+text)))
		l.Flush()
	}
	send(a, "before")
	a.Cut(100 * ms)
	a.Cut(ms)
	net.AdvanceTo(100*ms - 1)
	send(a, "during")
	send(b, "back")
	net.AdvanceTo(100 * ms)
	send(a, "after")

	net.AdvanceTo(110*ms - 1)
	assert.Equal(t, []string{"datagram before", "message before"}, drain(b))
	assert.Equal(t, []string{"datagram back", "message back"}, drain(a))
	net.AdvanceTo(110 * ms)
	assert.Equal(t, []string{"message during", "datagram after", "message after"}, drain(b))

	a.Cut(math.MaxInt64)
	send(a, "never")
	net.AdvanceTo(1000 * time.Hour)
	assert.Empty(t, drain(b))
}

func TestQueuesAreBounded(t *testing.T) {
	a, b := simnet.New(1).Pair(simnet.Conditions{})
	fill := func(send sender) (accepted int) {
		for accepted < 100_000 && send(a, []byte{1}) == nil {
			accepted++
		}
		require.ErrorIs(t, send(a, []byte{1}), netpeer.ErrBacklog)
		a.Flush()
		return accepted
	}
	for range 10 {
		assert.Equal(t, 1024, fill(datagrams))
	}
	assert.Len(t, drain(b), 4096)
	assert.Equal(t, 16384, fill(messages))
	assert.Len(t, drain(b), 16384)
}

// A seed is a bug report, so it must mean the same run on every platform.
func TestGoldenRun(t *testing.T) {
	h := fnv.New64a()
	for _, a := range play(t, 42, rough, 5000, both) {
		fmt.Fprintln(h, a.kind, a.number, int64(a.at))
	}
	assert.Equal(t, "bfeb44b7051684e5", fmt.Sprintf("%016x", h.Sum64()))
}

func TestValidate(t *testing.T) {
	require.NoError(t, simnet.Conditions{}.Validate())
	require.NoError(t, simnet.Conditions{Delay: time.Hour, Loss: 1, Burst: 1, Duplicate: 1, Reorder: 1}.Validate())
	for want, c := range map[string]simnet.Conditions{
		"delay is -1ms":    {Delay: -ms},
		"jitter is 2h":     {Jitter: 2 * time.Hour},
		"loss is 10":       {Loss: 10},
		"loss is NaN":      {Loss: math.NaN()},
		"burst is 0.5":     {Burst: 0.5},
		"burst is +Inf":    {Burst: math.Inf(1)},
		"duplicate is -1,": {Duplicate: -1},
		"reorder is 1.5":   {Reorder: 1.5},
	} {
		require.ErrorContains(t, c.Validate(), want)
		assert.Panics(t, func() { simnet.New(1).Pair(c) }, want)
	}
}

func TestTimeCannotRunBackwards(t *testing.T) {
	net := simnet.New(1)
	net.AdvanceTo(ms)
	assert.Panics(t, func() { net.AdvanceTo(ms - 1) })
}

// ticker returns a function that sends one small datagram and reads what has arrived.
func ticker(c simnet.Conditions) func() {
	net := simnet.New(1)
	a, b := net.Pair(c)
	var from, to netpeer.Link = a, b
	data := make([]byte, 15)
	return func() {
		net.AdvanceTo(net.Now() + time.Second/60)
		_ = from.SendDatagram(data)
		from.Flush()
		for _, ok := to.Receive(); ok; {
			_, ok = to.Receive()
		}
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	tick := ticker(rough)
	for range 100_000 {
		tick()
	}
	assert.Zero(t, allocs.PerRun(1, func() {
		for range 1000 {
			tick()
		}
	}))
}

func BenchmarkDatagram(b *testing.B) {
	run := func(c simnet.Conditions) func(*testing.B) {
		return func(b *testing.B) {
			tick := ticker(c)
			b.ReportAllocs()
			for b.Loop() {
				tick()
			}
		}
	}
	b.Run("clean", run(simnet.Conditions{Delay: 50 * ms}))
	b.Run("rough", run(rough))
}
