//go:build !js

package socket

import (
	"bytes"
	"encoding/binary"
	"errors"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/internal/signal"
)

func FuzzStream(f *testing.F) {
	mutate.Seed(f, 200, []byte("\x0f\x00{\"type\":\"ping\"}\x00\x00\x03\x00\x02\x01x"), []byte("\x01\x80too big"), []byte("\x00\x80cut off"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var s QUIC
		var again bytes.Buffer
		in := iotest.HalfReader(bytes.NewReader(stream))
		record, err := s.readFrom(in)
		for ; err == nil; record, err = s.readFrom(in) {
			require.LessOrEqual(t, len(record), signal.MaxMessage)
			require.NoError(t, s.writeTo(&again, record))
		}
		require.LessOrEqual(t, cap(s.read), 2*signal.MaxMessage)

		rest, same := bytes.CutPrefix(stream, again.Bytes())
		require.True(t, same)
		if len(rest) >= 2 {
			size := int(binary.LittleEndian.Uint16(rest))
			require.Equal(t, size > signal.MaxMessage, errors.Is(err, ErrTooBig))
			require.True(t, size > signal.MaxMessage || size > len(rest)-2, "a whole record was not read")
		}
	})
}
