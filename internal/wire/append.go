package wire

import "encoding/binary"

// Numbers appends a varint for each.
func Numbers(dst []byte, numbers ...int) []byte {
	for _, n := range numbers {
		dst = binary.AppendUvarint(dst, uint64(n))
	}
	return dst
}

// Flag appends a 0 or a 1.
func Flag(dst []byte, set bool) []byte {
	if set {
		return append(dst, 1)
	}
	return append(dst, 0)
}

// Bytes appends data after its length.
func Bytes(dst, data []byte) []byte { return append(Numbers(dst, len(data)), data...) }

// Text appends as much of a text as a Reader takes.
func Text(dst []byte, text string) []byte {
	return Bytes(dst, []byte(text[:min(len(text), MaxText)]))
}
