// Package harness tests a game for desyncs, from the command line or from Go.
//
// [Main] gives a game the commands of retick itself:
//
//	func main() { harness.Main(pong.Game) }
//
// [Check] plays a [Scenario]: bots on separate peers, over a simulated network
// with faults. [Soak] plays random scenarios, and shrinks those that fail.
// [SyncTest] needs no network: it rolls one world back on every frame, and
// compares it with another that never rolls back.
package harness
