package desync

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/retick/retick/snapshot"
)

// Extension ends the name of a report's file. It is a zip archive, which bug trackers take.
const Extension = ".zip"

// A Report holds all that is known of one desync.
type Report struct {
	Manifest snapshot.Manifest `json:"-"`

	// Place is the diagnosis. It is nil in a report of a match that did not desync.
	Place *Place `json:"desync"`

	Accounts []Account `json:"accounts"` // by seat
	Author   int       `json:"author"`   // the account of the peer that wrote the report

	// Before is the last state on which all agree, encoded, if it is at hand.
	Before      []byte `json:"-"`
	BeforeFrame int    `json:"before_frame"`

	// Log is the author's log, up to its own state at the desync, if it is at hand.
	Log []byte `json:"-"`
}

// Save writes the report to a new file in a folder, and returns its path.
func (r *Report) Save(folder string) (path string, err error) {
	data, err := r.Encode()
	if err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		path = filepath.Join(folder, r.fileName(n))
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = file.Write(data)
		if err = errors.Join(err, file.Close()); err != nil {
			return "", errors.Join(err, os.Remove(path))
		}
		return path, nil
	}
}

func (r *Report) fileName(n int) string {
	name := "desync " + r.Manifest.Game
	if r.Place != nil {
		name += fmt.Sprint(" frame ", r.Place.Frame)
	}
	if name += " " + r.Accounts[r.Author].Name; n > 1 {
		name += fmt.Sprint(" ", n)
	}
	words := strings.FieldsFunc(name, func(c rune) bool { return c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	return strings.Join(words, "-") + Extension
}
