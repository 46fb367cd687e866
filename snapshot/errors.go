package snapshot

import (
	"errors"
	"fmt"

	"github.com/retick/retick/internal/errs"
)

// What can be wrong with stored or received data: a state, a save, a log, a desync report or
// an object store. Test for them with errors.Is.
var (
	ErrForeign  = errors.New("data of another kind") // than was asked for
	ErrNewer    = errors.New("written in a newer format")
	ErrDamaged  = errors.New("damaged")
	ErrMismatch = errors.New("mismatch") // it is of another game, version or match
	ErrLimit    = errors.New("over a limit")
)

var errNotSnapshot = errs.Reword(ErrForeign, "not a retick snapshot")

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}
