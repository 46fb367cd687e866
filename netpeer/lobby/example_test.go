//go:build !js

package lobby_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/server"
)

// Two players meet in a room. The server is in this process: a game has `retick serve` for that.
func ExampleJoin() {
	listener, err := server.Listen("127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go func() { _ = server.New(server.Config{}).Serve(ctx, listener) }()

	heard := make(chan string)
	for range 2 {
		go func() {
			room, err := lobby.Join(ctx, lobby.Config{Server: listener.Addr().String(), Room: "friday", Game: "pong 1", Players: 2, Via: lobby.WebSocket})
			if errors.Is(err, lobby.ErrRoomFull) {
				err = fmt.Errorf("try another room: %w", err)
			}
			if err != nil {
				heard <- err.Error()
				return
			}
			opponent := room.Links[1-room.Seat]
			_ = opponent.SendMessage([]byte("good luck"))
			opponent.Flush()
			event, ok := opponent.Receive()
			for ; !ok; event, ok = opponent.Receive() {
				time.Sleep(time.Millisecond)
			}
			text := string(event.Data)
			if event.Kind == netpeer.Closed {
				text = event.Err.Error()
			}
			_ = room.Close()
			heard <- text
		}()
	}
	fmt.Println(<-heard)
	fmt.Println(<-heard)
	// Output:
	// good luck
	// good luck
}
