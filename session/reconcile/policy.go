package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// A Policy is a game's choices for play with a host. It changes no result. With the zero
// value every client is told all, predicts all, and must be exact.
type Policy struct {
	// Sees is the interest filter: an entity that it refuses stays off the wire of that
	// seat's client. The game's systems must do without it there.
	Sees func(v sim.View, seat sim.Seat, e sim.Entity) bool

	// Secrets names components, resources and tables that no client is sent.
	Secrets []string

	// Hears says whose inputs a client is sent, to predict them by, once Sees or Secrets keeps
	// anything from it. By default it is only its own. It never gets another's commands.
	Hears func(v sim.View, seat, other sim.Seat) bool

	// Predicts, if set, picks the entities that a client shows as it predicts them, such as
	// its own. It shows the rest as the host had them a moment ago.
	Predicts func(v sim.View, seat sim.Seat, e sim.Entity) bool

	// Stamp writes into an input how many frames before its step that moment was, for
	// package lag. It is called only if Predicts is set.
	Stamp func(to *input.Seat, age int)

	// Tolerance is how far a fixed.Num may be from the host's without a correction.
	Tolerance fixed.Num
}

// Declare makes a policy that of a game's hosts and clients, unless their configs give another.
// Call it at package level, or from init. It returns the policy.
func Declare(rules *sim.Rules, policy Policy) Policy {
	sim.Extend(rules, policy)
	return policy
}

func policyOf(world *sim.World, given *Policy) (Policy, error) {
	p, _ := sim.ExtensionOf[Policy](world.Game().Rules)
	if given != nil {
		p = *given
	}
	if p.Tolerance.Sign() < 0 {
		return p, fmt.Errorf("the tolerance, %v, is negative", p.Tolerance)
	}
	schema := world.Manifest().Schema
	for _, name := range p.Secrets {
		if strings.HasPrefix(name, "sim.") || !slices.ContainsFunc(schema, func(h snapshot.Heading) bool { return h.Name == name }) {
			return p, fmt.Errorf("the secret %q is not a component, a resource or a table of game %s", name, world.Game().Name())
		}
	}
	return p, nil
}

func (p *Policy) filters() bool { return p.Sees != nil || len(p.Secrets) > 0 }

// disclose returns what a seat may know of the live state, of which whole is the image.
func (p *Policy) disclose(world *sim.World, whole *snapshot.Image, seat int) *snapshot.Image {
	part := backstage.Of(whole).Select(func(id snapshot.ID) bool {
		return p.Sees == nil || p.Sees(world, sim.Seat(seat), sim.EntityOf(id))
	}, p.Secrets...)
	// The generator would tell of all that has been drawn, and of all that will be.
	for clock := range part.Rows("sim.Clock") {
		for path, leaf := range clock.Value.Leaves() {
			if strings.HasPrefix(path, "Rand") {
				clear(leaf.Data)
			}
		}
	}
	return part
}
