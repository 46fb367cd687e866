package authority

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/retick/retick/internal/wire"
)

// Limits, in bytes but for the numbers of variables and functions.
const (
	MaxName      = 64 // of a player, a prefab, a key, a variable or a function
	MaxValue     = 4 << 10
	MaxVariables = 32
	MaxArguments = 16 << 10
	maxObject    = 16 << 10 // of all its variables
	maxProfile   = 4 << 10
	maxFunctions = 256
	maxText      = 1000
)

// An ObjectID is given by the server. In a room it never comes to mean another object. 0 is none.
type ObjectID uint64

// maxObjectID is the largest whole number that JavaScript holds.
const maxObjectID = 1<<53 - 1

// A PlayerID is random, and new for each visit. 0 is nobody, or the server.
type PlayerID uint64

// String returns 16 hexadecimal digits.
func (id PlayerID) String() string { return fmt.Sprintf("%016x", uint64(id)) }

// MarshalText returns the same as String.
func (id PlayerID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads what String returns.
func (id *PlayerID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	if *id = PlayerID(n); err != nil {
		return fmt.Errorf("a player's id is 16 hexadecimal digits, not %.40q", text)
	}
	return nil
}

// A Kind says what becomes of an object that others want, or whose owner leaves.
type Kind uint8

// The kinds. An object whose owner leaves goes to the authority client.
const (
	Temporary  Kind = iota // it has one owner, and goes when that leaves
	Private                // nobody may request it, but it outlasts its owner
	Shared                 // anyone may request it
	Persistent             // it is shared, and outlasts the room and the server
)

var kindNames = []string{"temporary", "private", "shared", "persistent"}

// String returns the name of the kind, in lower case.
func (k Kind) String() string {
	if k > Persistent {
		return fmt.Sprint("kind ", uint8(k))
	}
	return kindNames[k]
}

// values are the variables of an object or a profile, as JSON. One that is shared is never changed.
type values map[string]json.RawMessage

// A Value is that of one variable: see Variable.Value.
type Value struct {
	name string
	data []byte
	err  error
}

// A pair is a Value in a message.
type pair struct {
	Name string
	Data []byte
}

func pairsOf(given []Value) (pairs []pair, err error) {
	for _, v := range given {
		pairs, err = append(pairs, pair{v.name, v.data}), cmp.Or(err, v.err)
	}
	return pairs, err
}

func (v values) pairs() (pairs []pair) {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		pairs = append(pairs, pair{name, v[name]})
	}
	return pairs
}

// with returns a copy with some changed, and the others kept.
func (v values) with(changes []pair) values {
	if len(changes) == 0 {
		return v
	}
	changed := make(values, len(v)+len(changes))
	maps.Copy(changed, v)
	for _, p := range changes {
		changed[p.Name] = p.Data
	}
	return changed
}

func (v values) size() (bytes int) {
	for name, data := range v {
		bytes += len(name) + len(data)
	}
	return bytes
}

func (v values) check(most int) error {
	if len(v) > MaxVariables || v.size() > most {
		return refuse(ErrLimit, "%d variables of %d bytes in all, and there may be %d of %d", len(v), v.size(), MaxVariables, most)
	}
	for _, p := range v.pairs() {
		if err := cmp.Or(checkName("variable", p.Name), checkJSON("variable "+p.Name, p.Data, MaxValue)); err != nil {
			return err
		}
	}
	return nil
}

// maxDepth is far less than the nesting at which a decoder would give up on the store.
const maxDepth = 64

func checkJSON(what string, data []byte, most int) error {
	if len(data) > most {
		return refuse(ErrLimit, "%s has %d bytes, and may have %d", what, len(data), most)
	}
	if !json.Valid(data) || !utf8.Valid(data) || depthOf(data) > maxDepth {
		return refuse(ErrInvalid, "%s is not JSON that nests up to %d deep", what, maxDepth)
	}
	return nil
}

func depthOf(valid []byte) (deepest int) {
	for i, depth, quoted := 0, 0, false; i < len(valid); i++ {
		switch c := valid[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '[' || c == '{'):
			depth++
			deepest = max(deepest, depth)
		case !quoted && (c == ']' || c == '}'):
			depth--
		}
	}
	return deepest
}

func checkName(of, name string) error {
	if name == "" || len(name) > MaxName || wire.Printable(name) != name || strings.TrimSpace(name) != name {
		return refuse(ErrInvalid, "the name of a %s is 1 to %d bytes of printable text with no space at an end, not %.80q", of, MaxName, name)
	}
	return nil
}

// A record is what is stored of a persistent object. Of one of the scene that was destroyed, it
// says only that.
type record struct {
	ID        ObjectID  `json:"id"`
	Prefab    string    `json:"prefab,omitempty"`
	Key       string    `json:"key,omitempty"`
	Destroyed bool      `json:"destroyed,omitempty"`
	Transform Transform `json:"transform,omitzero"`
	Variables values    `json:"variables,omitempty"`
}

const recordBytes = 256

// size is roughly what it takes in memory.
func (r *record) size() int { return recordBytes + r.Variables.size() }

func (r *record) check() error {
	var key error
	if r.Key != "" || r.Destroyed {
		key = checkName("key", r.Key)
	}
	return cmp.Or(checkName("prefab", r.Prefab), key, r.Transform.check(), r.Variables.check(maxObject))
}

func (r *record) tombstone() record {
	return record{ID: r.ID, Prefab: r.Prefab, Key: r.Key, Destroyed: true}
}
