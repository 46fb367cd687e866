package view

import (
	"cmp"
	"iter"
	"math"
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/sim"
)

const defaultHalfLife = 50 * time.Millisecond

// Options adjust a layer of entities that have a T. Each is optional.
type Options[T any] struct {
	// Position and Angle say where an entity is, and how it is turned in radians.
	Position func(*T) fixed.Vec
	Angle    func(*T) fixed.Num

	// Key says which entities that enter the layer in a step are the same one when the
	// step is run again. By default all their components must be alike. Give a key, such as
	// the owner and the kind, to keep an entity whose place of birth is corrected. It must
	// tell apart all that you choose a sprite by.
	Key func(sim.Entity, *T) uint64

	// HalfLife is the time in which half of a correction fades: 50 ms unless set. If it is
	// negative, corrections show at once.
	HalfLife time.Duration

	// Teleport is a distance. A longer move in one step, or a longer correction, is taken
	// for a teleport. Unset, only sim.Frame.Teleported makes one.
	Teleport float64
}

// An ID stands for one entity of one layer, whatever a rollback does. It is never 0.
type ID uint64

// A Sprite is an entity, and where to draw it.
type Sprite struct {
	ID     ID
	Entity sim.Entity // by which to read its components, until the next tick
	Pose
}

// A Change is news of a sprite, with its pose in the last state that showed it.
type Change struct {
	Kind ChangeKind
	Sprite
}

// A ChangeKind is what happened to a sprite.
type ChangeKind uint8

// The kinds of change.
const (
	Vanished   ChangeKind = iota + 1 // its Entity is the one last reported, and may now be another's
	Appeared                         // for the first time, or because a rollback undid its end
	Renumbered                       // it has another Entity, which matters only if you keep that
)

// A Layer follows the entities that have a component. Its zero value is not usable.
type Layer struct {
	roster roster
	stop   func()
}

// NewLayer follows the entities of a world that have a component and pass the filters, as
// in NewLayer(world, Shots.Read(), options). Make it before the first tick: it takes a
// rollback to before its own beginning for a jump.
func NewLayer[T any](world *sim.World, component sim.Access[T], options Options[T], filters ...sim.Filter) *Layer {
	l := &Layer{roster: roster{takenBack: map[birth]*life{}}}
	l.roster.smoothing.teleport = cmp.Or(max(options.Teleport, 0), math.Inf(1))
	if halfLife := cmp.Or(options.HalfLife, defaultHalfLife); halfLife > 0 {
		l.roster.smoothing.decay = math.Exp2(-1 / (halfLife.Seconds() * float64(world.TickRate())))
	}
	l.stop = backstage.Of(world).Observe(&follower[T]{roster: &l.roster, world: world, query: sim.Join1(component, filters...), options: options})
	return l
}

// Close stops following the world, which then no longer pays for the layer.
func (l *Layer) Close() { l.stop() }

// Changes yields how the layer differs from what Changes last told of it: first all that
// vanished, then the rest. An entity that came and went in between is not mentioned.
func (l *Layer) Changes() iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, life := range l.roster.lives {
			if was := life.reported; !life.shown && !was.IsNull() {
				life.reported = sim.Entity{}
				if !yield(Change{Vanished, Sprite{life.id, was, life.motion.to}}) {
					return
				}
			}
		}
		for _, life := range l.roster.lives {
			if life.shown && life.reported != life.entity {
				kind := Renumbered
				if life.reported.IsNull() {
					kind = Appeared
				}
				life.reported = life.entity
				if !yield(Change{kind, Sprite{life.id, life.entity, life.motion.to}}) {
					return
				}
			}
		}
	}
}

// All yields each sprite by ascending ID, an order that no rollback shuffles. blend runs
// from 0, for the tick before the last, to 1, for the last: session.Driver.Blend gives it.
func (l *Layer) All(blend float64) iter.Seq[Sprite] {
	return func(yield func(Sprite) bool) {
		at := l.roster.smoothing.instant(blend)
		for _, life := range l.roster.lives {
			if life.shown && !yield(Sprite{life.id, life.entity, life.motion.pose(at)}) {
				return
			}
		}
	}
}

// Find returns the sprite of one entity, for a camera perhaps, and whether it has one.
func (l *Layer) Find(e sim.Entity, blend float64) (Sprite, bool) {
	life := l.roster.find(e)
	if life == nil || !life.shown {
		return Sprite{}, false
	}
	return Sprite{life.id, e, life.motion.pose(l.roster.smoothing.instant(blend))}, true
}
