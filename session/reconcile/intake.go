package reconcile

import (
	"bytes"
	"slices"

	"github.com/retick/retick/input"
)

const (
	// The commands of one seat go to every client, so they are played at no more than this
	// many bytes a frame, after a first input.MaxCommandBytes. The rest wait.
	commandRate = 1 << 10

	maxWaitingBytes, maxWaitingCommands = 1 << 20, 4096
)

// Dropped counts the inputs of one client that the host did not play, by cause. Commands for one
// frame count as one.
type Dropped struct {
	Late     int64 // the frame had been played; the latest still guides the host's prediction
	Repeated int64 // the host had one for that frame; batches overlap, so most are
	Foreign  int64 // for another player
	Early    int64 // for a frame further ahead than a client may lead
}

// An intake holds what one client has given, until the host reaches its frame.
type intake struct {
	format *input.Format
	frames []int  // of each input in the ring, plus one
	ring   []byte // as they were sent
	end    int    // of the frames that have been given

	last      []byte // packed: the latest input that was played or late
	lastFrame int    // or none
	guess     []byte

	commands  []order
	waiting   int // bytes of them
	ordersEnd int // of the frames for which some have been given
	spent     int // of the allowance

	dropped   Dropped
	predicted int64
}

type order struct {
	frame    int
	commands []byte
}

func newIntake(format *input.Format, lead int) *intake {
	return &intake{
		format: format, frames: make([]int, lead), ring: make([]byte, lead*format.WireSize()),
		last: bytes.Clone(format.Neutral().Data), guess: bytes.Clone(format.Neutral().Data), lastFrame: none,
	}
}

func (t *intake) at(frame int) []byte {
	return t.ring[frame%len(t.frames)*t.format.WireSize():][:t.format.WireSize()]
}

func (t *intake) has(frame int) bool { return t.frames[frame%len(t.frames)] == frame+1 }

// put takes one input, at a time when the host is about to play the frame now.
func (t *intake) put(frame int, in []byte, now int) {
	switch {
	case frame-now >= len(t.frames):
		t.dropped.Early++
		return
	case t.has(frame) || frame < now && frame < t.end:
		t.dropped.Repeated++
	case frame < now:
		t.dropped.Late++
		t.format.Decode(t.last, in)
		t.lastFrame = frame
	default:
		t.frames[frame%len(t.frames)] = frame + 1
		copy(t.at(frame), in)
	}
	t.end = max(t.end, frame+1)
}

// order takes the commands of a frame, and reports whether it had room.
func (t *intake) order(frame int, commands []byte, now int) bool {
	switch {
	case frame-now >= len(t.frames):
		t.dropped.Early++
	case frame < t.ordersEnd:
		t.dropped.Repeated++
	case t.waiting+len(commands) > maxWaitingBytes || len(t.commands) == maxWaitingCommands:
		return false
	default:
		t.commands = append(t.commands, order{frame, bytes.Clone(commands)})
		t.waiting, t.ordersEnd = t.waiting+len(commands), frame+1
	}
	return true
}

// play fills in what the client gives to a frame, and reports whether it has begun to give any.
// Commands that come late are played late, and never lost.
func (t *intake) play(frame int, to *input.Seat) bool {
	switch {
	case t.has(frame):
		copy(to.Input, t.at(frame))
		t.format.Decode(t.last, to.Input)
		t.lastFrame = frame
	case t.lastFrame == none:
		return false
	default:
		t.format.Predict(t.guess, t.last, frame-t.lastFrame)
		t.format.Encode(to.Input, t.guess)
		t.predicted++
	}

	due := 0
	for t.spent = max(t.spent-commandRate, 0); due < len(t.commands); due++ {
		o := t.commands[due]
		if o.frame > frame || t.spent+len(o.commands) > input.MaxCommandBytes {
			break
		}
		to.Commands = append(to.Commands, o.commands...)
		t.spent, t.waiting = t.spent+len(o.commands), t.waiting-len(o.commands)
	}
	t.commands = slices.Delete(t.commands, 0, due)
	return true
}
