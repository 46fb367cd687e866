//go:build !js

package rtc_test

import (
	"context"
	"fmt"
	"log"
	"net/netip"
	"time"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/rtc"
)

// channels stands in for whatever service carries signals between two players.
type channels struct{ in, out chan rtc.Signal }

func (c channels) Send(ctx context.Context, s rtc.Signal) error {
	select {
	case c.out <- s:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c channels) Receive(ctx context.Context) (rtc.Signal, error) {
	select {
	case s := <-c.in:
		return s, nil
	case <-ctx.Done():
		return rtc.Signal{}, ctx.Err()
	}
}

func Example() {
	ctx := context.Background()
	config := rtc.Config{Bind: []netip.Addr{netip.MustParseAddr("127.0.0.1")}}
	there, back := make(chan rtc.Signal, 16), make(chan rtc.Signal, 16)

	go func() {
		link, err := rtc.Offer(ctx, config, channels{in: back, out: there})
		if err != nil {
			log.Fatal(err)
		}
		if err := link.SendMessage([]byte("good game")); err != nil {
			log.Fatal(err)
		}
		if err := link.Close(); err != nil {
			log.Fatal(err)
		}
	}()

	link, err := rtc.Answer(ctx, config, channels{in: there, out: back})
	if err != nil {
		log.Fatal(err)
	}
	for range time.Tick(time.Second / 60) {
		for event, ok := link.Receive(); ok; event, ok = link.Receive() {
			if event.Kind == netpeer.Closed {
				fmt.Println(event.Err)
				return
			}
			fmt.Printf("%s\n", event.Data)
		}
	}
	// Output:
	// good game
	// the link is closed
}
