package site

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
)

// memoryOf returns the bytes, other than zeros, that a module's first data section gives.
func memoryOf(t *testing.T, module []byte) map[int]byte {
	r := reader{module: module, at: headerBytes}
	for {
		section, body := r.number(), r.take(r.number())
		require.False(t, r.failed, "it has no data section")
		if section != dataSection {
			continue
		}
		segments, _ := readSegments(body)
		memory := map[int]byte{}
		for _, s := range segments {
			for i, b := range s.data {
				if b != 0 {
					memory[s.address+i] = b
				} else {
					delete(memory, s.address+i)
				}
			}
		}
		return memory
	}
}

func FuzzSegments(f *testing.F) {
	cut := writeSegments([]segment{{67, []byte{3}}, {maxGap + 100, []byte{4}}, {63, []byte{1, 2}}})
	mutate.Seed(f, 200, module([]byte{1, 2, 0, 0}, cut, []byte{0, 1, 7}))
	f.Fuzz(func(t *testing.T, module []byte) {
		given := bytes.Clone(module)
		joined := joinSegments(module)
		require.Equal(t, given, module)
		if bytes.Equal(joined, module) {
			return
		}
		const leastSegment = 5
		require.LessOrEqual(t, len(joined), len(module)+len(module)/leastSegment*maxGap)
		require.Equal(t, memoryOf(t, module), memoryOf(t, joined))
	})
}
