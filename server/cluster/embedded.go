package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	nats "github.com/nats-io/nats-server/v2/server"
)

// embedded is a NATS server inside this process.
type embedded struct {
	*nats.Server
	temporary string // its folder, if that is to be removed
	lock      *flock.Flock
}

func embed(dir string) (e *embedded, err error) {
	e = new(embedded)
	if dir == "" {
		if e.temporary, err = os.MkdirTemp("", "retick-nats-"); err != nil {
			return nil, err
		}
		dir = e.temporary
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	e.lock = flock.New(filepath.Join(dir, "lock"))
	if locked, err := e.lock.TryLock(); !locked {
		return nil, cmp.Or(err, fmt.Errorf("another server is using %s", dir))
	}
	// By default JetStream acknowledges a write minutes before it is on disk.
	if e.Server, err = nats.NewServer(&nats.Options{JetStream: true, StoreDir: dir, SyncAlways: true, DontListen: true, NoSigs: true}); err != nil {
		return nil, errors.Join(err, e.lock.Close(), os.RemoveAll(e.temporary))
	}
	log := new(lastWords)
	e.SetLogger(log, false, false)
	if e.Start(); log.Load() != nil {
		err = *log.Load()
	} else if !e.ReadyForConnections(10 * time.Second) {
		err = errors.New("it did not become ready")
	}
	if err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

func (e *embedded) close() {
	e.Shutdown()
	e.WaitForShutdown()
	_ = e.lock.Close()            // the end of the process frees it too
	_ = os.RemoveAll(e.temporary) // it is the system's to clear in the end
}

// lastWords is a log that keeps only why NATS cannot start, which it tells in no other way.
type lastWords struct{ atomic.Pointer[error] }

func (l *lastWords) Fatalf(format string, args ...any) { l.Store(new(fmt.Errorf(format, args...))) }
func (*lastWords) Errorf(string, ...any)               {}
func (*lastWords) Warnf(string, ...any)                {}
func (*lastWords) Noticef(string, ...any)              {}
func (*lastWords) Debugf(string, ...any)               {}
func (*lastWords) Tracef(string, ...any)               {}
