// Package errs lets each package put a shared error in its own words.
package errs

// Reword returns an error with a text of its own, which errors.Is takes for kind.
func Reword(kind error, text string) error { return &reworded{kind, text} }

type reworded struct {
	kind error
	text string
}

func (r *reworded) Error() string { return r.text }
func (r *reworded) Unwrap() error { return r.kind }
