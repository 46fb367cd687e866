// Package sim is a deterministic entity-component system whose whole state can
// be saved, restored, hashed and sent, with no code from the game.
//
// # Declaring a game
//
// [NewRules] starts a game. Each declaration on the rules returns a handle, which
// is immutable and works in every world of that game:
//
//   - [Input] and [Command]: what players give to a step
//   - [Component], [Cosmetic] and [Tag]: data on entities
//   - [Resource] and [Table]: data that belongs to no entity
//   - [Setup] and [Asset]: what a match is built from
//   - [Ending]: how it ends
//   - [Event]: sounds and effects, which a rollback may cancel
//   - [Scratch], [Cache] and [Memo]: memory beside the state
//
// State is plain data: sized integers, bools, fixed.Num, [Entity], [List],
// [String], [Timer], and arrays and structs of them. Package anim adds keyframed
// clips. A [Game] then lists the systems, in the order in which they run.
//
// # Writing systems
//
// A [System] gets a [Frame], through which handles read and write. [Join1] to
// [Join4] find the entities that have several components.
//
// Every loop over entities goes by ascending index, and may change anything:
//
//   - An entity is visited if it matches when the loop reaches it.
//   - An entity spawned after a loop began is not visited by that loop.
//   - A run is settled when it is yielded, so it keeps entities that stop matching.
//   - A pointer or slice into the state lasts until its system returns. After a
//     despawn or a removal it still reads the last value, and writes are lost.
//
// # Running and drawing
//
// [NewWorld] builds state 0, and [World.Advance] takes one step. Online, package
// session does the stepping. A world is also a [View], through which handles can
// only read: give one to drawing code. Package view follows entities for it,
// between ticks and across rollbacks.
package sim
