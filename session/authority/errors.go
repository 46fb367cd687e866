package authority

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/internal/wire"
)

// Why a request is refused, or a client is out of its room. Test with errors.Is.
var (
	ErrNotConnected = errors.New("not connected")
	ErrUnknown      = errors.New("unknown")            // an object, a player or a function
	ErrNotOwner     = errors.New("not the owner")      // or no longer
	ErrNotShared    = errors.New("cannot be given up") // by its kind
	ErrTaken        = errors.New("taken")              // an object, by an earlier request; or a name
	ErrInvalid      = errors.New("invalid")
	ErrLimit        = errors.New("over a limit")
	ErrDestroyed    = errors.New("destroyed") // an object of the scene
	ErrDenied       = errors.New("not allowed")
	ErrLeft         = errors.New("the client has left")
	ErrKicked       = errors.New("kicked")
	ErrIdle         = errors.New("idle")
	ErrStoreFull    = errors.New("the store is full")
	ErrStore        = errors.New("the store has failed")
)

// causes are those errors, as they are numbered on the wire.
var causes = []error{
	nil, ErrNotConnected, ErrUnknown, ErrNotOwner, ErrNotShared, ErrTaken, ErrInvalid, ErrLimit,
	ErrDestroyed, ErrDenied, ErrKicked, ErrIdle, ErrStoreFull, ErrStore, ErrLeft,
}

// A verdict is an error on the wire. The zero value is none.
type verdict struct {
	Cause uint8
	Text  string
}

func (v verdict) Error() string { return v.Text }
func (v verdict) Unwrap() error { return causes[min(int(v.Cause), len(causes)-1)] }

func refuse(cause error, format string, args ...any) error {
	return verdict{uint8(slices.Index(causes, cause)), cause.Error() + ": " + fmt.Sprintf(format, args...)}
}

// verdictOf takes an error of a hook's own for a denial.
func verdictOf(err error) verdict {
	if err == nil {
		return verdict{}
	}
	if i := slices.IndexFunc(causes, func(cause error) bool { return errors.Is(err, cause) }); i > 0 {
		return verdict{uint8(i), fmt.Sprintf("%.*s", maxText, err)}
	}
	return verdictOf(refuse(ErrDenied, "%v", err))
}

func (v verdict) err() error {
	if v.Cause == 0 {
		return nil
	}
	return verdict{v.Cause, wire.Printable(v.Text)}
}
