package server

import (
	"encoding/json"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/signal"
)

func TestABotIsCalledOnceForEachEmptySeatAndAgainIfNoneComes(t *testing.T) {
	rehearse(t, 4, func(c *cast) {
		c.join(plays("go"))
		c.join(watches, fills, plays("go"))
		assert.Empty(c, c.vacancies)
		guest := c.join(fills, plays("go"))
		text, err := json.Marshal(c.vacancies[0])
		require.NoError(c, err)
		assert.JSONEq(c, `{"room":"den","game":"go","terms":"terms of go","players":4}`, string(text))

		c.join(standsIn, plays("go"))
		c.wait(9 * time.Second)
		assert.Len(c, c.vacancies, 2)
		c.wait(time.Second)
		assert.Len(c, c.vacancies, 3)
		c.join(standsIn, plays("go")).isIn(3)
		c.join(standsIn, plays("go")).isRefused(signal.RoomFull, "")

		guest.crash()
		c.wait(19 * time.Second)
		assert.Len(c, c.vacancies, 3, "a held seat is not empty")
		c.wait(time.Second)
		assert.Len(c, c.vacancies, 4)
		c.join(standsIn, walledIn, plays("go")).isRefused(signal.NoPath, "")
		assert.Len(c, c.vacancies, 4, "a bot that fails is not called again at once")
		c.wait(10 * time.Second)
		c.join(standsIn, plays("go")).isIn(1)
		c.wait(time.Minute)
		assert.Len(c, c.vacancies, 5)
	})
}

func TestAHookThatNeverReturnsStallsNothingAndIsBounded(t *testing.T) {
	rehearse(t, 4, func(c *cast) {
		var calls atomic.Int32
		c.rooms = New(Config{Limits: Limits{MaxConnections: 5}, Vacancy: func(Vacancy) {
			calls.Add(1)
			<-c.Context().Done()
		}}).rooms
		host := c.join(fills)
		c.wait(time.Minute)
		assert.EqualValues(c, 5, calls.Load())
		requireFreshMatch(c, &actor{}, host, c.join(), c.join(), c.join())
	})
}

// A lockCheck is a log that notes whether the lock of some rooms is held.
type lockCheck struct {
	rooms         *rooms
	lines, locked int
}

func (l *lockCheck) Write(line []byte) (int, error) {
	if l.lines++; l.rooms.mu.TryLock() {
		l.rooms.mu.Unlock()
	} else {
		l.locked++
	}
	return len(line), nil
}

func TestWithoutAHookFillDoesNothingAndNothingIsLoggedUnderTheLock(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		log := &lockCheck{}
		c.rooms = New(Config{Logger: slog.New(slog.NewTextHandler(log, nil))}).rooms
		log.rooms = c.rooms
		p := c.found(fills)
		c.join(reloads(p[1])).leave()
		p[0].crash()
		c.wait(time.Minute)
		assert.Equal(c, 5, log.lines, "opened, started, joined late, ended and closed")
		assert.Zero(c, log.locked)
	})
}

func TestAPersonTakesTheSeatThatDisturbsLeast(t *testing.T) {
	rehearse(t, 5, func(c *cast) {
		c.join()
		bots := []*actor{c.join(standsIn), c.join(standsIn), c.join(standsIn), c.join(standsIn)}
		bots[2].leave()
		bots[3].leave()
		bots[1].crash()
		coming := c.join(standsIn, slow)
		c.join().isIn(4)
		c.join().isIn(3)
		coming.isRefused(signal.Replaced, "a person has come to play seat 3")
		c.join().isIn(2)

		c.join(walledIn).isRefused(signal.NoPath, "")
		last := c.join(slow)
		c.join().isRefused(signal.RoomFull, "")
		c.join(standsIn, reloads(bots[0])).isRefused(signal.RoomFull, "")
		bots[0].isIn(1)
		last.hurry()
		last.isIn(1)
		bots[0].isRefused(signal.Replaced, "a person has come to play seat 1")
	})
}

func TestAPersonWaitsForAMatchWithAStandInToStart(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		c.join()
		bot, guest := c.join(standsIn, slow), c.join()
		guest.isWaiting()
		bot.hurry()
		guest.isIn(1)
	})
}

func TestTheOnlyPlayerPresentKeepsItsSeat(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		host, bot := c.join(), c.join(standsIn)
		guest := c.join(slow)
		host.unload()
		guest.isRefused(signal.RoomFull, "keeps a seat")
		c.join().isRefused(signal.RoomFull, "keeps a seat")

		host = c.join(reloads(host))
		guest = c.join(slow)
		host.leave()
		guest.hurry()
		guest.isIn(0)
		bot.isIn(1)
	})
}

func TestTwoPeopleReplaceTwoStandInsInTurn(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		host, bot := c.join(), c.join(standsIn)
		c.join(watches)
		host.leave()
		c.join(standsIn).isIn(0)

		first, second := c.join(slow, confirms), c.join()
		first.hurry()
		bot.isRefused(signal.Replaced, "")
		second.isWaiting()
		first.say(signal.Message{Type: signal.Confirm})
		second.isIn(0)
	})
}

func TestStandInsYieldOneAtATime(t *testing.T) {
	rehearse(t, 4, func(c *cast) {
		c.join()
		bots := []*actor{c.join(standsIn), c.join(standsIn), c.join(standsIn)}
		first, second, third, extra := c.join(slow), c.join(confirms), c.join(), c.join()
		second.isWaiting()
		first.hurry()
		first.isIn(1)
		c.wait(handoverTime - time.Millisecond)
		bots[1].isIn(2)
		c.wait(time.Millisecond)
		second.isIn(2)

		c.wait(time.Minute)
		bots[2].isIn(3)
		second.say(signal.Message{Type: signal.Confirm})
		third.isIn(3)
		extra.isRefused(signal.RoomFull, "already playing")
	})
}

func TestStandInsGoWithTheLastPerson(t *testing.T) {
	rehearse(t, 3, func(c *cast) {
		host, bot := c.join(), c.join(standsIn)
		host.leave()
		bot.isRefused(signal.RoomClosed, "no person is left")
		assert.Empty(c, c.rooms.byName)

		spectator := c.join(watches)
		c.join(standsIn).isRefused(signal.RoomClosed, "nobody is playing")
		host, bot, _ = c.join(), c.join(standsIn), c.join(standsIn)
		host.unload()
		c.wait(time.Minute)
		spectator.crash()
		c.wait(19 * time.Second)
		bot.isIn(1)
		c.wait(time.Second)
		bot.isRefused(signal.RoomClosed, "no person is left")
		assert.Empty(c, c.rooms.byName)
	})
}
