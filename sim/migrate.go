package sim

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/snapshot"
)

// A Save is a state that another version of the game stored, as Game.Migrate sees it.
type Save struct {
	// Manifest describes the match as it was then. Its Version is the game's of that day.
	Manifest snapshot.Manifest

	image   *snapshot.Image
	misfits map[string]error // by column, until the hook has read that
	err     error
}

// Stored yields the rows that a save has of a component, a resource or a table, read by
// field name into a T, which has the fields as they were then. The entity of a row that
// belongs to none is null. A row that does not fit a T fails the migration.
func Stored[T any](save *Save, name string) iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		layout, err := snapshot.LayoutOf[T]()
		if !slices.ContainsFunc(save.image.Schema(), func(h snapshot.Heading) bool { return h.Name == name }) {
			err = fmt.Errorf("the save has no %s", name)
		}
		if save.err = cmp.Or(save.err, err); err != nil {
			return
		}
		delete(save.misfits, name)
		for row := range save.image.Rows(name) {
			var value T
			packed := layout.Value(value)
			if err := packed.CopyFrom(row.Value); err != nil {
				save.err = cmp.Or(save.err, fmt.Errorf("%s: %w", name, err))
				return
			}
			if layout.Unpack(&value, packed.Data); !yield(Entity{row.Entity.Index, row.Entity.Generation}, value) {
				return
			}
		}
	}
}

// Migrate puts in a slot a save of an earlier version of the game, or with another
// schema, and leaves the live state alone. Session.Load calls it when it must.
//
// Columns and fields are matched by name. New ones are zero, or in the setup their
// default, and then Game.Migrate runs. A field that does not fit its new type is an
// error, unless that hook reads its column with Stored.
func (w *World) Migrate(slot int, saved snapshot.Save) error {
	ours := w.Manifest()
	switch theirs := saved.Manifest; {
	case theirs.Game != ours.Game:
		return fmt.Errorf("%w: the game is %s here and %s in the save", snapshot.ErrMismatch, ours.Game, theirs.Game)
	case theirs.Version > ours.Version:
		return fmt.Errorf("%w: the save is of version %d of the game, and this is only version %d", snapshot.ErrMismatch, theirs.Version, ours.Version)
	}
	image, err := snapshot.Parse(saved.State)
	if err != nil {
		return err
	}
	converted, misfits, err := backstage.Of(image).Reshape(ours.Schema, map[string][]byte{setupColumn: w.rules.setup.initial.Data})
	if err != nil {
		return err
	}

	// The hook may fail halfway, so it runs in a world of its own.
	other, err := NewWorld(&w.game, ConfigOf(ours))
	if err == nil {
		err = other.Decode(0, converted.Encode())
	}
	if err != nil {
		return err
	}
	other.Load(0)
	save := &Save{Manifest: saved.Manifest, image: image, misfits: misfits}
	if w.game.Migrate != nil {
		other.Run(func(f *Frame) { err = w.game.Migrate(f, save) })
	}
	if err := cmp.Or(err, save.err, save.firstMisfit(), other.Save(0)); err != nil {
		return fmt.Errorf("a save of version %d: %w", saved.Manifest.Version, err)
	}
	return w.Decode(slot, other.Encode(0))
}

func (s *Save) firstMisfit() error {
	for _, name := range slices.Sorted(maps.Keys(s.misfits)) {
		return fmt.Errorf("%w: read %s with sim.Stored in the game's Migrate", s.misfits[name], name)
	}
	return nil
}
