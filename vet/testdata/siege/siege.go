// Package siege is a clean game in the style of the examples: handles and functions at
// package level. Nothing in it may be reported.
package siege

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"maps"
	"math"
	"os"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
)

type (
	Input struct{ Lane int8 }
	Build struct {
		Kind  string
		Cells []int32
	}
	Unit struct {
		Kind   uint8
		Health int32
		Owner  sim.Seat
		Reload sim.Timer
		Path   sim.List[int32, [16]int32]
	}
	Place struct{ At fixed.Vec }
	Purse struct{ Gold int64 }
	Field struct {
		Width int32
		Costs []uint8
	}
	index struct{ byCell map[int][]sim.Entity }
	kind  struct {
		ID    uint8
		price int64
		fire  func(*sim.Frame, *Unit)
	}
)

var (
	rules    = sim.NewRules("siege", 1)
	Inputs   = sim.Input(rules, input.Options[Input]{Validate: func(in Input) Input { return Input{min(in.Lane, 3)} }})
	Builds   = sim.Command[Build](rules)
	Units    = sim.Component[Unit](rules)
	Places   = sim.Component[Place](rules)
	Purses   = sim.Resource[Purse](rules)
	TheField = sim.Asset(rules, "field", loadField())
	Index    = sim.Cache(rules, func(v sim.View, x *index) { x.build(v) })
	wounded  = sim.Scratch[*Unit](rules)
	fighting = sim.Join2(Units.Write(), Places.Read())
	standing = sim.Join2(Units.Read(), Places.Read())

	errNoKind = errors.New("no such kind")
	kinds     = map[string]*kind{}
	names     = map[uint8]string{}
	kindOrder []string
	verbose   = os.Getenv("VERBOSE") != ""
	logger    = slog.New(slog.NewTextHandler(os.Stderr, nil))
)

var Game = &sim.Game{Rules: rules, Accept: accept, Systems: []sim.System{build, aim, heal, pay, march}, Bot: play}

// An asset may come from anywhere, since peers compare it.
func loadField() Field {
	data, err := os.ReadFile("field")
	if err != nil {
		return Field{Width: 8}
	}
	return Field{Width: 8, Costs: data}
}

func register(name string, k kind) { kinds[name] = &k }

func init() {
	register("archer", kind{1, 10, func(f *sim.Frame, u *Unit) { u.Reload.Start(f, sim.Steps(f, 3*time.Second/2)) }})
	register("wall", kind{2, 5, func(*sim.Frame, *Unit) {}})
	for name, k := range kinds {
		names[k.ID] = name
		kindOrder = append(kindOrder, name)
	}
	sort.Strings(kindOrder)
}

func SetLogger(l *slog.Logger) { logger = l }

func accept(v sim.View) error {
	if field := TheField.Get(v); field.Width <= 0 {
		return fmt.Errorf("the field is %d wide: %w", field.Width, errors.ErrUnsupported)
	}
	return nil
}

func cellOf(at fixed.Vec) int { return int(at.Y.Raw()>>32)*64 + int(at.X.Raw()>>32) }

func (x *index) build(v sim.View) {
	if x.byCell == nil {
		x.byCell = map[int][]sim.Entity{}
	}
	for cell := range x.byCell {
		x.byCell[cell] = x.byCell[cell][:0]
	}
	for e, row := range standing.All(v) {
		x.add(e, row.B.At)
	}
}

func (x *index) add(e sim.Entity, at fixed.Vec) {
	x.byCell[cellOf(at)] = append(x.byCell[cellOf(at)], e)
}

func lookUp(name string) (*kind, error) {
	if k, ok := kinds[strings.ToLower(strings.TrimSpace(name))]; ok {
		return k, nil
	}
	return nil, fmt.Errorf("%q: %w", name, errNoKind)
}

func build(f *sim.Frame) {
	start := time.Now()
	for seat, order := range Builds.All(f) {
		k, err := lookUp(order.Kind)
		if errors.Is(err, errNoKind) {
			fmt.Fprintf(os.Stderr, "seat %d: %v, only %s\n", seat, err, strings.Join(kindOrder, ", "))
			continue
		}
		slices.Sort(order.Cells)
		for _, cell := range slices.Compact(order.Cells) {
			e, at := f.Spawn(), fixed.V(int(cell%64), int(cell/64))
			Units.Set(f, e, Unit{Kind: k.ID, Owner: seat}).Health = 100
			Places.Set(f, e, Place{at})
			Index.Get(f).add(e, at)
			Purses.Mut(f).Gold -= k.price
			logger.Info("built", "x", at.X.Float64()*100)
		}
	}
	if verbose {
		log.Printf("frame %d, on %p", f.Frame(), f)
	}
	slog.Debug("built", "ms", time.Since(start).Seconds()*1000)
}

type target struct {
	who      sim.Entity
	distance fixed.Num
	unit     *Unit
}

func nearestFirst(a, b target) int {
	return cmp.Or(a.distance.Cmp(b.distance), cmp.Compare(a.who.Index(), b.who.Index()))
}

func aim(f *sim.Frame) {
	for _, me := range fighting.All(f) {
		var targets []target
		for e, other := range standing.All(f) {
			targets = append(targets, target{e, other.B.At.Sub(me.B.At).Len(), other.A})
		}
		slices.SortFunc(targets, nearestFirst)
		if len(targets) == 0 {
			panic(fmt.Sprintf("unit %p does not see itself", me.A))
		}
		copied := *targets[0].unit
		copied.Health--
		*Units.Mut(f, targets[0].who) = copied
		kinds[names[me.A.Kind]].fire(f, me.A)
		wounded.Append(f, me.A)
	}
}

func heal(f *sim.Frame) {
	units := wounded.Take(f)
	sort.SliceStable(units, func(i, j int) bool { return units[i].Health < units[j].Health })
	for _, u := range units {
		u.Health = min(u.Health+1, math.MaxInt16)
	}
}

func pay(f *sim.Frame) {
	counts, alive := map[sim.Seat]int64{}, map[sim.Entity]Unit{}
	for e, u := range Units.All(f) {
		counts[u.Owner]++
		alive[e] = u
	}
	var total, most int64
	byKind := map[uint8]int{}
	for _, n := range counts {
		total += n
		if n > most {
			most = n
		}
	}
	for e, u := range alive {
		if u.Health <= 0 || !Places.Has(f, e) {
			delete(alive, e)
			continue
		}
		byKind[u.Kind]++
	}
	for _, seat := range slices.Sorted(maps.Keys(counts)) {
		Purses.Mut(f).Gold += counts[seat] * total / most
	}
	entities := slices.Collect(maps.Keys(alive))
	sort.Slice(entities, func(i, j int) bool { return entities[i].Index() < entities[j].Index() })
	if anyAbove(counts, 9) && rank(f, nil) > 0 {
		f.Despawn(entities[int(f.Rand().Uint64()%uint64(len(entities)))])
	}
}

func rank(f *sim.Frame, scores map[string]int) (ahead int) {
	type entry struct {
		name  string
		score int
	}
	var entries []entry
	for name, score := range scores {
		entries = append(entries, entry{name, score})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	sorted, i := make([]string, len(scores)), 0
	for name := range scores {
		sorted[i] = name
		i++
	}
	sort.Strings(sorted)
	for _, score := range scores {
		switch {
		case score > 0:
			ahead++
		case score < 0:
			ahead--
		}
	}
	for _, e := range entries {
		if verbose && e.score > 0 {
			log.Println(f.Frame(), e.name)
		}
	}
	return ahead
}

func anyAbove[K comparable](m map[K]int64, limit int64) bool {
	for _, n := range m {
		if n > limit {
			return true
		}
	}
	return false
}

func march(f *sim.Frame) {
	field := *TheField.Get(f)
	field.Costs = slices.Clone(field.Costs)
	field.Costs[0] = 0
	costs := TheField.Get(f).Costs
	costs = append([]uint8(nil), costs...)
	sort.Slice(costs, func(i, j int) bool { return costs[i] > costs[j] })

	steps := 0
	visit := func(u *Unit, cell int32) {
		steps++
		u.Path.Append(cell)
	}
	for _, u := range Units.Edit(f) {
		for _, cell := range route(&field, 0, field.Width) {
			visit(u, cell)
		}
	}
}
