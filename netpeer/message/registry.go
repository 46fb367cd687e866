package message

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync"
)

// A Side is what a hub is, or the set of those that may handle a message.
type Side uint8

// The sides. Each peer of a peer-to-peer match is a Client.
const (
	Client Side = 1 << iota
	Server
	Both = Client | Server
)

func (s Side) String() string {
	switch s {
	case Client:
		return "a client"
	case Server:
		return "a server"
	case Both:
		return "a client or a server"
	}
	return fmt.Sprintf("side %d", uint8(s))
}

// A Code stands for a message's type on the wire. Each registry has its own.
type Code uint16

// A Registry is a set of messages. It is complete once a hub has been made of it.
type Registry struct {
	name string // empty for the game's

	mu     sync.Mutex
	kinds  map[Code]*kind
	frozen bool
}

// NewRegistry returns one for a game's messages.
func NewRegistry() *Registry { return &Registry{kinds: map[Code]*kind{}} }

// NewLibrary returns a registry for code that is not the game's, such as the engine, whose
// names begin with "retick". The name keeps its codes apart from all others.
func NewLibrary(name string) *Registry {
	if name == "" {
		panic("message: a library needs a name: use its import path")
	}
	return &Registry{name: name, kinds: map[Code]*kind{}}
}

// A kind is a Type without its parameter.
type kind struct {
	entry
	registry *Registry
	codec    *codec
}

// A Type is a message that has been registered. It is valid in every hub made of its registry.
type Type[T any] struct{ kind *kind }

// Register declares a message, and which hubs may handle it. It panics if the code or the type is
// taken, or if T holds what cannot be sent, so call it as the program starts.
func Register[T any](r *Registry, code Code, handledBy Side) Type[T] {
	t := reflect.TypeFor[T]()
	c, err := compile(t, t.String(), nil)
	if err != nil {
		panic("message: " + err.Error())
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch taken := r.kinds[code]; {
	case r.frozen:
		panic(fmt.Sprintf("message: %v is registered after a hub was made: register it in a package's var block", t))
	case handledBy == 0 || handledBy&^Both != 0:
		panic(fmt.Sprintf("message: %v must be handled by Client, Server or Both", t))
	case taken != nil:
		panic(fmt.Sprintf("message: %v cannot have code %d, which %v has; the next free code is %d", t, code, taken.Name, r.freeAfter(code)))
	}
	for _, other := range r.kinds {
		if other.codec.goType == t {
			panic(fmt.Sprintf("message: %v already has code %d: define another type for code %d", t, other.Code, code))
		}
	}
	r.kinds[code] = &kind{entry{code, t.String(), handledBy, c.shape}, r, c}
	return Type[T]{r.kinds[code]}
}

func (r *Registry) freeAfter(code Code) Code {
	for range math.MaxUint16 {
		if code++; r.kinds[code] == nil {
			break
		}
	}
	return code
}

// freeze returns what a peer is told of the registry. After it, kinds may be read without the lock.
func (r *Registry) freeze() listing {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.frozen = true
	l := listing{Name: r.name}
	for _, code := range slices.Sorted(maps.Keys(r.kinds)) {
		l.Entries = append(l.Entries, r.kinds[code].entry)
	}
	return l
}
