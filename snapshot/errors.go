package snapshot

import (
	"errors"
	"fmt"
)

// Errors about stored or received data. Test for them with errors.Is.
var (
	ErrForeign  = errors.New("not a retick snapshot")
	ErrNewer    = errors.New("written in a newer format")
	ErrDamaged  = errors.New("damaged")
	ErrMismatch = errors.New("mismatch")
	ErrLimit    = errors.New("over a limit")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}
