// Package deep is two imports away from a system, and knows nothing of the engine.
package deep

import "time"

var Level int

func Stamp() int64 {
	return time.Now().Unix() // want clock
}

func Unused() int64 { return time.Now().Unix() }
