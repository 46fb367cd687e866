// Package session keeps the peers of a match in agreement by rollback.
//
// Each peer plays its own input at once, and predicts the input of the others.
// When a prediction turns out wrong, the session restores the last right state
// and steps forward again. Every confirmed state is hashed, and compared with
// every peer's.
//
// # Running a match
//
// [New] takes a [Game], which a *sim.World is, and a link to each remote seat.
// Then, at the game's tick rate, which a [Driver] keeps:
//
//  1. Write the local player's input to [Session.Input].
//  2. Call [Session.Tick].
//  3. Read [Session.Events], and draw the game's live state.
//
// Go on until [Session.Done], then look at [Session.Err] and close the links.
//
// # Coming and going
//
// [Session.Leave], [Session.Kick] and a timeout each take a player out, on a frame
// that the others agree on, and they play on. [Join] and [Spectate] enter a match
// under way, over links that the players take with [Session.Connect] and
// [Session.AddSpectator]. [Session.Hold] pauses it for everyone.
//
// # Desyncs
//
// A desync ends the match with a [Desync], unless [Config].Recover is set. A [Witness]
// gathers what explains it.
//
// # Playing alone
//
// A match with no links is a local one. It can [Session.Save], [Session.Load] and
// [Session.Step]. [TakeOver] starts one from a frame of a log, and
// [Session.CarryOn] from where a peer was dropped.
//
// # Time
//
// A session is a state machine. It has no goroutines, sockets or clock, and it
// counts time in its own ticks, so a simulated network can run it at any speed.
//
// State n is the game after n steps, and input n takes state n to n+1. A state is
// confirmed once it was simulated with every player's real input, and final once
// every player has confirmed it with the same hash. Only final frames are recorded,
// or shown to spectators.
package session
