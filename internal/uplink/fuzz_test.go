package uplink

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/netpeer"
)

func FuzzRecords(f *testing.F) {
	mutate.Seed(f, 200, mutate.Join(
		[]byte("\x04\x11a message "), []byte("\x05\x03one\x03two"), []byte("\x04\x12in two parts"), []byte("\x04\x15"), []byte("\x04\x14"),
	))
	f.Add([]byte("\x85\x00")) // the kind is a byte, and not a varint
	f.Fuzz(func(t *testing.T, script []byte) {
		c := &carrier{link: conduit.New(t.Context())}
		defer c.link.Release()
		c.path = c.link.NewPath(c)
		room := len(script)
		for _, record := range mutate.Split(script) {
			understood := c.deliver(record)
			for event, ok := c.link.Receive(); ok; event, ok = c.link.Receive() {
				room -= len(event.Data)
				require.GreaterOrEqual(t, room, 0, "more came out than went in")
				switch event.Kind {
				case netpeer.Datagram:
					require.True(t, len(event.Data) > 0 && len(event.Data) <= netpeer.MaxDatagram && bytes.Contains(record[1:], event.Data))
				case netpeer.Message:
					require.True(t, understood && record[0] == frameRecord && bytes.HasSuffix(event.Data, record[2:]))
				}
			}
			if understood {
				require.Contains(t, []byte{frameRecord, datagramsRecord}, record[0])
			}
		}
	})
}
