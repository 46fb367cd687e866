package replay_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// A chunk's header is its kind, first frame and count of steps, and then four numbers that follow from its payload.
const chosenBytes, headerBytes = 9, 25

// FuzzLogs reads whole logs. An input has each chunk unpacked, and without its lengths and checksums.
func FuzzLogs(f *testing.F) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	require.NoError(f, err)
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	require.NoError(f, err)
	defer decoder.Close()
	g, table := newSum(1), crc32.MakeTable(crc32.Castagnoli)
	r := g.record(f, g.world(f, sim.Config{Setup: g.setup.Value(settings{12})}), 12, replay.Options{Keyframes: 10})
	magic := r.data[:r.chunks[0][0]]

	var chunks [][]byte
	for rest := r.data[len(magic):]; len(rest) > 0; {
		end := headerBytes + binary.LittleEndian.Uint32(rest[chosenBytes+4:])
		chunk, err := decoder.DecodeAll(rest[headerBytes:end], bytes.Clone(rest[:chosenBytes]))
		require.NoError(f, err)
		chunks, rest = append(chunks, chunk), rest[end:]
	}
	pack := func(input []byte) []byte {
		data := bytes.Clone(magic)
		for _, chunk := range mutate.Split(input) {
			if len(chunk) < chosenBytes {
				data = append(data, chunk...)
				continue
			}
			header, stored := bytes.Clone(chunk[:chosenBytes]), encoder.EncodeAll(chunk[chosenBytes:], nil)
			for _, n := range []uint32{uint32(len(chunk) - chosenBytes), uint32(len(stored)), crc32.Checksum(stored, table)} {
				header = binary.LittleEndian.AppendUint32(header, n)
			}
			data = slices.Concat(data, binary.LittleEndian.AppendUint32(header, crc32.Checksum(header, table)), stored)
		}
		return data
	}
	require.NoError(f, readAll(g, pack(mutate.Join(chunks...))))
	mutate.Seed(f, 100, mutate.Join(chunks...))

	f.Fuzz(func(t *testing.T, input []byte) {
		data := pack(input)
		var failure error
		require.Less(t, allocs.Bytes(func() { failure = readAll(g, data) }), uint64(snapshot.MaxStateBytes))
		log, _ := open(data)
		if log == nil {
			return
		}
		steps := 0
		for _, err := range log.Steps(log.First) {
			if err != nil {
				require.Error(t, failure, "it verifies, but cannot be read")
				return
			}
			steps++
		}
		require.Equal(t, log.Last-log.First, steps)
	})
}
