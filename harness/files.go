package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/snapshot"
)

var errNotRegular = errors.New("it is not a regular file")

// findLogs replaces each folder among paths with the logs below it.
func findLogs(paths []string) (files []string, err error) {
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			files = append(files, root)
			continue
		}
		before := len(files)
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if path := filepath.Join(root, name); err == nil && !entry.IsDir() && isLog(path) {
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", root, err)
		}
		if len(files) == before {
			return nil, fmt.Errorf("there are no logs in %s", root)
		}
	}
	return files, nil
}

// isLog reports whether a file is named like a log, or begins like one.
func isLog(path string) bool {
	if strings.EqualFold(filepath.Ext(path), replay.Extension) {
		return true
	}
	err := withFile(path, func(file *os.File, size int64) error {
		const beginning = 16
		_, err := replay.Open(file, min(size, beginning))
		return err
	})
	return errors.Is(err, replay.ErrTruncated) || errors.Is(err, snapshot.ErrNewer)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func withFile(path string, use func(file *os.File, size int64) error) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errNotRegular
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	return use(file, info.Size())
}

// writeWhole creates or replaces a file. If it fails, all is as it was.
func writeWhole(path string, data []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return createFile(path, data)
	}
	switch {
	case !info.Mode().IsRegular():
		return errNotRegular
	case info.Mode()&0o222 == 0: // a rename would not notice
		return errors.New("it is read-only")
	}
	return replaceFile(path, data)
}

// createFile writes a file that must not exist yet, whole or not at all.
func createFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// replaceFile gives a file new content, or leaves it as it was.
func replaceFile(path string, data []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".retick-*")
	if err != nil {
		return err
	}
	_, err = temporary.Write(data)
	if err = errors.Join(err, temporary.Chmod(info.Mode()), temporary.Sync(), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temporary.Name()))
	}
	return nil
}
