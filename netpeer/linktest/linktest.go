// Package linktest checks that a [netpeer.Link] keeps its contract. Every link in
// retick passes it, and a link of your own should:
//
//	func TestConformance(t *testing.T) {
//		linktest.Run(t, func(t *testing.T) linktest.Pair {
//			a, b := connectMyLinks(t)
//			return linktest.Pair{A: a, B: b}
//		})
//	}
//
// The links may lose, repeat and reorder datagrams, and may run in real or in
// virtual time.
package linktest

import (
	"testing"
	"time"

	"github.com/retick/retick/netpeer"
)

// A Pair is the two ends of a fresh, connected link.
type Pair struct {
	A, B netpeer.Link

	// Sleep lets time pass. A link in virtual time advances its clock here. Nil
	// means time.Sleep.
	Sleep func(time.Duration)

	// Break destroys the path between the ends without closing either, after which
	// both must report a failure within a minute. If nil, that check is skipped.
	Break func()
}

// Run runs each check as a subtest, once in each direction. It calls newPair for
// each, and closes both ends afterwards.
func Run(t *testing.T, newPair func(t *testing.T) Pair) {
	t.Helper()
	for _, c := range checks {
		run := func(t *testing.T, p Pair) {
			skipped, err := runTrial(c.run, p, maxCall)
			if err != nil {
				t.Fatal(err)
			}
			if skipped {
				t.Skip("the pair has no Break")
			}
		}
		t.Run(c.name+"/AToB", func(t *testing.T) { run(t, newPair(t)) })
		t.Run(c.name+"/BToA", func(t *testing.T) {
			p := newPair(t)
			p.A, p.B = p.B, p.A
			run(t, p)
		})
	}
}

var checks = []struct {
	name string
	run  func(*trial)
}{
	{"Idle", checkIdle},
	{"DatagramSizes", checkDatagramSizes},
	{"MessageSizes", checkMessageSizes},
	{"MessageOrder", checkMessageOrder},
	{"Copying", checkCopying},
	{"DataLifetime", checkDataLifetime},
	{"BadSizes", checkBadSizes},
	{"MessageBackpressure", checkMessageBackpressure},
	{"DatagramBackpressure", checkDatagramBackpressure},
	{"CloseDelivers", checkCloseDelivers},
	{"UseAfterClose", checkUseAfterClose},
	{"BothClose", checkBothClose},
	{"Failure", checkFailure},
}
