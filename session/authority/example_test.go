package authority_test

import (
	"fmt"
	"log"
	"time"

	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session/authority"
)

// Ann makes a cube and leaves, and Bob is left with it. The room and the network are in this
// process: a game has `retick serve` and package visit for those.
func Example() {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	network := simnet.New(1)
	room, err := authority.NewRoom(authority.RoomConfig{}, nil, nil)
	must(err)

	var clients []*authority.Client
	wait := func() {
		for range 50 {
			network.AdvanceTo(network.Now() + 10*time.Millisecond)
			now := time.Unix(0, 0).Add(network.Now())
			room.Tick(now)
			for _, c := range clients {
				c.Update(now)
			}
		}
	}
	join := func(name string) *authority.Client {
		c, err := authority.NewClient(authority.ClientConfig{Game: "sandbox", Name: name})
		must(err)
		near, far := network.Pair(simnet.Conditions{Delay: 30 * time.Millisecond})
		c.Connect(near)
		room.Admit(far, authority.Access{})
		clients = append(clients, c)
		wait()
		return c
	}

	colour := authority.NewVariable[string]("colour")
	ann := join("Ann")
	spec := authority.Spec{Prefab: "cube", Kind: authority.Shared, Variables: []authority.Value{colour.Value("red")}}
	must(ann.Instantiate(spec, func(cube *authority.Object, err error) {
		must(err)
		must(cube.Move(authority.Flat(3, 4, 0)))
	}))

	bob := join("Bob")
	look := func() {
		for o := range bob.Objects() {
			shade, _ := colour.Get(o)
			fmt.Printf("%s has a %s %s at %v\n", bob.Player(o.Owner()).Name(), shade, o.Prefab(), o.Transform().Position)
		}
	}
	look()
	ann.Leave()
	wait()
	look()
	fmt.Println("Bob is the authority:", bob.IsAuthority())

	// Output:
	// Ann has a red cube at {3 4 0}
	// Bob has a red cube at {3 4 0}
	// Bob is the authority: true
}
