package sim

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/snapshot"
)

// A packedComponent is a component or a tag that is read without knowing its Go type.
type packedComponent struct {
	place *store.Place
	typ   *snapshot.Type
	pack  func(s *state, index int, dst []byte)
}

func declareComponent[T any](r *Rules, role snapshot.Role, name string) store.Key[T] {
	key := declare[T](r, role, name)
	layout, err := snapshot.LayoutOf[T]()
	r.check(err)
	r.components = append(r.components, packedComponent{key.Place, layout.Type(), func(s *state, index int, dst []byte) {
		layout.Pack(dst, &key.Column(s.store).Read(index, 1)[0])
	}})
	return key
}

// A fingerprinter is the memory that Fingerprint reuses.
type fingerprinter struct {
	row   []byte
	masks [][]byte // by component: zero where a packed row refers to an entity
}

// Fingerprint returns a hash of which components and tags e has, and of all that they
// hold but references to entities, which a rollback may number differently. It is 0 if e
// is not alive. It is for observers, and may differ between builds.
func (w worldBackstage) Fingerprint(e Entity) (sum uint64) {
	if !w.Alive(e) {
		return 0
	}
	p := &w.fingerprinter
	if p.masks == nil {
		for _, c := range w.rules.components {
			p.masks = append(p.masks, maskOf(c.typ))
		}
	}
	for i, c := range w.rules.components {
		if !c.place.Rows(w.store).Has(e.Index()) {
			continue
		}
		p.row = append(p.row[:0], p.masks[i]...)
		c.pack(w.state, e.Index(), p.row)
		for j, keep := range p.masks[i] {
			p.row[j] &= keep
		}
		p.row = append(p.row, c.place.Name()...)
		sum += xxhash.Sum64(p.row)
	}
	return sum
}

func maskOf(typ *snapshot.Type) []byte {
	mask := snapshot.Value{Type: typ, Data: slices.Repeat([]byte{0xff}, typ.Size())}
	for _, leaf := range mask.Leaves() {
		if leaf.Type.Kind == snapshot.Entity {
			clear(leaf.Data)
		}
	}
	return mask.Data
}
