package simnet_test

import (
	"testing"
	"time"

	"github.com/retick/retick/netpeer/linktest"
	"github.com/retick/retick/netpeer/simnet"
)

func TestConformance(t *testing.T) {
	under := func(c simnet.Conditions) func(*testing.T) {
		return func(t *testing.T) {
			linktest.Run(t, func(*testing.T) linktest.Pair {
				net := simnet.New(1)
				a, b := net.Pair(c)
				return linktest.Pair{A: a, B: b, Sleep: func(d time.Duration) { net.AdvanceTo(net.Now() + d) }}
			})
		}
	}
	t.Run("perfect", under(simnet.Conditions{}))
	t.Run("rough", under(rough))
}
