package reconcile

import (
	"encoding/binary"
	"math"

	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/snapshot"
)

// A result is the host's word on one state, as a delta against what a client has acknowledged.
// The steps since then are delta enough for one that knows all. Any other also gets the bytes
// in which the state differs from one that it keeps.
type result struct {
	frame int
	hash  uint64 // of the state, or of as much as the client may know
	last  bool   // the match ends here

	advised bool
	offset  int // add it to the client's clock, for the frame whose input is due
	buffer  int // how many frames before the host needs that input it would then have it, if it were sent at once

	count int    // of the steps that lead to frame
	steps []byte // the changes of each, after their length

	delta []byte // nil if there is none
	base  int    // the frame of the state that it is against, or none
	keep  bool   // later deltas may be against this state
}

// The flags of a result.
const (
	flagLast = 1 << iota
	flagAdvised
	flagDelta
	flagKeep
)

func (r *result) append(dst []byte) []byte {
	var flags byte
	for i, set := range [...]bool{r.last, r.advised, r.delta != nil, r.keep} {
		if set {
			flags |= 1 << i
		}
	}
	dst = wire.Numbers(append(dst, kindResult, flags), r.frame, r.count, r.buffer)
	dst = binary.AppendVarint(binary.LittleEndian.AppendUint64(dst, r.hash), int64(r.offset))
	if dst = append(dst, r.steps...); r.delta != nil {
		dst = append(wire.Numbers(dst, r.base+1), r.delta...)
	}
	return dst
}

func (r *result) read(body []byte) bool {
	in := wire.Reader{Rest: body}
	flags := in.UpTo(2*flagKeep - 1)
	*r = result{last: flags&flagLast != 0, advised: flags&flagAdvised != 0, keep: flags&flagKeep != 0, frame: in.UpTo(maxFrame)}
	r.count, r.buffer, r.hash = in.UpTo(min(r.frame, len(body))), in.UpTo(MaxLead), in.Word()
	zigzag := in.Varint()
	in.Require(zigzag <= math.MaxUint32)
	r.offset = int(int32(zigzag>>1) ^ -int32(zigzag&1))

	r.steps = in.Rest
	skipSteps(&in, r.count)
	if r.steps = r.steps[:len(r.steps)-len(in.Rest)]; flags&flagDelta != 0 {
		r.base = in.Number() - 1
		r.delta = in.Take(len(in.Rest))
	}
	return in.Done()
}

func skipSteps(r *wire.Reader, count int) {
	for range count {
		r.Bytes()
	}
}

// A keptState is one that both ends hold, for deltas to be against.
type keptState struct {
	frame int
	image *snapshot.Image // nil if there is none
}

var noState = keptState{frame: none}
