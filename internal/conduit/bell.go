package conduit

// A Bell wakes one goroutine, and never blocks the one that rings it.
type Bell chan struct{}

// NewBell returns one that has not rung.
func NewBell() Bell { return make(Bell, 1) }

// Ring does nothing if the last ring has yet to be heard.
func (b Bell) Ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}
