package replay

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/retick/retick/internal/errs"
	"github.com/retick/retick/internal/versions"
	"github.com/retick/retick/snapshot"
)

// Extension is the usual ending of a log's file name.
const Extension = ".rtlog"

// What can be wrong with a log. Test for them with errors.Is, and for the ErrForeign, ErrNewer and
// ErrDamaged of package snapshot.
var (
	ErrEmpty     = errors.New("the file is empty")
	ErrTruncated = errors.New("the log is cut off")

	errForeign = errs.Reword(snapshot.ErrForeign, "the file is not a retick log")
	errNewer   = errs.Reword(snapshot.ErrNewer, "the log is in a newer format")
	errDamaged = errs.Reword(snapshot.ErrDamaged, "the log is damaged")
)

// docs/formats.md has the layout of a log.
const (
	magic         = "\x89RTKLOG\n"
	formatVersion = versions.Log
	preambleBytes = len(magic) + 2

	chunkHeaderBytes = 25

	maxFramesBytes = 8 << 20 // a full buffer, and then one step with every seat's most
	maxAssetBytes  = 64 << 20
	maxHeaderBytes = 2<<20 + maxAssetBytes
	maxEndBytes    = 32 << 20

	// maxRatio is the most that zstd can compress: 128 KiB into 4 bytes.
	maxRatio = 1 << 15
)

type chunkKind byte

const (
	kindHeader   chunkKind = 'H'
	kindFrames   chunkKind = 'F'
	kindKeyframe chunkKind = 'K'
	kindRecovery chunkKind = 'R'
	kindEnd      chunkKind = 'E'
)

// limit returns the most bytes that a chunk may unpack to, or 0 for an unknown kind.
func (k chunkKind) limit() int64 {
	switch k {
	case kindHeader:
		return maxHeaderBytes
	case kindFrames:
		return maxFramesBytes
	case kindKeyframe, kindRecovery:
		return snapshot.MaxEncodedBytes
	case kindEnd:
		return maxEndBytes
	}
	return 0
}

// What each seat's part of a step begins with.
const (
	flagPresent = 1 << iota
	flagCommands
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A chunk is the framing of one compressed payload.
type chunk struct {
	kind     chunkKind
	frame    int // the state that the log has reached before it
	steps    int // that it adds
	size     int // of the payload, unpacked
	stored   int // and as stored
	checksum uint32

	offset int64 // of the payload in the file; not stored
}

// state returns the frame of the state in a keyframe or a recovery. A recovery comes
// before its step, so that a log cut between the two still verifies.
func (c chunk) state() int {
	if c.kind == kindRecovery {
		return c.frame + 1
	}
	return c.frame
}

// The header has a checksum of its own, so that a damaged length is not taken for
// a file that was cut off.
func (c chunk) putHeader(dst []byte) {
	dst = append(dst[:0], byte(c.kind))
	for _, n := range [...]uint32{uint32(c.frame), uint32(c.steps), uint32(c.size), uint32(c.stored), c.checksum} {
		dst = binary.LittleEndian.AppendUint32(dst, n)
	}
	binary.LittleEndian.AppendUint32(dst, crc32.Checksum(dst, castagnoli))
}

func parseChunkHeader(data []byte) (chunk, error) {
	field := func(i int) int64 { return int64(binary.LittleEndian.Uint32(data[1+4*i:])) }
	kind, frame, steps, size, stored := chunkKind(data[0]), field(0), field(1), field(2), field(3)
	switch {
	case crc32.Checksum(data[:chunkHeaderBytes-4], castagnoli) != uint32(field(5)):
		return chunk{}, errors.New("a chunk's header does not match its checksum")
	case kind.limit() == 0:
		return chunk{}, fmt.Errorf("a chunk has the unknown kind %q", kind)
	case size > kind.limit() || stored > kind.limit()+kind.limit()/64 || size > stored*maxRatio,
		steps > size || frame+steps > math.MaxInt32 || (steps > 0) != (kind == kindFrames):
		return chunk{}, errors.New("a chunk has a size out of range")
	}
	return chunk{kind, int(frame), int(steps), int(size), int(stored), uint32(field(4)), 0}, nil
}

// header is the payload of the first chunk, as JSON. The content of embedded
// assets follows it, in the order of the manifest.
type header struct {
	Manifest     json.RawMessage `json:"manifest"`
	Hash         uint64          `json:"hash"` // of the first state
	FromSnapshot bool            `json:"from_snapshot,omitempty"`
	AssetSizes   []int           `json:"asset_sizes,omitempty"`
}

// end is the payload of the last chunk, as JSON.
type end struct {
	Finished bool   `json:"finished"`
	Result   []byte `json:"result"`
}
