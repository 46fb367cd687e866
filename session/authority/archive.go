package authority

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/internal/versions"
)

const (
	archiveVersion = versions.Objects

	maxRecords = maxRoomBytes / recordBytes

	// MaxArchive is the size in bytes of the largest archive that can be imported.
	MaxArchive = 64 << 20

	// maxIndented is how many bytes of variables may be indented, which can make them over a
	// hundred times as long. An export must not outgrow MaxArchive.
	maxIndented = 256 << 10
)

// An archive is a room's persistent objects as JSON: what is exported, and what is stored whole.
// With the last three fields it is a change to the one before, as the store has between those.
type archive struct {
	Version int      `json:"version"`
	Game    string   `json:"game"`
	Objects []record `json:"objects"`

	NextID  ObjectID   `json:"next_id,omitempty"`
	Removed []ObjectID `json:"removed,omitempty"`
	Moved   []record   `json:"moved,omitempty"` // with only an id and a transform
}

func (a archive) encode(indent string) []byte {
	a.Version, a.Objects = archiveVersion, append([]record{}, a.Objects...)
	slices.SortFunc(a.Objects, func(a, b record) int { return cmp.Compare(a.ID, b.ID) })
	var out bytes.Buffer
	e := json.NewEncoder(&out)
	e.SetIndent("", indent)
	e.SetEscapeHTML(false) // a value must not outgrow its limit
	_ = e.Encode(a)        // all in it has been checked
	return out.Bytes()
}

// A tally is the length of a list, found without making its elements.
type tally int

func (t *tally) UnmarshalJSON(data []byte) error {
	var list []struct{}
	_ = json.Unmarshal(data, &list) // the second reading names what is wrong, with its line
	*t += tally(len(list))
	return nil
}

func parseArchive(data []byte) (a archive, err error) {
	var head struct {
		Version        int
		Objects, Moved tally
	}
	err = json.Unmarshal(data, &head)
	switch wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err); {
	case mistyped && wrong.Field == "":
		return a, fmt.Errorf("it is a JSON %s, and an export is an object", wrong.Value)
	case err != nil:
		return a, placed(err, data)
	case head.Version == 0:
		return a, errors.New(`it has no "version", so it is not an export`)
	case head.Version != archiveVersion:
		return a, fmt.Errorf("it has version %d, and this build reads %d", head.Version, archiveVersion)
	}
	if listed := max(head.Objects, head.Moved); listed > maxRecords {
		return a, fmt.Errorf("it lists %d objects, and no room holds more than %d", listed, maxRecords)
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	if err := d.Decode(&a); err != nil {
		return a, placed(err, data)
	}
	ids, keys := map[ObjectID]bool{}, map[string]bool{}
	for i := range a.Objects {
		r := &a.Objects[i]
		if r.ID == 0 || r.ID > maxObjectID || ids[r.ID] || r.Key != "" && keys[r.Key] {
			return a, fmt.Errorf("object %d in the list has an id of 0 or out of range, or the id or the key of another", i+1)
		}
		r.compact()
		if err := r.check(); err != nil {
			return a, fmt.Errorf("object %d: %w", r.ID, err)
		}
		ids[r.ID], keys[r.Key] = true, true
	}
	if len(a.Objects) > 0 {
		err = checkName("game", a.Game)
	}
	return a, err
}

// placed adds the line to an error that has an offset.
func placed(err error, data []byte) error {
	var offset int64
	switch err := err.(type) { //nolint:errorlint // they come straight from the decoder
	case *json.SyntaxError:
		offset = err.Offset
	case *json.UnmarshalTypeError:
		offset = err.Offset
	default:
		return err
	}
	return fmt.Errorf("line %d: %w", bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n"))+1, err)
}

// compact undoes what an export and an editor add.
func (r *record) compact() {
	if !r.Destroyed {
		r.Transform = r.Transform.whole()
	}
	for name, data := range r.Variables {
		var out bytes.Buffer
		if json.Compact(&out, data) == nil {
			r.Variables[name] = out.Bytes()
		}
	}
}
