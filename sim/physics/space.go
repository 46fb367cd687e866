package physics

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// Options adjust a Space. The zero value suits most games.
type Options struct {
	// Substeps is how many parts the solver cuts a step into, up to 64. Unset, it makes
	// 240 a second: 4 at 60 Hz. More give stiffer stacks and joints, and cost more.
	Substeps int

	// NoSleep keeps dynamic bodies awake however long they rest.
	NoSleep bool
}

// A Space is a game's physics. Like any handle it is immutable, and works in every
// world of the game.
type Space struct {
	options Options

	bodies  *sim.ComponentHandle[Body]
	shapes  *sim.ComponentHandle[Shape]
	joints  *sim.ComponentHandle[Joint]
	awake   *sim.TagHandle
	globals sim.ResourceHandle[globals]
	// A contact is in the first table while one of its bodies is awake. The second is
	// written only when something wakes or falls asleep.
	contacts, resting sim.TableHandle[contact]

	allBodies, awakeBodies *sim.Query1[Body]
	allShapes              *sim.Query1[Shape]
	allJoints              *sim.Query1[Joint]

	scene        sim.CacheHandle[scene]
	began, ended sim.ScratchHandle[Contact]
	broken       sim.ScratchHandle[Breakage]
	walked       sim.ScratchHandle[sim.Entity] // by Move, for the next Step
	encounters   sim.ScratchHandle[encounter]  // likewise
}

type globals struct {
	gravity fixed.Vec
	// If the world has fewer than this, the game has despawned some behind physics' back.
	census census
	// stirred says that a body has been woken, and the rest of its island not yet.
	stirred bool
}

type census struct{ bodies, shapes, joints int32 }

// Declare gives a game physics. List its Step among the game's systems.
func Declare(r *sim.Rules, options Options) *Space {
	if options.Substeps < 0 || options.Substeps > maxSubsteps {
		panic(fmt.Sprintf("physics: Substeps is %d: leave it unset, or choose from 1 to %d", options.Substeps, maxSubsteps))
	}
	s := &Space{options: options}
	sim.Extend(r, s)
	s.bodies = sim.Component[Body](r, sim.Named("physics.Body"))
	s.shapes = sim.Component[Shape](r, sim.Named("physics.Shape"))
	s.joints = sim.Component[Joint](r, sim.Named("physics.Joint"))
	s.awake = sim.Tag(r, "physics.Awake")
	s.globals = sim.Resource[globals](r, sim.Named("physics.Space"))
	s.contacts = sim.Table[contact](r, sim.Named("physics.Contacts"))
	s.resting = sim.Table[contact](r, sim.Named("physics.RestingContacts"))

	s.allBodies, s.awakeBodies = sim.Join1(s.bodies.Read()), sim.Join1(s.bodies.Write(), s.awake.Required())
	s.allShapes, s.allJoints = sim.Join1(s.shapes.Read()), sim.Join1(s.joints.Read())

	s.scene = sim.Cache(r, s.survey)
	s.began, s.ended, s.broken = sim.Scratch[Contact](r), sim.Scratch[Contact](r), sim.Scratch[Breakage](r)
	s.walked, s.encounters = sim.Scratch[sim.Entity](r), sim.Scratch[encounter](r)
	return s
}

// Of returns a game's physics, or nil if it has none.
func Of(game *sim.Game) *Space {
	s, _ := sim.ExtensionOf[*Space](game.Rules)
	return s
}

// Gravity returns the acceleration of a falling body. It is zero until it is set.
func (s *Space) Gravity(v sim.View) fixed.Vec { return s.globals.Get(v).gravity }

// SetGravity sets gravity, in metres a second squared: (0, -10) on Earth. A change
// wakes every body.
func (s *Space) SetGravity(f *sim.Frame, gravity fixed.Vec) {
	if gravity != s.Gravity(f) {
		s.globals.Mut(f).gravity = gravity
		s.wakeAll(f)
	}
}

// Must returns what Spawn, Attach or Join made, and panics if it was refused. It is
// for shapes written in the code. Those that come from a file need their error handled.
func Must(e sim.Entity, err error) sim.Entity {
	if err != nil {
		panic(err)
	}
	return e
}
