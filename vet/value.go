package vet

import (
	"slices"
	"strings"
)

type kind uint8

const (
	memory      kind = iota // made by the user's code
	variable                // of a package
	box                     // an interface's content
	closure                 // a function, whose content is what it captures
	opaque                  // returned by code that is not followed
	unknown                 // given to a function that no followed code calls, and all that it leads to
	taint                   // not memory, but a mark on values that a hazard decided
	frameMemory             // the Frame
	state                   // components and the like, for writing
	lent                    // the same, for reading
	asset
	cache
	scratch
)

// An object stands for all the memory that one instruction makes in one frame. All the
// items of a slice or a map count as one.
type object struct {
	kind    kind
	name    string
	at      Position
	frame   *frame       // that made it, or nil
	origin  *instruction // in that frame
	content value
	readers []*frame
	read    map[*frame]bool

	text   string // of a taint, whose name is its hazard
	called bool   // a closure
	once   bool   // a closure that World.Run was given
}

// A ref says that a part of a value may point to a part of an object. A part is a path of
// fields, each ending in a dot. A ref from a whole struct holds for each of its fields.
type ref struct {
	from string
	to   *object
	part string
}

// A value is a set of refs, in the order in which they were found.
type value struct {
	refs  []ref
	index map[ref]bool // once there are many
}

// maxDepth bounds paths, which could grow for ever where types are confused.
const maxDepth = 8

func (v *value) add(r ref) bool {
	if strings.Count(r.from, ".") > maxDepth || strings.Count(r.part, ".") > maxDepth || v.has(r) {
		return false
	}
	v.refs = append(v.refs, r)
	if v.index == nil && len(v.refs) > 16 {
		v.index = map[ref]bool{}
	}
	for i := len(v.index); v.index != nil && i < len(v.refs); i++ {
		v.index[v.refs[i]] = true
	}
	return true
}

func (v *value) has(r ref) bool {
	if r.to.kind == taint { // one of each hazard is enough to report
		return slices.ContainsFunc(v.refs, func(had ref) bool { return had.to.kind == taint && had.to.name == r.to.name && had.from == r.from })
	}
	if v.index != nil {
		return v.index[r]
	}
	return slices.Contains(v.refs, r)
}

func pointerTo(o *object) []ref { return []ref{{to: o}} }

// field returns a part of a value.
func field(refs []ref, path string) (part []ref) {
	for _, r := range refs {
		if overlap(r.from, path) {
			r.from = r.from[min(len(path), len(r.from)):]
			part = append(part, r)
		}
	}
	return part
}

// wrap returns a value as a part of another.
func wrap(refs []ref, path string) []ref {
	if path == "" {
		return refs
	}
	whole := make([]ref, len(refs))
	for i, r := range refs {
		whole[i] = ref{path + r.from, r.to, r.part}
	}
	return whole
}

func filter(refs []ref, keep func(ref) bool) (some []ref) {
	for _, r := range refs {
		if keep(r) {
			some = append(some, r)
		}
	}
	return some
}

func taints(refs []ref) []ref { return filter(refs, func(r ref) bool { return r.to.kind == taint }) }

// targets returns what a value itself points to, and not its fields.
func targets(refs []ref) []ref {
	return filter(refs, func(r ref) bool { return r.from == "" && r.to.kind != taint })
}
