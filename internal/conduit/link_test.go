package conduit

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/netpeer"
)

func TestQueuesAreBoundedInNumber(t *testing.T) {
	var in inbox
	var out outbox
	for n := range uint32(maxUntaken) {
		require.NoError(t, out.putMessage([]byte{1}))
		require.NoError(t, in.putMessage(n, []byte{1}))
		in.putDatagram(nil)
		in.putDatagram(make([]byte, netpeer.MaxDatagram+1))
		in.putDatagram([]byte{1})
	}
	require.ErrorIs(t, out.putMessage([]byte{1}), netpeer.ErrBacklog)
	require.Error(t, in.putMessage(maxUntaken, []byte{1}))
	assert.Len(t, in.arrived.data, maxUntaken+maxUnreadDatagrams)
}

// A mirror hands each datagram back to its own link, and loses the frames.
type mirror struct{ *Path }

func (mirror) DatagramRoom() int           { return 1 << 10 }
func (mirror) FrameRoom() bool             { return true }
func (m *mirror) SendDatagram(data []byte) { m.OnDatagram(data) }
func (mirror) SendFrame([]byte)            {}
func (mirror) Via() string                 { return "mirror" }

func TestDatagramsAllocateNothing(t *testing.T) {
	l, m := New(t.Context()), new(mirror)
	defer l.Release()
	m.Path = l.NewPath(m)
	l.SetDetour(m.Path)
	data := make([]byte, 15)
	received := 0
	assert.Zero(t, allocs.PerRun(1, func() {
		for range 1000 {
			_ = l.SendDatagram(data)
			l.Flush()
			for _, ok := l.Receive(); ok; _, ok = l.Receive() {
				received++
			}
		}
	}))
	assert.Equal(t, 2000, received)
}
