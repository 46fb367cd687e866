package replay

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

const (
	chunkSeconds    = 2 // the most play that a crash can cost
	keyframeSeconds = 30
	fullBufferBytes = 1 << 20
)

// NoKeyframes is the value of Options.Keyframes that leaves them out.
const NoKeyframes = -1

// Options adjust what a log holds.
type Options struct {
	// Keyframes is the number of frames between stored states, or NoKeyframes.
	// The default is 30 seconds' worth.
	Keyframes int

	// EmbedAssets stores the content of the assets, and not only their hashes.
	EmbedAssets bool

	// FromSnapshot says that the first state is not the one that the manifest
	// builds, so the log must store it. It is implied past frame 0.
	FromSnapshot bool
}

// A Source is the part of a game that a Writer reads.
type Source interface {
	Manifest() snapshot.Manifest
	Encode(slot int) []byte
}

// A Writer appends a match to a log. Give it to a session as its Recorder, or
// call Begin, Record and Finish in that order; then call Close.
//
// After a failed write it does nothing more, and Err and Close return that error.
type Writer struct {
	out     io.Writer
	game    Source
	options Options
	zstd    *zstd.Encoder
	err     error

	begun, closed bool
	frame         int // the state last given
	slot          int // that holds it, or negative if it cannot be stored, or has been
	nextKeyframe  int
	chunkSteps    int
	end           end

	// Hashes do not compress, and inputs do so best without them in between.
	hashes, inputs []byte
	packed         []byte
}

// NewWriter returns a writer of the game's match. Each chunk is one write to out.
func NewWriter(out io.Writer, game Source, options Options) *Writer {
	w := &Writer{out: out, game: game, options: options}
	w.zstd, w.err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false),
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20))
	return w
}

// Begin writes the start of the log. The game holds the first state in slot.
func (w *Writer) Begin(frame int, hash uint64, slot int) {
	if w.begun {
		panic("replay: a Writer is begun twice: make one for each match")
	}
	manifest := w.game.Manifest()
	w.begun, w.frame, w.slot, w.chunkSteps = true, frame, slot, chunkSeconds*manifest.TickRate
	if w.options.Keyframes == 0 {
		w.options.Keyframes = keyframeSeconds * manifest.TickRate
	}

	h := header{Hash: hash, FromSnapshot: w.options.FromSnapshot || frame != 0}
	payload, err := w.encodeHeader(h, manifest)
	if w.err == nil {
		w.err = err
	}
	w.write(binary.LittleEndian.AppendUint16([]byte(magic), formatVersion))
	w.writeChunk(kindHeader, 0, payload)
	if h.FromSnapshot || w.options.Keyframes > 0 {
		w.writeKeyframe(slot)
	}
}

func (w *Writer) encodeHeader(h header, manifest snapshot.Manifest) (payload []byte, err error) {
	if h.Manifest, err = manifest.Encode(); err != nil {
		return nil, err
	}
	var assets []byte
	if w.options.EmbedAssets {
		for _, asset := range manifest.Assets {
			h.AssetSizes, assets = append(h.AssetSizes, len(asset.Data)), append(assets, asset.Data...)
		}
	}
	if len(assets) > maxAssetBytes {
		return nil, fmt.Errorf("the assets take %d bytes, and a log may embed %d", len(assets), maxAssetBytes)
	}
	payload, err = json.Marshal(h)
	return append(payload, assets...), err
}

// Recover stores the state in slot as the outcome of the next step recorded, in
// place of whatever that step gives.
func (w *Writer) Recover(slot int) {
	w.mustBeOpen()
	w.flush()
	w.writeState(kindRecovery, slot)
}

func (w *Writer) mustBeOpen() {
	if !w.begun || w.closed {
		panic("replay: a step is recorded before Begin or after Close")
	}
}

// Record appends one step. The game holds the state that it led to in slot, unless
// that is negative, and hash is 0 if the state was not hashed. A keyframe that is
// due waits for a step that has both.
func (w *Writer) Record(seats []input.Seat, hash uint64, slot int) {
	w.mustBeOpen()
	if w.frame, w.slot = w.frame+1, slot; hash == unhashed {
		w.slot = -1
	}
	w.hashes = binary.LittleEndian.AppendUint64(w.hashes, hash)
	for i := range seats {
		w.inputs = appendSeat(w.inputs, &seats[i])
	}
	if w.options.Keyframes > 0 && w.frame >= w.nextKeyframe && w.slot >= 0 {
		w.Keyframe()
	} else if len(w.hashes)/8 >= w.chunkSteps || len(w.inputs) >= fullBufferBytes {
		w.flush()
	}
}

func appendSeat(dst []byte, seat *input.Seat) []byte {
	switch {
	case !seat.Present:
		return append(dst, 0)
	case len(seat.Commands) == 0:
		return append(append(dst, flagPresent), seat.Input...)
	}
	dst = append(append(dst, flagPresent|flagCommands), seat.Input...)
	return append(binary.AppendUvarint(dst, uint64(len(seat.Commands))), seat.Commands...)
}

// Keyframe stores the state last given, whether or not one is due. Its slot must
// still hold it. A state that had no slot or no hash is left out.
func (w *Writer) Keyframe() {
	if w.mustBeOpen(); w.slot >= 0 {
		w.flush()
		w.writeKeyframe(w.slot)
	}
}

// Finish notes that the match was played to its end, and its result if it has one. A log
// with keyframes gets one of the last state, so that a replay which differs can show how.
func (w *Writer) Finish(result snapshot.Value) {
	if w.end = (end{true, result.Data}); w.options.Keyframes > 0 {
		w.Keyframe()
	}
}

// Err returns the error that has stopped the recording, if one has.
func (w *Writer) Err() error { return w.err }

// Close ends the log, whether or not the match finished. It does not close out.
// A writer that was never begun writes nothing.
func (w *Writer) Close() error {
	if w.closed || !w.begun {
		return w.err
	}
	w.closed = true
	w.flush()
	payload, err := json.Marshal(w.end)
	if w.err == nil {
		w.err = err
	}
	w.writeChunk(kindEnd, 0, payload)
	return w.err
}

func (w *Writer) flush() {
	if steps := len(w.hashes) / 8; steps > 0 {
		w.hashes = append(w.hashes, w.inputs...)
		w.writeChunk(kindFrames, steps, w.hashes)
		w.hashes, w.inputs = w.hashes[:0], w.inputs[:0]
	}
}

func (w *Writer) writeKeyframe(slot int) {
	w.nextKeyframe, w.slot = w.frame+w.options.Keyframes, -1
	w.writeState(kindKeyframe, slot)
}

func (w *Writer) writeState(kind chunkKind, slot int) {
	if w.err == nil {
		w.writeChunk(kind, 0, w.game.Encode(slot))
	}
}

func (w *Writer) writeChunk(kind chunkKind, steps int, payload []byte) {
	if w.err == nil && int64(len(payload)) > kind.limit() {
		w.err = fmt.Errorf("a chunk of %d bytes is more than a log can hold", len(payload))
	}
	if w.err != nil {
		return
	}
	w.packed = w.zstd.EncodeAll(payload, append(w.packed[:0], make([]byte, chunkHeaderBytes)...))
	stored := w.packed[chunkHeaderBytes:]
	chunk{
		kind: kind, frame: w.frame - steps, steps: steps,
		size: len(payload), stored: len(stored), checksum: crc32.Checksum(stored, castagnoli),
	}.putHeader(w.packed)
	w.write(w.packed)
}

func (w *Writer) write(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
	}
}
