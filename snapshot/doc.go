// Package snapshot keeps a simulation's state as bytes: it saves, restores,
// hashes, encodes and compares it.
//
// A game written with package sim gets all of this without calling it. Use
// snapshot directly to read a stored state, or to hold state without an ECS.
//
// # Holding state
//
// [Declare] adds a column of plain rows to a [Catalog], and [NewStore] makes a
// [Store] of those columns. A [Key] opens its [Column] or [Table] in any store
// of the catalog. Rows live in pages, and the store knows which pages were
// opened for writing.
//
// # Saving, restoring and hashing
//
// [Store.Save] puts the state in a numbered slot, copying only the pages written
// since the last save. [Store.Load] and [Store.Hash] likewise touch only what
// differs, so state at rest costs next to nothing.
//
// # Reading state without the game
//
// [Store.Encode] gives the same bytes for the same state on every platform, with
// the [Schema] in front. [Parse] reads them into an [Image], and [Diff] compares
// two images by entity, component and field.
//
// # Describing a match
//
// A [Manifest] lists all that two peers, or a game and a log, must have in
// common, and names the first thing that differs.
package snapshot
