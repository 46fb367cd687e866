package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/nats-io/nats.go/jetstream"
)

const auditFile = "objects.count"

// An audit finds out what an embedded store has lost. NATS mends a damaged file by dropping what
// it cannot read, and starts without a stream that it cannot open. So a file beside it counts the
// messages that were acknowledged, which the last numbers of all rooms must add up to.
//
// The methods of a nil audit expect nothing.
type audit struct {
	mu    sync.Mutex
	file  *os.File
	total uint64
	last  map[string]uint64 // by subject
}

func openAudit(dir string) (*audit, error) {
	file, err := os.OpenFile(filepath.Join(dir, auditFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	a := &audit{file: file, last: map[string]uint64{}}
	text, err := io.ReadAll(io.LimitReader(file, 64))
	if text = bytes.Trim(text, "\x00 \n"); err == nil && len(text) > 0 { // a loss of power may leave it blank
		if a.total, err = strconv.ParseUint(string(text), 10, 64); err != nil {
			err = a.damaged("its count of writes cannot be read")
		}
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return a, nil
}

func (a *audit) damaged(how string) error {
	return fmt.Errorf("%w: %s. Restore %s from a backup, or remove %s there to go on with what is left",
		errDamaged, how, filepath.Dir(a.file.Name()), auditFile)
}

func (a *audit) expectsNothing() bool { return a == nil || a.total == 0 }

// check is given the stream, or why it could not be opened.
func (a *audit) check(ctx context.Context, stream jetstream.Stream, err error) error {
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return a.damaged("it had objects, and NATS cannot open them")
	} else if err != nil {
		return err
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(objectSubjects+"*"))
	if err != nil {
		return err
	}
	var found uint64
	for subject := range info.State.Subjects {
		if m, err := stream.GetLastMsgForSubject(ctx, subject); err == nil {
			p, _ := pieceOf(m)
			a.last[subject], found = p.number, found+p.number
		} else if ctx.Err() != nil {
			return err
		}
	}
	if found < a.total {
		return a.damaged(fmt.Sprintf("it has lost %d of %d writes", a.total-found, a.total))
	}
	a.total = found
	return nil
}

func (a *audit) lastOf(subject string) uint64 {
	if a == nil {
		return 0
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.last[subject]
}

// note needs no sync: a count that is too low raises no alarm.
func (a *audit) note(subject string, number uint64) error {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.total, a.last[subject] = a.total+number-a.last[subject], number
	_, err := a.file.WriteAt(fmt.Appendf(nil, "%020d\n", a.total), 0)
	return err
}
