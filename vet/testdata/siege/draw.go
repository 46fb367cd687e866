package siege

import (
	"math"
	"math/rand"
	"sort"
	"time"

	"github.com/retick/retick/sim"
)

var (
	camera  struct{ x, zoom float64 }
	sprites = map[sim.Entity]float64{}
	moods   = map[sim.Seat]int{}
)

func Draw(w *sim.World, put func(x float64, name string)) {
	camera.zoom = 1 + math.Sin(float64(time.Now().UnixMilli()))
	var places []*Place
	for e, row := range standing.All(w) {
		shown := *row.B
		shown.At.X = shown.At.X.Neg()
		sprites[e] = shown.At.X.Float64()*camera.zoom + camera.x
		places = append(places, row.B)
	}
	sort.Slice(places, func(i, j int) bool { return places[i].At.Y.Less(places[j].At.Y) })
	for _, x := range sprites {
		go put(x, names[1])
	}
	field := *TheField.Get(w)
	field.Width++
	route(&field, 0, int32(len(Index.Get(w).byCell)))
}

func play(b *sim.Bot) {
	moods[b.Seat] += rand.Intn(3)
	for name := range kinds {
		Builds.Send(b.Out, Build{Kind: name, Cells: route(TheField.Get(b), 0, int32(b.Rand.IntN(9)))})
	}
	Inputs.Set(b.Out, Input{int8(rand.Float64() * 3)})
}
