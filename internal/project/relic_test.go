package project

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
)

// The relic is the game of the files in testdata/formats. It has every role of column and every
// kind of type. Its rules and the names in its types must never change.

type Lever struct {
	Pull int8
	Held bool
}

type Decree struct {
	Text  string
	Gifts []uint16
}

type Urn struct {
	Weight fixed.Num
	Beside sim.Entity
	Marks  [2]int16
}

type Gleam struct{ Level uint8 }

type Vault struct {
	Total  int64
	Motto  sim.String[[8]byte]
	Latest sim.List[uint16, [4]uint16]
	Luck   uint64
}

type Entry struct{ Frame uint32 }

type Terms struct{ Last int32 }

type Verdict struct{ Total int64 }

var (
	relicRules = sim.NewRules("relic", 1)
	levers     = sim.Input[Lever](relicRules)
	decrees    = sim.Command[Decree](relicRules)
	urns       = sim.Component[Urn](relicRules)
	gleams     = sim.Cosmetic[Gleam](relicRules)
	vault      = sim.Resource[Vault](relicRules)
	entries    = sim.Table[Entry](relicRules)
	terms      = sim.Setup(relicRules, Terms{Last: 99})
	weights    = sim.Asset(relicRules, "weights", []int32{3, 5})
	verdict    = sim.Ending[Verdict](relicRules)

	relic = &sim.Game{Rules: relicRules, Start: placeUrns, Systems: []sim.System{tend}}
)

func placeUrns(f *sim.Frame) {
	var beside sim.Entity
	for i, weight := range *weights.Get(f) {
		urn := f.Spawn()
		urns.Set(f, urn, Urn{Weight: fixed.Int(int(weight)).DivInt(2), Beside: beside})
		gleams.Set(f, urn, Gleam{uint8(200 + i)})
		beside = urn
	}
	vault.Mut(f).Luck = f.Rand().Uint64()
}

func tend(f *sim.Frame) {
	v := vault.Mut(f)
	for seat := range f.Seats() {
		lever := levers.Of(f, seat)
		v.Total += int64(lever.Pull)
		for _, urn := range urns.Edit(f) {
			if lever.Held {
				urn.Marks[seat]--
			}
		}
	}
	for _, decree := range decrees.All(f) {
		v.Motto.Set(decree.Text)
		for _, gift := range decree.Gifts {
			v.Latest.Append(gift)
		}
		entries.Append(f, Entry{uint32(f.Frame())})
	}
	if f.Frame()+1 == int(terms.Get(f).Last) {
		verdict.End(f, Verdict{v.Total})
	}
}

// relicSeats is what was played in a frame: seat 1 is away for two, and seat 0 gives one command.
func relicSeats(world *sim.World, frame int) []input.Seat {
	seats := world.Input().NewSeats(2)
	levers.Set(&seats[0], Lever{Pull: int8(frame), Held: frame%2 == 0})
	if seats[1].Present = frame != 2 && frame != 3; seats[1].Present {
		levers.Set(&seats[1], Lever{Pull: -1, Held: true})
	}
	if frame == 4 {
		if err := decrees.Send(&seats[0], Decree{"Öl & co", []uint16{7, 65535}}); err != nil {
			panic(err)
		}
	}
	return seats
}
