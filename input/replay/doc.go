// Package replay writes and reads the log of a match: its manifest, every final
// input, the hash of every state, and keyframes to seek by.
//
// A [Writer] is what a session records to. It only ever appends, in checksummed
// and compressed chunks, so a log that was cut off still gives up every chunk
// that is whole.
//
// [Open] reads a log without the game. [Log.Steps] yields its inputs and hashes,
// [Log.Verify] plays it and compares every hash, and [Log.Seek] puts a game at any
// frame of it.
package replay
