package play_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/input"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/play"
	"github.com/retick/retick/server"
	"github.com/retick/retick/session"
)

// Two players play half a second of pong. The server is in this process: a game has
// `retick serve` for that.
func ExampleJoin() {
	listener, err := server.Listen("127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go func() { _ = server.New(server.Config{}).Serve(ctx, listener) }()

	player := func(move int8) play.Health {
		room := lobby.Config{Server: listener.Addr().String(), Room: "friday", Via: lobby.WebSocket}
		match, err := play.Join(ctx, play.Config{Game: pong.Game, Room: room, Session: session.Config{LastFrame: 30}})
		if err != nil {
			log.Fatal(err)
		}
		defer func() { _ = match.Close() }()
		for !match.Done() {
			match.Update(time.Now(), func(seat *input.Seat) { pong.Inputs.Set(seat, pong.Input{Move: move}) })
			time.Sleep(time.Until(match.Next())) // a game draws match.World here
		}
		return match.Health()
	}
	other := make(chan play.Health)
	go func() { other <- player(-1) }()
	ours, theirs := player(1), <-other
	fmt.Println("frame", ours.Frame, "agreed:", ours.Hash == theirs.Hash)
	// Output: frame 30 agreed: true
}
