package conduit

import (
	"bytes"
	"errors"
)

// A messageLog holds the messages that have no receipt, and cuts them into frames.
type messageLog struct {
	data  bytes.Buffer
	sizes []int
	first uint32 // the number of the oldest

	sent, sentBytes int  // the messages that the present path has been given whole
	offset          int  // and how much of the next
	jumped          bool // the peer must be told where the path goes on
}

func (m *messageLog) load() load { return load{len(m.sizes), m.data.Len()} }

func (m *messageLog) push(data []byte) {
	m.data.Write(data)
	m.sizes = append(m.sizes, len(data))
}

func (m *messageLog) rewind() { m.sent, m.sentBytes, m.offset, m.jumped = 0, 0, 0, true }

// appendFrame appends nothing if no frame is due.
func (m *messageLog) appendFrame(frame []byte) []byte {
	if m.jumped {
		m.jumped = false
		return appendCounted(frame, frameResume, m.first)
	}
	if m.sent == len(m.sizes) {
		return frame
	}
	rest := m.data.Bytes()[m.sentBytes:][m.offset:m.sizes[m.sent]]
	if len(rest) >= MaxFrame {
		m.offset += MaxFrame - 1
		return append(append(frame, framePart), rest[:MaxFrame-1]...)
	}
	m.sent, m.sentBytes, m.offset = m.sent+1, m.sentBytes+m.sizes[m.sent], 0
	return append(append(frame, frameLast), rest...)
}

// dropBefore forgets the messages with lower numbers.
func (m *messageLog) dropBefore(number uint32) error {
	count := ahead(number, m.first)
	switch {
	case count > len(m.sizes):
		return errors.New("a receipt for more than was sent")
	case count <= 0:
		return nil // a repeat, or overtaken by a receipt on another path
	}
	for _, size := range m.sizes[:count] {
		m.data.Next(size)
		m.sentBytes -= size
	}
	m.sizes = m.sizes[:copy(m.sizes, m.sizes[count:])]
	m.first = number
	if m.sent -= count; m.sent < 0 {
		m.rewind() // an earlier path brought what this one was about to
	}
	if m.data.Len() == 0 && m.data.Cap() > maxIdleBatch {
		m.data = bytes.Buffer{}
	}
	return nil
}
