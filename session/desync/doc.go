// Package desync says where two runs of a match first differ: the frame, the system, the
// entity and the field.
//
// Give a session a [Witness]. If the match desyncs, the players' witnesses trade what
// they saw, and each has a [Report] that a player can attach to a bug report:
//
//	witness := desync.NewWitness(world, desync.DefaultBudget)
//	match, err := session.New(world, session.Config{Links: links, Witness: witness})
//	// ... play until match.Done() ...
//	if report := witness.Report(); report != nil {
//		path, err := report.Save(folder)
//	}
//
// [Parse] reads such a file without the game.
package desync
