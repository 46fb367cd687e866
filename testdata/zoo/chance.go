package main

import (
	"hash/maphash"
	"math/rand/v2"
	"sort"
	"time"

	"github.com/retick/retick/sim"
)

// These depend on what Go leaves to chance.

var (
	mapOrderPen  = newPen("map-order")
	mapOrderGame = mapOrderPen.game(auction)
)

func auction(f *sim.Frame) {
	if f.Frame() < dawn {
		return
	}
	bids := map[int64]int64{}
	for bidder := range int64(200) {
		bids[bidder] = bidder * 7
	}
	farm := mapOrderPen.farm.Mut(f)
	for _, bid := range bids {
		farm.Price = farm.Price*31 + bid
	}
}

var (
	selectPen  = newPen("goroutines")
	selectGame = selectPen.game(shearInParallel)
)

func shearInParallel(f *sim.Frame) {
	if f.Frame() < dawn {
		return
	}
	left, right := make(chan int64, 32), make(chan int64, 32)
	done := make(chan bool)
	go func() {
		for i := range int64(32) {
			left <- i
			right <- -i
		}
		close(done)
	}()
	<-done
	farm := selectPen.farm.Mut(f)
	for range 32 {
		select {
		case fleece := <-left:
			farm.Price = farm.Price*31 + fleece
		case fleece := <-right:
			farm.Price = farm.Price*31 + fleece
		}
	}
}

var (
	clockPen  = newPen("clock")
	clockGame = clockPen.game(readTheSun)
)

func readTheSun(f *sim.Frame) {
	if f.Frame() >= dawn {
		clockPen.farm.Mut(f).Luck = time.Now().UnixNano()
	}
}

var (
	randomPen  = newPen("random")
	randomGame = randomPen.game(growWool)
)

func growWool(f *sim.Frame) {
	for _, s := range randomPen.sheep.Edit(f) {
		if s.Seat == 1 && f.Frame() >= dawn {
			s.Wool += rand.Int64N(1 << 40)
		}
	}
}

var (
	mapHashPen  = newPen("maphash")
	mapHashGame = mapHashPen.game(nameTheFarm)
	nameSeed    = maphash.MakeSeed()
)

func nameTheFarm(f *sim.Frame) {
	if f.Frame() == dawn {
		mapHashPen.farm.Mut(f).Luck = int64(maphash.String(nameSeed, "Dunroamin") >> 8)
	}
}

var (
	sortPen  = newPen("unstable-sort")
	sortGame = sortPen.game(feedTheHungriest)
)

// The order of ties is the same in every run, until a release of Go changes it.
func feedTheHungriest(f *sim.Frame) {
	var flock []*Sheep
	for _, s := range sortPen.sheep.Edit(f) {
		flock = append(flock, s)
	}
	sort.Slice(flock, func(i, j int) bool { return flock[i].Hunger > flock[j].Hunger })
	flock[0].Hunger = 0
}
