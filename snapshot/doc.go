// Package snapshot describes a simulation's state as bytes, and reads it without the game.
//
// A game written with package sim is saved, restored and hashed without calling it.
//
// # Reading a state
//
// What sim.World.Encode gives has its [Schema] in front, and so do the states in logs and
// desync reports. [Parse] reads one into an [Image], and [Diff] compares two images by entity,
// component and field. A [Save] is a state with the match that it is of.
//
// # Plain data
//
// A [Value] is plain data with its [Type], which can be printed and edited without its Go
// type. [Layout] makes one of a struct, and [Codec] encodes what holds slices and strings too.
//
// # Describing a match
//
// A [Manifest] lists all that two peers, or a game and a log, must have in
// common, and names the first thing that differs.
package snapshot
