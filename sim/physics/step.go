package physics

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// A step is the working memory of Step. Nothing in it is read by the next.
type step struct {
	*Space
	f      *sim.Frame
	sc     *scene
	allow  func(sim.View, Contact) bool
	solver solver.Solver

	tickRate int64
	substeps int
	substep  fixed.Num // in seconds

	movers  []mover
	driven  []*record  // the kinematic ones that move
	links   [][2]int32 // movers that must sleep together
	islands []sim.Entity

	previous, rows []contact
	lost           []*contact // of previous
	newcomers      []newcomer
	meetings       [32]meeting
	manifold       geom.Manifold

	joined []sim.Entity
	apart  []broad.Pair // of bodies that a joint keeps from colliding

	flights []flight
	airspace
}

// Step is the system that moves everything by one tick. If a frame takes two, their events add up.
func (s *Space) Step(f *sim.Frame) { s.step(f, nil) }

// StepWith returns a system like Step that asks before it lets two solid shapes collide,
// in every step in which they touch or nearly do. If allow says no they pass through each
// other, and their contact ends.
//
// allow must depend on its arguments alone, since it may be asked twice. It is not asked
// about bodies that sleep, nor by Move. Impulse is not yet known.
func (s *Space) StepWith(allow func(v sim.View, c Contact) bool) sim.System {
	return func(f *sim.Frame) { s.step(f, allow) }
}

func (s *Space) step(f *sim.Frame, allow func(sim.View, Contact) bool) {
	sc := s.scene.Get(f)
	st := &sc.step
	st.Space, st.f, st.sc, st.allow = s, f, sc, allow
	if st.substeps = s.options.Substeps; st.substeps == 0 {
		st.substeps = min((substepsSecond+f.TickRate()-1)/f.TickRate(), maxSubsteps)
	}
	st.tickRate, st.substep = int64(f.TickRate()), fixed.Ratio(1, st.substeps*f.TickRate())

	st.audit()
	st.loadContacts()
	// What is awake may touch what is not. Then that wakes, and this part starts over.
	for again := true; again; again = s.globals.Get(f).stirred {
		st.rouse()
		st.solver.Begin(st.substeps, st.substeps*f.TickRate())
		st.gatherBodies()
		st.gatherJoints()
		st.gatherContacts()
	}

	st.solver.Solve()
	st.admitEncounters()
	st.announceContacts()
	st.finishJoints()
	drowsy := st.moveBodies()
	st.stopTunnelling()
	st.haltCharacters()
	if drowsy {
		st.lull()
	}
	st.storeContacts()
}
