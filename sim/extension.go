package sim

import "reflect"

// Extend records that a game uses a library of systems, such as physics, so that
// tools can find the library's handle from the game. A game has one of each type.
func Extend[T any](r *Rules, handle T) {
	_, repeated := ExtensionOf[T](r)
	r.admit(reflect.TypeFor[T]().String(), repeated)
	r.extensions = append(r.extensions, handle)
}

// ExtensionOf returns the handle of type T that Extend was given, if any.
func ExtensionOf[T any](r *Rules) (handle T, ok bool) {
	for _, extension := range r.extensions {
		if handle, ok = extension.(T); ok {
			break
		}
	}
	return handle, ok
}
