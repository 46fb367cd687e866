package sim

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/snapshot"
)

// Rules collect a game's declarations. Make them all at package level: the rules
// freeze when the first world is made. A mistake in a declaration panics.
type Rules struct {
	name    string
	version int

	catalog  store.Catalog
	entities store.Key[uint32]
	clock    store.Key[clock]
	match    store.Key[match]

	input    *input.Format
	setup    packedResource
	result   packedResource
	commands []snapshot.Field // in name order
	assets   []*asset         // in name order
	locals   []func() local

	components []packedComponent
	extensions []any // each of a type that only its own package knows

	freeze sync.Once
	frozen bool
}

// NewRules starts a game. Raise version whenever a change to the game would make
// a recorded match play differently: logs and peers are matched by it.
func NewRules(name string, version int) *Rules {
	r := &Rules{name: name, version: version}
	r.entities = declare[uint32](r, snapshot.RoleEntities, "sim.Entities")
	r.clock = declare[clock](r, snapshot.RoleResource, "sim.Clock")
	r.match = declare[match](r, snapshot.RoleResource, matchColumn)
	return r
}

// An Option adjusts a declaration.
type Option struct{ name string }

// Named gives a declaration a name other than that of its Go type. The name is
// what logs and snapshots store, so it also lets a type be renamed.
func Named(name string) Option { return Option{name} }

func (r *Rules) nameOf(t reflect.Type, options []Option) string {
	// The arguments of a generic type would bring package paths into the name.
	name, _, _ := strings.Cut(t.Name(), "[")
	for _, option := range options {
		name = option.name
	}
	if name == "" {
		r.fail(fmt.Errorf("%s has no name: define a type for it, or pass sim.Named", t))
	}
	return name
}

func declare[T any](r *Rules, role snapshot.Role, name string) store.Key[T] {
	key, err := store.Declare[T](&r.catalog, name, role)
	r.check(err)
	return key
}

func (r *Rules) check(err error) {
	if err != nil {
		r.fail(err)
	}
}

func (r *Rules) fail(err error) { panic(fmt.Errorf("sim: game %s: %w", r.name, err)) }

// admit panics unless a declaration is in time, and the first of its name.
func (r *Rules) admit(what string, repeated bool) {
	switch {
	case r.frozen:
		r.fail(fmt.Errorf("%s is declared after the first world was made: declare it at package level", what))
	case repeated:
		r.fail(fmt.Errorf("%s is declared twice: keep one, and share its handle", what))
	}
}

// insertByName adds an item to a list in name order, so that the order of Go's
// files decides nothing.
func insertByName[T any](r *Rules, what string, list []T, item T, name func(T) string) []T {
	at, found := slices.BinarySearchFunc(list, item, func(a, b T) int { return strings.Compare(name(a), name(b)) })
	r.admit(what+" "+name(item), found)
	return slices.Insert(list, at, item)
}
