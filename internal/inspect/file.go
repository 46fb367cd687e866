package inspect

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

type kind string

const (
	kindLog      kind = "log"
	kindReport   kind = "report"
	kindSave     kind = "save"
	kindSnapshot kind = "snapshot"
)

var errForeign = errors.New("the file is not a retick log, desync report, save or snapshot")

// A File is one run of a match, as far as a file tells of it. That of a report is its author's.
type File struct {
	path     string
	kind     kind
	manifest snapshot.Manifest // of a snapshot, only the schema
	log      *replay.Log       // or nil
	report   *desync.Report    // or nil

	// What the file holds outside a log, by frame.
	states map[int]*state
	hashes map[int]desync.Hash

	fault error // the first that was found in what could still be shown in part
}

// Open reads a file of any kind. A log goes on reading from content. One that is cut off
// or damaged after its start is no error here: the results say so.
func Open(path string, content io.ReaderAt, size int64) (*File, error) {
	f := &File{path: wire.Printable(path), states: map[int]*state{}, hashes: map[int]desync.Hash{}}
	if err := f.read(content, size); err != nil {
		return nil, f.errorf("%v", err)
	}
	return f, nil
}

func (f *File) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", f.path, clip(wire.Printable(fmt.Sprintf(format, args...))))
}

func (f *File) read(content io.ReaderAt, size int64) error {
	log, err := replay.Open(content, size)
	if log != nil {
		f.kind, f.manifest, f.log, f.fault = kindLog, log.Manifest, log, err
		return nil
	}
	if !errors.Is(err, snapshot.ErrForeign) {
		return err
	}

	// The beginning is enough to turn away a foreign file, however large it is.
	const beginning = 8
	for _, parse := range []func([]byte) error{f.parseReport, f.parseSave, f.parseSnapshot} {
		data, err := readStart(content, min(size, beginning))
		if err != nil {
			return err
		}
		if err = parse(data); errors.Is(err, snapshot.ErrForeign) {
			continue
		}
		if size > desync.MaxBytes {
			return fmt.Errorf("the file has %d bytes, and may have %d", size, desync.MaxBytes)
		}
		if data, err = readStart(content, size); err != nil {
			return err
		}
		return parse(data)
	}
	return errForeign
}

func readStart(content io.ReaderAt, size int64) ([]byte, error) {
	data := make([]byte, size)
	_, err := io.ReadFull(io.NewSectionReader(content, 0, size), data)
	return data, err
}

func (f *File) parseReport(data []byte) error {
	r, err := desync.Parse(data)
	if err != nil {
		return err
	}
	f.kind, f.manifest, f.report = kindReport, r.Manifest, r
	author := r.Accounts[r.Author]
	if author.Hash != 0 {
		f.hashes[author.Frame] = author.Hash
	}
	f.hold(r.BeforeFrame, heldState(r.Before))
	f.hold(author.Frame, heldState(author.State))
	if r.Log != nil {
		if f.log, err = replay.Open(bytes.NewReader(r.Log), int64(len(r.Log))); err != nil {
			f.fail(fmt.Errorf("the report's log: %w", err))
		}
	}
	return nil
}

func (f *File) parseSave(data []byte) error {
	save, err := snapshot.ParseSave(data)
	if err != nil {
		return err
	}
	s, err := parseState(save.State)
	if err != nil {
		return err
	}
	f.kind, f.manifest = kindSave, save.Manifest
	f.hold(s.frame(), s)
	return nil
}

func (f *File) parseSnapshot(data []byte) error {
	image, err := snapshot.Parse(data)
	if err != nil {
		return err
	}
	s := &state{data, image}
	f.kind, f.manifest = kindSnapshot, snapshot.Manifest{Schema: image.Schema()}
	f.hold(s.frame(), s)
	return nil
}

func (f *File) hold(frame int, s *state) {
	if s == nil {
		return
	}
	if f.states[frame] = s; s.image != nil {
		f.hashes[frame] = desync.Hash(s.image.Hash())
	}
}

func (f *File) fail(err error) {
	if f.fault == nil {
		f.fault = err
	}
}

// lone reports whether the file is one state and no more.
func (f *File) lone() bool { return f.kind == kindSave || f.kind == kindSnapshot }

// stored returns the frames whose states the file has, in order.
func (f *File) stored() []int {
	frames := []int{}
	for frame := range f.states {
		frames = append(frames, frame)
	}
	if f.log != nil {
		frames = slices.Concat(frames, f.log.Keyframes, f.log.Recoveries)
	}
	slices.Sort(frames)
	return slices.Compact(frames)
}

// state returns nil if the file does not have the frame's.
func (f *File) state(frame int) *state {
	if s := f.states[frame]; s != nil || !slices.Contains(f.stored(), frame) {
		return s
	}
	data, err := f.log.State(frame)
	if err != nil {
		f.fail(err)
		return nil
	}
	s, err := parseState(data)
	if err != nil {
		f.fail(fmt.Errorf("the state of frame %d: %w", frame, err))
	}
	return s
}

// hash returns 0 if the file does not have the frame's.
func (f *File) hash(frame int) desync.Hash {
	if hash := f.hashes[frame]; hash != 0 || f.log == nil {
		return hash
	}
	if frame == f.log.First {
		return desync.Hash(f.log.FirstHash)
	}
	for step := range f.steps(frame-1, frame) {
		return desync.Hash(step.Hash)
	}
	return 0
}
