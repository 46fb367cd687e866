package replay

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/retick/retick/snapshot"
)

// A Log is a recorded match. One goroutine at a time may use it.
type Log struct {
	// Manifest describes the match. Embedded assets have their Data.
	Manifest snapshot.Manifest

	// First and Last are the first and the last state that the log holds.
	First, Last int
	// FirstHash is the hash of the first state.
	FirstHash uint64

	// Recoveries lists the frames, in order, whose states the peers settled on after
	// a desync. Those states are stored, and need not follow from the inputs.
	Recoveries []int

	// Keyframes lists the frames, in order, whose states are stored to seek by.
	Keyframes []int

	// Finished says that the match was played to its end, and not broken off.
	Finished bool
	// Result is how it ended. Its Type is nil unless the game's rules ended it.
	Result snapshot.Value

	file      io.ReaderAt
	zstd      *zstd.Decoder
	stored    []byte
	header    header
	frames    []chunk
	keyframes []chunk
	recovered []chunk // one for each of Recoveries
	pending   *chunk  // a recovery whose step has not been read
}

// Open reads a log of size bytes, and checks every chunk against its checksum.
// The log goes on reading from file.
//
// If the log is cut off or damaged after its start, Open returns all that comes
// before that point, and with it ErrTruncated or snapshot.ErrDamaged, saying where. With
// any other error the log is nil.
func Open(file io.ReaderAt, size int64) (*Log, error) {
	if err := checkPreamble(file, size); err != nil {
		return nil, err
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true),
		zstd.WithDecoderMaxMemory(snapshot.MaxEncodedBytes))
	if err != nil {
		return nil, err
	}
	l := &Log{file: file, zstd: decoder}

	offset := int64(preambleBytes)
	for ended := false; !ended; {
		c, err := l.readChunk(offset, size)
		if err == nil {
			ended, err = l.index(c)
		}
		if err != nil {
			return l.brokenAt(offset, err)
		}
		offset = c.offset + int64(c.stored)
	}
	if offset < size {
		return l.brokenAt(offset, errors.New("bytes follow its end"))
	}
	return l, nil
}

func checkPreamble(file io.ReaderAt, size int64) error {
	if size <= 0 {
		return ErrEmpty
	}
	preamble := make([]byte, min(size, int64(preambleBytes)))
	if n, err := file.ReadAt(preamble, 0); n < len(preamble) {
		return err
	}
	if n := min(len(preamble), len(magic)); string(preamble[:n]) != magic[:n] {
		return errForeign
	}
	if len(preamble) < preambleBytes {
		return fmt.Errorf("%w at byte %d, before the match is described", ErrTruncated, size)
	}
	switch version := binary.LittleEndian.Uint16(preamble[len(magic):]); {
	case version > formatVersion:
		return fmt.Errorf("%w: version %d, and this build reads up to %d", errNewer, version, formatVersion)
	case version == 0:
		return fmt.Errorf("%w: its format version is 0", errDamaged)
	}
	return nil
}

// A readError is a failure of the file, as opposed to a fault in what it holds.
type readError struct{ error }

func (e readError) Unwrap() error { return e.error }

// brokenAt returns what Open does for a log that is whole up to offset.
func (l *Log) brokenAt(offset int64, cause error) (*Log, error) {
	if errors.As(cause, new(readError)) {
		return nil, cause
	}
	readable, place := l, fmt.Sprintf("after frame %d", l.Last)
	if l.header.Manifest == nil || l.header.FromSnapshot && len(l.keyframes) == 0 {
		readable, place = nil, "before the match is described"
	}
	if errors.Is(cause, ErrTruncated) {
		return readable, fmt.Errorf("%w %s: it is whole up to byte %d", ErrTruncated, place, offset)
	}
	return readable, fmt.Errorf("%w at byte %d, %s: %w", errDamaged, offset, place, cause)
}

// readChunk reads and checks the chunk at offset, leaving its payload in l.stored.
func (l *Log) readChunk(offset, size int64) (chunk, error) {
	if size-offset < chunkHeaderBytes {
		return chunk{}, ErrTruncated
	}
	if err := l.read(offset, chunkHeaderBytes); err != nil {
		return chunk{}, err
	}
	c, err := parseChunkHeader(l.stored)
	if err != nil {
		return chunk{}, err
	}
	if c.offset = offset + chunkHeaderBytes; size-c.offset < int64(c.stored) {
		return chunk{}, ErrTruncated
	}
	return c, l.readPayload(c)
}

func (l *Log) read(offset int64, size int) error {
	l.stored = slices.Grow(l.stored[:0], size)[:size]
	if n, err := l.file.ReadAt(l.stored, offset); n < size {
		return readError{err}
	}
	return nil
}

func (l *Log) readPayload(c chunk) error {
	if err := l.read(c.offset, c.stored); err != nil {
		return err
	}
	if crc32.Checksum(l.stored, castagnoli) != c.checksum {
		return errors.New("a chunk does not match its checksum")
	}
	return nil
}

// unpack returns a chunk's payload, in buffer if that is large enough.
func (l *Log) unpack(c chunk, buffer []byte) ([]byte, error) {
	if err := l.readPayload(c); err != nil {
		return nil, err
	}
	payload, err := l.zstd.DecodeAll(l.stored, slices.Grow(buffer[:0], c.size))
	if err != nil || len(payload) != c.size {
		return nil, errors.New("a chunk does not unpack")
	}
	return payload, nil
}

// index takes in the next chunk, and reports whether it is the last.
func (l *Log) index(c chunk) (ended bool, err error) {
	switch begun := l.header.Manifest != nil; {
	case begun == (c.kind == kindHeader), begun && c.frame != l.Last:
		return false, errors.New("a chunk is out of order")
	case l.pending != nil && c.kind != kindFrames && c.kind != kindEnd:
		return false, errors.New("a recovery has no step")
	case c.kind == kindHeader:
		return false, l.parseHeader(c)
	case c.kind == kindKeyframe:
		l.keyframes, l.Keyframes = append(l.keyframes, c), append(l.Keyframes, c.frame)
		return false, nil
	case l.header.FromSnapshot && len(l.keyframes) == 0:
		return false, errors.New("the first state is missing")
	case c.kind == kindRecovery:
		l.pending = &c
		return false, nil
	case c.kind == kindFrames:
		if l.pending != nil {
			l.Recoveries, l.recovered, l.pending = append(l.Recoveries, c.frame+1), append(l.recovered, *l.pending), nil
		}
		l.frames, l.Last = append(l.frames, c), c.frame+c.steps
		return false, nil
	}
	return true, l.parseEnd(c)
}

func (l *Log) parseHeader(c chunk) error {
	payload, err := l.unpack(c, nil)
	if err != nil {
		return err
	}
	var h header
	decoder := json.NewDecoder(bytes.NewReader(payload[:min(len(payload), maxHeaderBytes-maxAssetBytes)]))
	if err := decoder.Decode(&h); err != nil {
		return err
	}
	manifest, err := snapshot.ParseManifest(h.Manifest)
	if err != nil {
		return err
	}
	assets := payload[decoder.InputOffset():]
	for i, size := range h.AssetSizes {
		if i >= len(manifest.Assets) || size < 0 || size > len(assets) {
			return errors.New("an embedded asset is out of range")
		}
		manifest.Assets[i].Data, assets = assets[:size:size], assets[size:]
	}
	if c.frame > 0 && !h.FromSnapshot {
		return errors.New("the first state is missing")
	}
	l.header, l.Manifest, l.First, l.Last, l.FirstHash = h, manifest, c.frame, c.frame, h.Hash
	return nil
}

func (l *Log) parseEnd(c chunk) error {
	payload, err := l.unpack(c, nil)
	if err != nil {
		return err
	}
	var e end
	if err := json.Unmarshal(payload, &e); err != nil {
		return err
	}
	if typ := l.Manifest.Result; e.Result != nil {
		if typ == nil || len(e.Result) != typ.Size() {
			return errors.New("the result does not have the game's type")
		}
		l.Result = snapshot.Value{Type: typ, Data: e.Result}
	}
	l.Finished = e.Finished
	return nil
}

// State returns the encoded state of one of Keyframes or Recoveries.
func (l *Log) State(frame int) ([]byte, error) {
	stored, ok := l.storedBefore(frame)
	if !ok || stored.state() != frame {
		return nil, fmt.Errorf("the log does not store the state of frame %d", frame)
	}
	state, err := l.unpack(stored, nil)
	if err != nil {
		return nil, stored.fault(err)
	}
	return state, nil
}

// Options returns those with which a writer would make a log like this one.
func (l *Log) Options() Options {
	options := Options{Keyframes: NoKeyframes, EmbedAssets: l.header.AssetSizes != nil, FromSnapshot: l.header.FromSnapshot}
	if len(l.keyframes) > 2 || len(l.keyframes) == 2 && l.Keyframes[1] != l.Last {
		options.Keyframes = l.keyframes[1].frame - l.keyframes[0].frame
	} else if len(l.keyframes) > 0 {
		options.Keyframes = max(l.Last-l.First+1, keyframeSeconds*l.Manifest.TickRate)
	}
	return options
}
