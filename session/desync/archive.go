package desync

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/retick/retick/internal/errs"
	"github.com/retick/retick/internal/versions"
	"github.com/retick/retick/snapshot"
)

var (
	errForeign = errs.Reword(snapshot.ErrForeign, "the file is not a desync report")
	errNewer   = errs.Reword(snapshot.ErrNewer, "the report is in a newer format")
	errDamaged = errs.Reword(snapshot.ErrDamaged, "the report is damaged")
)

// docs/formats.md has the layout of a report.
const (
	formatVersion = versions.Report

	indexName  = "report.json"
	logName    = "match.rtlog"
	beforeName = "before.rtsnap"

	// MaxBytes is the most that a report may take, packed or unpacked.
	MaxBytes = 1 << 30
)

type index struct {
	Format   int             `json:"format"`
	Manifest json.RawMessage `json:"manifest"`
	*Report
}

// Peers that agree share one state.
func stateName(hash Hash) string { return "state-" + hash.String() + ".rtsnap" }

// Encode returns the report as the content of a file.
func (r *Report) Encode() ([]byte, error) {
	manifest, err := r.Manifest.Encode()
	if err != nil {
		return nil, err
	}
	described, err := json.Marshal(index{formatVersion, manifest, r})
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	archive, added := zip.NewWriter(&out), map[string]bool{}
	undated := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // so that equal reports are equal files
	add := func(name string, data []byte) {
		if err != nil || data == nil || added[name] {
			return
		}
		var file io.Writer
		if file, err = archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: undated}); err == nil {
			added[name] = true
			_, err = file.Write(data)
		}
	}
	add(indexName, described)
	add(logName, r.Log)
	add(beforeName, r.Before)
	for _, a := range r.Accounts {
		add(stateName(a.Hash), a.State)
	}
	err = errors.Join(err, archive.Close())
	return out.Bytes(), err
}

// Parse reads what Encode wrote, and checks all of it but the log. Text that cannot be
// printed is replaced. The error is snapshot.ErrForeign, snapshot.ErrNewer or snapshot.ErrDamaged.
func Parse(data []byte) (*Report, error) { return parse(data, limits{128 << 20, MaxBytes, 1 << 21}) }

// limits bound what a report unpacks to.
type limits struct {
	indexBytes, bytes int64
	items             int // in all the lists of its index
}

func parse(data []byte, most limits) (*Report, error) {
	if !bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return nil, errForeign
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("%w, or cut off: %w", errDamaged, err)
	}
	u := unpacker{archive: archive, room: most.bytes}
	described := u.read(indexName, most.indexBytes)
	if described == nil && u.err == nil {
		return nil, errForeign
	}
	r, err := parseIndex(described, most.items)
	if err != nil && u.err == nil {
		return nil, err
	}
	if u.err == nil {
		u.readParts(r)
	}
	if u.err != nil {
		return nil, fmt.Errorf("%w: %s", errDamaged, u.err.Error()) // a part that is foreign does not make the whole so
	}
	return r, nil
}

func parseIndex(data []byte, items int) (*Report, error) {
	var version struct{ Format int }
	if json.Unmarshal(data, &version) != nil || version.Format < 1 {
		return nil, errForeign
	}
	if version.Format > formatVersion {
		return nil, fmt.Errorf("%w: version %d, and this build reads up to %d", errNewer, version.Format, formatVersion)
	}
	ix := index{Report: new(Report)}
	err := checkItems(data, items)
	if err == nil {
		err = json.Unmarshal(data, &ix)
	}
	if err == nil {
		ix.Report.Manifest, err = snapshot.ParseManifest(ix.Manifest)
	}
	if err == nil {
		err = ix.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w", errDamaged, indexName, err)
	}
	return ix.Report, nil
}

// checkItems counts the items of lists before any is decoded, since an empty one takes a
// hundred times its text.
func checkItems(data []byte, most int) error {
	type list struct {
		isList bool
		items  int
	}
	var open []list
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		token, err := decoder.Token()
		if err != nil {
			return nil //nolint:nilerr // it has ended, or Unmarshal will say what is wrong
		}
		if token == json.Delim(']') || token == json.Delim('}') {
			open = open[:len(open)-1]
			continue
		}
		if depth := len(open); depth > 0 && open[depth-1].isList {
			open[depth-1].items++
			if most--; most < 0 || depth == 2 && open[1].items > maxAccounts {
				return errors.New("it has too many items")
			}
		}
		if token == json.Delim('[') || token == json.Delim('{') {
			open = append(open, list{isList: token == json.Delim('[')})
		}
	}
}

// An unpacker reads the files of an archive, within a limit on them all.
type unpacker struct {
	archive *zip.Reader
	room    int64
	err     error
}

// read returns nil for a file that is not there.
func (u *unpacker) read(name string, limit int64) []byte {
	file, err := u.archive.Open(name)
	if u.err != nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var data []byte
	if limit = min(limit, u.room); err == nil {
		data, err = io.ReadAll(io.LimitReader(file, limit+1))
	}
	if u.room -= int64(len(data)); err == nil && int64(len(data)) > limit {
		err = fmt.Errorf("it unpacks to more than %d bytes", limit)
	}
	if err != nil {
		u.err = fmt.Errorf("%s: %w", name, err)
		return nil
	}
	return data
}

func (u *unpacker) readParts(r *Report) {
	r.Log, r.Before = u.read(logName, MaxBytes), u.readState(beforeName, 0)
	states := map[Hash][]byte{}
	for i := range r.Accounts {
		a := &r.Accounts[i]
		if states[a.Hash] == nil {
			states[a.Hash] = u.readState(stateName(a.Hash), a.Hash)
		}
		a.State = states[a.Hash]
	}
}

// readState checks that a state has a hash, unless that is 0.
func (u *unpacker) readState(name string, hash Hash) []byte {
	state := u.read(name, snapshot.MaxEncodedBytes)
	if state == nil {
		return nil
	}
	if image, err := snapshot.Parse(state); err != nil {
		u.err = fmt.Errorf("%s: %w", name, err)
	} else if hash != 0 && Hash(image.Hash()) != hash {
		u.err = fmt.Errorf("%s does not have that hash", name)
	}
	return state
}
