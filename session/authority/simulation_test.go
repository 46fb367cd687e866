package authority_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session/authority"
)

// A riot is a room in which clients come, go, fail and race for objects, on a server that crashes.
type riot struct {
	*rig
	*rand.Rand
	net simnet.Conditions

	// What has been acknowledged must hold from then on, through any crash.
	destroyed map[authority.ObjectID]bool
	doors     map[authority.ObjectID]bool

	grants, losses int
}

func TestAThousandRiotsConverge(t *testing.T) {
	grants, losses := 0, 0
	for seed := range uint64(1000) {
		r := &riot{rig: newRig(t, authority.RoomConfig{Timeout: 2 * time.Second, SaveInterval: 300 * time.Millisecond}), Rand: rand.New(rand.NewPCG(seed, 0))}
		r.destroyed, r.doors = map[authority.ObjectID]bool{}, map[authority.ObjectID]bool{}
		r.network, r.disk.latency = simnet.New(seed), r.IntN(8)
		r.net = simnet.Conditions{
			Delay: time.Duration(r.IntN(80)) * time.Millisecond, Jitter: time.Duration(r.IntN(30)) * time.Millisecond,
			Loss: float64(r.IntN(3)) / 10, Duplicate: 0.05, Reorder: 0.05,
		}
		for range 400 {
			r.act(seed)
			r.step()
			r.checkOwnersAndAuthority(seed)
		}
		r.calm(seed)
		grants, losses = grants+r.grants, losses+r.losses
	}
	require.Greater(t, grants, 5000)
	require.Greater(t, losses, 1000, "requests raced")
}

func (r *riot) arrive() {
	r.knock(authority.ClientConfig{Avatar: authority.Avatar{Prefab: "avatar"}}, r.net, authority.Access{})
}

func (r *riot) act(seed uint64) {
	if len(r.guests) < 3 || len(r.guests) < 7 && r.IntN(60) == 0 {
		r.arrive()
	}
	g := r.guests[r.IntN(len(r.guests))]
	switch choice := r.IntN(600); {
	case choice == 0:
		require.Equal(r.t, durable(r.facts()), durable(r.stored()), "seed %d: the room has told of what is not on disk", seed)
		if r.disk.pending != nil && r.IntN(2) == 0 {
			_ = r.disk.land()
		}
		r.restart()
	case choice < 4:
		g.Leave()
	case choice < 6:
		g.frozen = !g.frozen
	case choice < 8:
		[]*simnet.Link{g.up, g.down}[r.IntN(2)].Cut(time.Duration(r.IntN(3000)) * time.Millisecond)
	case choice < 60 && g.Err() != nil, choice == 60:
		r.connect(g, r.net, authority.Access{})
	case choice == 61: // for so long that the room gives it up, and it cannot be told
		g.up.Cut(3 * time.Second)
		g.down.Cut(3 * time.Second)
	case g.Connected() && !g.frozen:
		r.play(g)
	}
}

// durable returns what must be on disk before anyone hears of it.
func durable(all []fact) (kept []fact) {
	for _, f := range all {
		if f.Owner, f.Transform = 0, (authority.Transform{}); f.Kind == authority.Persistent {
			kept = append(kept, f)
		}
	}
	return kept
}

// play ignores errors: many of these are refused, as they should be.
func (r *riot) play(g *guest) {
	objects := slices.Collect(g.Objects())
	o, place := objects[r.IntN(len(objects))], authority.Flat(float32(r.IntN(99)), float32(r.IntN(99)), float32(r.IntN(6)))
	switch choice := r.IntN(20); {
	case choice < 2 && len(objects) < 14:
		_ = g.Instantiate(authority.Spec{Prefab: "crate", Kind: authority.Kind(r.IntN(4)), Transform: place}, nil)
	case choice == 2:
		r.register(g, fmt.Sprint("door ", r.IntN(3)))
	case choice < 6:
		r.race(o.ID())
	case choice < 8 && o.Key() == "":
		_ = o.SetKind(authority.Kind(r.IntN(4)), nil)
	case choice == 8:
		stored := o.Key() != ""
		_ = o.Destroy(func(err error) { r.destroyed[o.ID()] = r.destroyed[o.ID()] || err == nil && stored })
	case choice < 12:
		_ = o.Set(nil, count.Value(r.IntN(1000)))
	case choice == 12:
		_ = o.Set(nil, label.Value(g.ID().String()))
	default:
		for _, o := range objects {
			_ = o.Move(place)
		}
	}
}

func (r *riot) register(g *guest, key string) {
	_ = g.Register(key, authority.Spec{Prefab: "door"}, func(o *authority.Object, err error) {
		if err == nil {
			r.doors[o.ID()] = true
		}
	})
}

// race has every client ask for an object at once.
func (r *riot) race(id authority.ObjectID) {
	for _, g := range r.guests {
		if o := g.Object(id); o != nil && !o.IsMine() && !g.frozen && r.IntN(2) == 0 {
			_ = o.Request(func(err error) {
				if err == nil {
					r.grants++
				} else if errors.Is(err, authority.ErrTaken) {
					r.losses++
				}
			})
		}
	}
}

func (r *riot) checkOwnersAndAuthority(seed uint64) {
	players := map[authority.PlayerID]bool{}
	for _, p := range r.Players() {
		players[p.ID()] = true
	}
	for _, o := range r.Objects() {
		if !players[o.Owner] && (len(players) > 0 || o.Owner != 0 || o.Kind != authority.Persistent) || r.destroyed[o.ID] {
			r.t.Fatalf("seed %d: object %+v has no owner in the room, or is back from the dead", seed, o)
		}
	}
	// A client learns late that it has lost an object, but no two are ever given it for one epoch.
	type tenure struct {
		authority.ObjectID
		epoch uint32
	}
	authorities, owners := 0, map[tenure]bool{}
	for _, g := range r.guests {
		if g.IsAuthority() && !g.frozen && slices.Contains(r.links, g.down) { // and not that of a server that has crashed
			authorities++
		}
		if !players[g.ID()] {
			continue
		}
		for o := range g.Objects() {
			held := tenure{o.ID(), authority.EpochOf(o)}
			if o.IsMine() && owners[held] {
				r.t.Fatalf("seed %d: object %d has two owners", seed, o.ID())
			}
			owners[held] = owners[held] || o.IsMine()
		}
	}
	if authorities > 1 {
		r.t.Fatalf("seed %d: there are %d authorities", seed, authorities)
	}
}

// calm ends the faults, brings in a late joiner, and compares everyone with the room and the disk.
func (r *riot) calm(seed uint64) {
	for _, g := range r.guests {
		g.frozen = false
	}
	r.run(3 * time.Second)
	r.net.Loss = 0
	r.arrive()
	r.run(2500 * time.Millisecond)

	want, authorities := r.facts(), 0
	for _, g := range r.guests {
		if g.Err() != nil {
			continue
		}
		require.Equal(r.t, want, g.facts(), "seed %d", seed)
		require.Len(r.t, slices.Collect(g.Players()), len(r.Players()), "seed %d", seed)
		require.Equal(r.t, r.Players()[0].ID(), g.Authority(), "seed %d", seed)
		if g.IsAuthority() {
			authorities++
		}
	}
	require.Equal(r.t, 1, authorities, "seed %d", seed)

	want = slices.DeleteFunc(want, func(f fact) bool { return f.Kind != authority.Persistent })
	keys := map[string]bool{}
	for i, f := range want {
		require.False(r.t, f.Key != "" && keys[f.Key], "seed %d: a key has two objects", seed)
		keys[f.Key], want[i].Owner = true, 0
	}
	r.restart()
	require.ElementsMatch(r.t, want, r.facts(), "seed %d", seed)
	for id := range r.doors {
		if _, there := r.Object(id); !there {
			exported, err := r.operator().Export()
			require.NoError(r.t, err)
			require.Regexp(r.t, fmt.Sprintf(`"id": %d,[^}]*"destroyed": true`, id), string(exported), "seed %d", seed)
		}
	}
}
