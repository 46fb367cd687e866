// Package reconcile plays a sim.Game with a server that decides, and clients that predict.
//
// A [Host] steps the match at its own pace, and waits for nobody. Each [Client] runs ahead of it
// by about a round trip, so that its inputs arrive just in time. It plays each input at once,
// and keeps it until the host's result for that frame comes. If the result is not what it
// predicted, it takes the host's state and plays the later inputs again.
//
// The game needs no change. A [Policy] can hide entities from a client, have it show other
// players as the host had them, and let small errors pass.
//
// Like a session, neither has a clock or a goroutine: call Tick at the pace of a session.Driver.
// Package play does that, and finds the links.
package reconcile
