// Package anim plays keyframed clips as part of a simulation, so that a hit box
// or a footstep rolls back with the rest.
//
// A game describes what its clips hold as a struct of tracks:
//
//   - [Track]: values that hold until the next key, such as a sprite's number
//   - [Curve]: values that move between keys, such as a position
//   - [Cues]: frame events, which happen as the clip reaches them
//
// [Declare] makes a list of [Clip] an asset of the game. A [Player] in a component
// says which clip plays, and where it is. One system calls [Library.Advance] for
// each player. Later systems and drawing code call [Library.Read].
//
// A clip's time is in ticks. At a speed of 1, a tick passes in each step.
package anim
