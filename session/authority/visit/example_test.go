package visit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/server"
	"github.com/retick/retick/session/authority"
	"github.com/retick/retick/session/authority/visit"
)

// Ann enters a shared room. The server is in this process: a game has `retick serve` for that.
func Example() {
	listener, err := server.Listen("127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	client, err := authority.NewClient(authority.ClientConfig{Game: "sandbox", Name: "Ann", Avatar: authority.Avatar{Prefab: "robot"}})
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go func() { _ = server.New(server.Config{}).Serve(ctx, listener) }()

	v := visit.Start(client, visit.Config{Room: lobby.Config{Server: listener.Addr().String(), Room: "square"}})
	defer v.Close()
	if err := v.Await(ctx, client.Connected); err != nil {
		fmt.Println(err)
	}
	for object := range client.Objects() {
		fmt.Println(client.Player(object.Owner()).Name(), "is a", object.Prefab())
	}
	// Output: Ann is a robot
}
