package conduit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/netpeer"
)

// A wiretap is a carrier that keeps the frames.
type wiretap struct{ frames [][]byte }

func (*wiretap) DatagramRoom() int        { return 1 << 10 }
func (*wiretap) FrameRoom() bool          { return true }
func (*wiretap) SendDatagram([]byte)      {}
func (w *wiretap) SendFrame(frame []byte) { w.frames = append(w.frames, bytes.Clone(frame)) }
func (*wiretap) Via() string              { return "wiretap" }

// still returns a link with two paths, whose pump runs only when the test calls it.
func still() (*Link, [2]*Path, *wiretap) {
	l, w := &Link{wake: NewBell(), progress: NewBell()}, new(wiretap)
	l.life, l.cancel = context.WithCancelCause(context.Background())
	l.pump.link = l
	paths := [2]*Path{l.NewPath(w), l.NewPath(w)}
	l.SetDirect(paths[0])
	l.SetDetour(paths[1])
	return l, paths, w
}

// FuzzFrames has a link that is sending read frames. The byte before each says on which path
// it comes, and how much is added to it, so that a short input can reach the limits.
func FuzzFrames(f *testing.F) {
	mutate.Seed(f, 200, mutate.Join(
		[]byte{0, framePart, 'a'}, []byte{1, frameLast, 'b'}, []byte{0, frameLast, 'c'}, []byte{0, framePing},
		appendCounted([]byte{0}, frameReceipt, 1), []byte{1, frameDeaf}, appendCounted([]byte{1}, frameResume, 1),
		[]byte{3, framePart, 'd'}, []byte{1, frameLast, 'e'}, appendCounted([]byte{1}, frameReceipt, 3),
		[]byte{1, frameHearing}, []byte{0, frameGoodbye},
	), mutate.Join([]byte{0x80, framePart}, []byte{0, frameLast, 'z'}, []byte{1, frameHangUp}))
	padding := make([]byte, 2*netpeer.MaxMessage)
	f.Fuzz(func(t *testing.T, script []byte) {
		l, paths, w := still()
		var sent []string
		arrived := 0
		records := mutate.Split(script)
		for i, record := range records[:min(len(records), 32)] {
			if text := fmt.Sprint("message ", i); l.SendMessage([]byte(text)) == nil {
				sent = append(sent, text)
			}
			l.pump.send()
			frame := slices.Concat(record[1:], padding[:int(record[0]>>1)*MaxFrame])
			paths[record[0]&1].OnFrame(frame)
			arrived += len(frame)
			require.LessOrEqual(t, len(paths[record[0]&1].partial), netpeer.MaxMessage)
			require.LessOrEqual(t, l.in.untaken.bytes, netpeer.MaxBacklog)
			require.Equal(t, len(strings.Join(sent[l.out.messages.first:], "")), l.Backlog())
		}
		for event, ok := l.Receive(); ok; event, ok = l.Receive() {
			if arrived -= len(event.Data); event.Kind == netpeer.Closed {
				require.True(t, errors.Is(event.Err, netpeer.ErrLost) || errors.Is(event.Err, netpeer.ErrClosed), event.Err)
			} else {
				require.True(t, len(event.Data) > 0 && len(event.Data) <= netpeer.MaxMessage && arrived >= 0)
			}
		}

		// Whatever the receipts said, no message goes out under another's number.
		number := uint32(0)
		for _, frame := range w.frames {
			switch frame[0] {
			case frameResume:
				number = parseCount(frame)
			case frameLast:
				require.Equal(t, sent[number], string(frame[1:]))
				number++
			}
		}
	})
}
