package signal_test

import (
	"bytes"
	"flag"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func TestEqualDatagramsShareASetOfSeats(t *testing.T) {
	var b signal.Bundles
	b.Add(9, signal.Address{Seats: 0b10}, []byte("hi"))
	b.Add(9, signal.Address{Seats: 0b1000}, []byte("hi"))
	b.Add(9, signal.Address{Seats: 0b10}, []byte("hi"))
	b.Add(9, signal.Address{Route: 5}, []byte("hi"))
	assert.Equal(t, [][]byte{{1, 9, 0, 0b1010, 0, 2, 'h', 'i', 0, 0b10, 0, 2, 'h', 'i', 5, 2, 'h', 'i'}}, slices.Collect(b.Records()))
}

func TestBundlesFitAPacketAndReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var b signal.Bundles
		var want, got [][]byte
		newest := rapid.Uint64().Draw(t, "newest")
		for i, size := range rapid.SliceOf(rapid.OneOf(rapid.IntRange(1, netpeer.MaxDatagram), rapid.Just(netpeer.MaxDatagram))).Draw(t, "sizes") {
			want = append(want, bytes.Repeat([]byte{byte(i)}, size))
			b.Add(newest, signal.Address{Route: rapid.Uint64().Draw(t, "route"), Seats: 1}, want[i])
		}
		for record := range b.Records() {
			require.NoError(t, signal.ReadBundle(record, func(n uint64, _ signal.Address, datagram []byte) {
				require.Equal(t, newest, n)
				got = append(got, datagram)
			}))
		}
		require.Equal(t, want, got)
	})
}

func TestNoRecordUpsetsItsReader(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		record := append([]byte{signal.Bundle}, rapid.SliceOf(rapid.Byte()).Draw(t, "record")...)
		_ = signal.ReadBundle(record, func(_ uint64, _ signal.Address, datagram []byte) { require.NotEmpty(t, datagram) })
		if _, frame, err := signal.ReadFrame(record); err == nil {
			require.Less(t, len(frame), len(record))
		}
		if _, cost, err := signal.ReadCredit(record); err == nil {
			require.GreaterOrEqual(t, cost, 0)
		}
	})
}
