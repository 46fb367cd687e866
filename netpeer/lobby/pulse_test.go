package lobby

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/internal/signal"
)

func TestAPingFollowsEverySignalAndHasTwoSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := pulse{connection: &connection{mesh: new(mesh), place: signal.Place{Member: 1}}, timer: time.NewTimer(time.Hour)}
		due := func() time.Duration {
			began := time.Now()
			<-p.timer.C
			return time.Since(began)
		}
		p.heard()
		assert.Equal(t, 5*time.Second, due())

		p.check()
		time.Sleep(time.Second)
		p.check()
		assert.Len(t, p.outbox.take(), 1)
		assert.Equal(t, time.Second, due(), "a second signal does not put off the verdict")

		p.heard()
		assert.Len(t, p.outbox.take(), 1, "that pong says nothing of the second signal")
		assert.Equal(t, 2*time.Second, due())
	})
}

func TestSignalsCannotCrowdOutOtherMessages(t *testing.T) {
	var o outbox
	for range 1000 {
		_ = o.sendSignal(signal.Message{Type: signal.Signal, Text: strings.Repeat("x", 996)})
	}
	o.send(signal.Message{Type: signal.Leave})
	assert.Less(t, o.queued, maxUnsent)
	assert.JSONEq(t, `{"type":"leave"}`, string(o.queue[len(o.queue)-1]))
}
