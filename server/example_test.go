package server_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/netip"

	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/server"
)

// A server and two players, in one process.
func Example() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- server.New(server.Config{}).Serve(ctx, listener) }()

	rooms := make(chan *lobby.Room)
	for range 2 {
		go func() {
			room, err := lobby.Join(ctx, lobby.Config{
				Server: listener.Addr().String(), Room: "friday", Game: "pong 1", Players: 2,
				RTC: rtc.Config{Bind: []netip.Addr{netip.MustParseAddr("127.0.0.1")}},
			})
			if err != nil {
				log.Fatal(err)
			}
			rooms <- room
		}()
	}
	a, b := <-rooms, <-rooms
	fmt.Println("one seed:", a.Seed == b.Seed)
	fmt.Println("two seats:", a.Seat != b.Seat)

	stop()
	fmt.Println("errors:", a.Close(), b.Close(), <-served)
	// Output:
	// one seed: true
	// two seats: true
	// errors: <nil> <nil> <nil>
}
