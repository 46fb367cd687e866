package session

import (
	"errors"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// chunkBytes is how much of a state is compressed and sent at a time, so that a
// large one holds up neither a tick nor a link.
const chunkBytes = 64 << 10

// A parcel is a final state on its way from a player to a follower.
type parcel struct {
	frame        int
	hash, before uint64
	recovered    bool // it replaces the state that the step before it gives

	size   int
	state  []byte   // as Game.Encode gives it; at the follower, what has arrived
	chunks [][]byte // at the player, those compressed so far
	slot   int      // at the follower, where the state is once it is whole
}

func newParcel(frame int, state *heldState, recovered bool, encoded []byte) *parcel {
	return &parcel{frame: frame, hash: state.hash, before: state.before, recovered: recovered, size: len(encoded), state: encoded}
}

func (p *parcel) chunkCount() int { return (p.size + chunkBytes - 1) / chunkBytes }

// A packer compresses and unpacks chunks. Each half is made on first use.
type packer struct {
	encoder *zstd.Encoder
	decoder *zstd.Decoder
}

// chunk returns a chunk of the parcel. They must first be asked for in order.
func (z *packer) chunk(p *parcel, i int) []byte {
	if z.encoder == nil {
		// These options are valid, so there is no error.
		z.encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest),
			zstd.WithWindowSize(chunkBytes), zstd.WithLowerEncoderMem(true))
	}
	if i == len(p.chunks) {
		p.chunks = append(p.chunks, z.encoder.EncodeAll(p.state[i*chunkBytes:min((i+1)*chunkBytes, p.size)], nil))
	}
	return p.chunks[i]
}

// unpack adds the next chunk to a parcel. Memory grows only as chunks arrive.
func (z *packer) unpack(p *parcel, chunk []byte) error {
	if z.decoder == nil {
		z.decoder, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true),
			zstd.WithDecoderMaxMemory(2*chunkBytes))
	}
	have, want := len(p.state), min(chunkBytes, p.size-len(p.state))
	p.state = slices.Grow(p.state, want)
	piece, err := z.decoder.DecodeAll(chunk, p.state[have:have:have+want])
	if err != nil || len(piece) != want {
		return errors.New("a chunk of it does not unpack")
	}
	p.state = append(p.state, piece...)
	return nil
}

func (m message) parcel(p *parcel) message {
	return m.numbers(p.frame, p.size).word(p.hash).word(p.before).flag(p.recovered)
}

// readParcel begins to receive a state.
func (s *Session) readParcel(r *reader) error {
	p := &parcel{frame: r.frame(), size: r.Number(), hash: r.Word(), before: r.Word(), recovered: r.Flag(), slot: noSlot}
	placed := p.frame == s.received+1 && s.isSaved(p.frame) || s.status == Connecting
	switch {
	case !r.Done() || s.arriving != nil || !placed || p.frame > s.config.lastFrame():
		return errors.New("it is out of place")
	case p.size > s.config.MaxSnapshot:
		return fmt.Errorf("it has %d bytes, and may have %d", p.size, s.config.MaxSnapshot)
	}
	s.arriving = p
	return s.openIfWhole(p)
}

func (s *Session) readChunk(chunk []byte) error {
	p := s.arriving
	if p == nil || p.slot != noSlot {
		return errors.New("it has more chunks than it said")
	}
	if err := s.packer.unpack(p, chunk); err != nil {
		return err
	}
	return s.openIfWhole(p)
}

// openIfWhole checks a state that has all arrived. A follower begins with its first.
func (s *Session) openIfWhole(p *parcel) error {
	if len(p.state) < p.size {
		return nil
	}
	p.slot = s.takeSlot()
	if err := s.game.Decode(p.slot, p.state); err != nil {
		return err
	}
	if s.game.Hash(p.slot) != p.hash {
		return errors.New("it does not have the hash that it should")
	}
	if s.status == Connecting {
		s.game.Load(p.slot)
		s.begin(p.frame, p.slot, p.before, p.hash)
		s.arriving, s.received, s.reported = nil, p.frame, p.frame
		s.start()
	}
	return nil
}
