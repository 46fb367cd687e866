// Package harness tests a game for desyncs, from the command line or from Go.
//
// [Main] gives a game the commands of retick itself:
//
//	func main() { harness.Main(pong.Game) }
//
// [Check] plays a [Scenario]: bots on separate peers, over a simulated network
// with faults. [Soak] plays random scenarios, and shrinks those that fail.
// [SyncTest] needs no network: it holds worlds that roll back, or are restored
// from bytes, to one that runs straight through. Package gametest runs these and the
// other commands from go test.
package harness
