// Package view turns a world that steps and rolls back into something steady to draw.
//
// A [Layer] follows the entities that have one component. For each draw, [Layer.Changes]
// says which have appeared and vanished, and [Layer.All] where each should be drawn:
// between two ticks, and with the corrections of rollbacks smoothed away. Sounds and other
// one-off effects are events: see sim.Event.
//
// # Which entity is which
//
// A rollback may give an index and a generation to another entity, and may spawn the same
// bullet again under new ones. So a layer gives each entity an [ID]. An entity that a
// resimulation brings into the layer gets the ID of one that was taken back if both
//
//   - entered the layer in the same step,
//   - had the same key at the end of that step, and
//   - had the same ordinal, by index, among those equal in both.
//
// The key is a hash of all the entity's components, without their references to entities,
// unless [Options] gives another.
//
// When the state jumps, as to a decoded snapshot, nothing is known of its past. An ID then
// lasts only if its sim.Entity is still in the layer, with the key that it entered with.
//
// A layer only reads its world. It uses floats, so no system may read it.
package view
