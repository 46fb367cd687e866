package lobby_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/retick/retick/netpeer/lobby"
)

// Run `retick serve`, and then this program twice.
func ExampleJoin() {
	room, err := lobby.Join(context.Background(), lobby.Config{
		Server:  "127.0.0.1:3536",
		Room:    "friday",
		Game:    "pong 1",
		Players: 2,
		Waiting: func(g lobby.Gathering) {
			fmt.Printf("%d of %d players; the code is %s\n", len(g.Occupants), g.Players, g.Code)
		},
	})
	if errors.Is(err, lobby.ErrRoomFull) {
		log.Fatal("try another room")
	} else if err != nil {
		log.Fatal(err)
	}

	opponent := room.Links[1-room.Seat]
	if err := opponent.SendMessage([]byte("good luck")); err != nil {
		log.Print(err)
	}
	if err := room.Close(); err != nil {
		log.Print(err)
	}
}
