package look

import (
	"testing"

	"github.com/retick/retick/netpeer/message"
)

func TestACheerShowsForAWhile(t *testing.T) {
	var c crowd
	hub := message.NewHub(message.Client, messages)
	c.listen(hub)

	for seat, cheer := range []Cheer{{Phrase: 1}, {Phrase: 200}} {
		if err := cheers.Deliver(hub, seat, cheer); err != nil {
			t.Fatal(err)
		}
	}
	if c.saying(0) != "Nice one!" || c.saying(1) != "" {
		t.Errorf("the seats say %q and %q", c.saying(0), c.saying(1))
	}
	if c.pass(cheerSeconds); c.saying(0) != "" {
		t.Errorf("seat 0 still says %q", c.saying(0))
	}
}
