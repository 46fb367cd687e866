package snapshot

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/internal/errs"
	"github.com/retick/retick/internal/versions"
)

const (
	saveMagic   = "\x89RTKSAV\n"
	saveVersion = versions.Save
)

// A Save is a state with the match that it is of, so that a later version of the game
// can tell what it is reading.
type Save struct {
	Manifest Manifest
	State    []byte // as the game encodes it
}

// Encode returns the save as bytes.
func (s Save) Encode() ([]byte, error) {
	manifest, err := s.Manifest.Encode()
	if err != nil {
		return nil, err
	}
	out := binary.LittleEndian.AppendUint16([]byte(saveMagic), saveVersion)
	out = append(append(binary.AppendUvarint(out, uint64(len(manifest))), manifest...), s.State...)
	return binary.LittleEndian.AppendUint64(out, xxhash.Sum64(out)), nil
}

var errNotSave = errs.Reword(ErrForeign, "not a retick save")

// ParseSave reads what Encode wrote. The state shares data's memory. The error is
// ErrForeign, ErrNewer or ErrDamaged.
func ParseSave(data []byte) (Save, error) {
	body, ok := bytes.CutPrefix(data, []byte(saveMagic))
	switch end := len(data) - checksumBytes; {
	case !ok:
		return Save{}, errNotSave
	case len(body) < 2+checksumBytes:
		return Save{}, damaged("the save ends within its header")
	case binary.LittleEndian.Uint16(body) > saveVersion:
		return Save{}, fmt.Errorf("%w: save format %d, and this build reads up to %d", ErrNewer, binary.LittleEndian.Uint16(body), saveVersion)
	case xxhash.Sum64(data[:end]) != binary.LittleEndian.Uint64(data[end:]):
		return Save{}, damaged("the save does not match its checksum")
	}
	size, body, ok := cutCount(body[2:len(body)-checksumBytes], 1)
	if !ok {
		return Save{}, damaged("the save's manifest is longer than the save")
	}
	manifest, err := ParseManifest(body[:size])
	return Save{manifest, body[size:]}, err
}
