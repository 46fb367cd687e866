// Package replay writes and reads the log of a match: its manifest, every final
// input, the hashes of its states, keyframes to seek by, and the state that won
// each recovery from a desync.
//
// A [Writer] is what a session records to. It only ever appends, in checksummed
// and compressed chunks, so a log that was cut off still gives up every chunk
// that is whole.
//
// [Open] reads a log without the game. [Log.Steps] yields its inputs and hashes,
// [Log.Verify] plays it and compares every hash, and [Log.Seek] puts a game at any
// frame of it.
package replay
