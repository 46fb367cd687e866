package main

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// These keep state outside the snapshot.

var (
	globalPen  = newPen("global")
	globalGame = globalPen.game(countBales)
	bales      int64
)

func countBales(f *sim.Frame) {
	if f.Frame() >= dawn {
		bales++
		globalPen.farm.Mut(f).Price = bales
	}
}

var (
	flagPen  = newPen("global-flag")
	flagGame = flagPen.game(rememberTheWolf)
	wolfSeen bool
)

// Every world of a process sees the flag alike, long after it was set.
func rememberTheWolf(f *sim.Frame) {
	if f.Frame() == 5 {
		wolfSeen = true
	}
	if f.Frame() == dawn && wolfSeen {
		flagPen.farm.Mut(f).Luck = -1
	}
}

var (
	closurePen  = newPen("closure")
	closureGame = closurePen.game(newShearer())
)

func newShearer() sim.System {
	var shorn int64
	return func(f *sim.Frame) {
		for _, s := range closurePen.sheep.Edit(f) {
			if f.Frame() >= dawn {
				shorn++
				s.Wool = shorn
			}
		}
	}
}

var (
	survivorPen  = newPen("surviving-cache")
	survivorGame = survivorPen.game(keepTheRecord)
	// The build forgets to start from nothing, so the record outlives a rollback.
	record = sim.Cache(survivorPen.rules, func(v sim.View, hungriest *uint32) {
		for _, s := range survivorPen.sheep.All(v) {
			*hungriest = max(*hungriest, s.Hunger)
		}
	})
)

func keepTheRecord(f *sim.Frame) {
	record.Rebuild(f)
	if f.Frame() >= dawn {
		survivorPen.farm.Mut(f).Luck = int64(*record.Get(f))
	}
}

var (
	stalePen  = newPen("stale-cache")
	staleGame = stalePen.game(mow, priceTheHay)
	hay       = sim.Cache(stalePen.rules, func(v sim.View, total *int64) {
		*total = 0
		for _, g := range stalePen.grass.All(v) {
			*total += int64(g.Height)
		}
	})
)

// It should rebuild the cache, too.
func mow(f *sim.Frame) {
	if f.Frame() == dawn-1 {
		for _, g := range stalePen.grass.Edit(f) {
			g.Height = 1
		}
	}
}

func priceTheHay(f *sim.Frame) { stalePen.farm.Mut(f).Price = *hay.Get(f) }

var (
	pointerPen  = newPen("kept-pointer")
	pointerGame = pointerPen.game(water)
	favourite   = sim.Cache(pointerPen.rules, func(_ sim.View, patch **Grass) { *patch = nil })
)

func water(f *sim.Frame) {
	patch := favourite.Get(f)
	if *patch == nil {
		for _, g := range pointerPen.grass.Edit(f) {
			*patch = g
		}
	}
	if f.Frame() >= dawn {
		(*patch).Height++
	}
}

var (
	readOnlyPen  = newPen("read-only")
	readOnlyGame = readOnlyPen.game(graze)
	pasture      = sim.Join1(readOnlyPen.grass.Read())
)

func graze(f *sim.Frame) {
	for _, g := range pasture.All(f) {
		if f.Frame() >= dawn {
			g.Height--
		}
	}
}

var (
	drawingPen  = newPen("drawing")
	drawingGame = withScreen(drawingPen.game())
	lawn        = sim.Join1(drawingPen.grass.Read())
)

// withScreen has the first player's bot draw each frame, as a window would.
func withScreen(game *sim.Game) *sim.Game {
	game.Bot = func(b *sim.Bot) {
		if drawingPen.inputs.Set(b.Out, Input{Move: int8(b.Rand.IntN(3) - 1)}); b.Seat == 0 {
			draw(b)
		}
	}
	return game
}

func draw(v sim.View) {
	for _, g := range lawn.All(v) {
		if v.Frame() > dawn {
			g.Height = min(g.Height, 8) // so that it fits the screen
		}
	}
}

type Field struct{ Gates []fixed.Num }

var (
	assetPen  = newPen("asset-write")
	assetGame = assetPen.game(openTheGate)
	field     = sim.Asset(assetPen.rules, "field", Field{Gates: []fixed.Num{fixed.One()}})
)

func openTheGate(f *sim.Frame) {
	if f.Frame() == dawn {
		field.Get(f).Gates[0] = fixed.Num{}
	}
}
