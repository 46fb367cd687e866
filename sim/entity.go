package sim

import (
	"math/bits"

	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/snapshot"
)

// An Entity is an index and a generation. It is plain data, so components may
// refer to entities. The zero Entity is null, and never alive.
type Entity struct {
	index      uint32 `retick:"entity"`
	generation uint32
}

// EntityOf returns the entity that an ID names in a stored state.
func EntityOf(id snapshot.ID) Entity { return Entity{id.Index, id.Generation} }

// Index returns the entity's place in the order of every loop. A later entity
// may have the same index.
func (e Entity) Index() int {
	// One from a peer's input can hold anything, and must read alike where int is 32 bits.
	return int(min(e.index, snapshot.MaxEntities))
}

// IsNull reports whether e is the zero Entity.
func (e Entity) IsNull() bool { return e == Entity{} }

// String returns the index and the generation, as in "12#40", or "null".
func (e Entity) String() string {
	return snapshot.ID{Index: e.index, Generation: e.generation}.String()
}

// Alive reports whether e has been spawned, and not despawned.
func (s *state) Alive(e Entity) bool {
	return s.entities.Has(e.Index()) && s.entities.Read(e.Index(), 1)[0] == e.generation
}

// Spawn returns a new entity without components, at the lowest free index. Past
// snapshot.MaxEntities it panics with snapshot.ErrLimit.
func (f *Frame) Spawn() Entity {
	s := f.open()
	index := s.lowestFree()
	spawned := &s.clock.Edit(0, 1)[0].Spawned
	*spawned = max(*spawned+1, 1) // 0 is for null
	s.entities.Set(index, *spawned)
	s.freeFrom = index + 1
	s.changes++
	return Entity{uint32(index), *spawned}
}

// Despawn removes an entity with its components, and reports whether it was
// alive. Its index becomes free when the system returns, so that no pointer to
// one of its components comes to mean another entity.
func (f *Frame) Despawn(e Entity) bool {
	s := f.open()
	if !s.Alive(e) {
		return false
	}
	s.store.RemoveEntity(e.Index())
	s.freedFrom = min(s.freedFrom, e.Index())
	s.changes++
	return true
}

func (s *state) lowestFree() int {
	for i := s.freeFrom; ; {
		switch taken := s.entities.Block(i) >> (i % packed.BlockRows); {
		case taken&1 != 0:
			i += bits.TrailingZeros64(^taken)
		case i >= s.freedFrom && s.entities.Paged(i) && s.entities.Read(i, 1)[0] != 0:
			i++ // despawned by this system, so its generation is not yet wiped
		default:
			return i
		}
	}
}

// endSystem sees that what a system despawned or removed is gone for good.
func (s *state) endSystem() {
	s.store.Sweep()
	s.freeFrom, s.freedFrom = min(s.freeFrom, s.freedFrom), snapshot.MaxEntities
}
