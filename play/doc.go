// Package play puts a game online, for a render loop on a desktop or in a browser.
//
// [Join] waits in a room and returns a [Match]. The match keeps its session ticking, takes in
// latecomers and spectators, and closes the links that it has done with:
//
//	match, err := play.Join(ctx, play.Config{Game: pong.Game, Room: lobby.Config{Server: server, Room: "friday"}})
//	if err != nil {
//		return err
//	}
//	defer match.Close()
//	for !match.Done() {
//		match.Update(time.Now(), func(to *input.Seat) { pong.Inputs.Set(to, readPad()) })
//		draw(match.World)
//	}
//
// With lobby.Config.Hosted the same loop is a client of a [Host], which [NewHost] starts.
//
// A [Replay] shows a log at any speed, from any frame.
//
// To use links of your own, or a simulation that is not a sim.World, use package session.
package play
