package cluster_test

import (
	"context"
	"fmt"
	"log"

	"github.com/retick/retick/server"
	"github.com/retick/retick/server/cluster"
)

// Without a URL, NATS is embedded. With one, every server that is given it shares the rooms.
func Example() {
	ctx, stop := context.WithCancel(context.Background())
	listener, err := server.Listen("127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	node, err := cluster.Open(ctx, cluster.Config{Address: listener.Addr().String()})
	if err != nil {
		log.Fatal(err)
	}
	defer node.Close()

	s := server.New(server.Config{Directory: node, Shared: server.SharedConfig{Store: node}})
	fmt.Println("NATS:", node.Err())
	stop() // a real one serves until it is told to end
	fmt.Println("served:", s.Serve(ctx, listener))
	// Output:
	// NATS: <nil>
	// served: <nil>
}
