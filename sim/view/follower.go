package view

import (
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/sim"
)

// A follower is the observer of a world that keeps a roster true to a world.
type follower[T any] struct {
	*roster
	world   *sim.World
	query   *sim.Query1[T]
	options Options[T]
}

// Reached calls the roll.
func (f *follower[T]) Reached(jumped bool) {
	frame := f.world.Frame()
	// A damaged clock can be anywhere, so the difference may need 33 bits.
	ahead := int64(frame) - int64(f.frame)
	if jumped = jumped || ahead > 1 || frame < f.oldest; jumped {
		f.cut(frame)
	} else if ahead <= 0 {
		f.rewind(frame)
	}
	if int64(frame)-int64(f.oldest) > horizon {
		f.oldest = frame - horizon
	}
	f.frame = frame
	f.rollCall++

	answered := 0
	for e, component := range f.query.All(f.world) {
		l := f.find(e)
		if l == nil || jumped && l.birth.key != f.key(e, component) {
			l = f.admit(e, f.key(e, component))
		}
		l.seen = f.rollCall
		answered++
		if frame == f.onShow {
			l.from, l.hasFrom = f.pose(component), true
		}
	}
	if answered < f.living {
		f.buryAbsent()
	}
}

// Teleported notes a teleport in the step from the state last reached.
func (f *follower[T]) Teleported(e sim.Entity) {
	if l := f.find(e); l != nil {
		l.landed, l.snaps = f.frame+1, true
	}
}

// Settled puts the state last reached on show.
func (f *follower[T]) Settled(final int) {
	for e, component := range f.query.All(f.world) {
		l, to := f.find(e), f.pose(component)
		from := l.from
		if !l.hasFrom || l.landed > f.onShow {
			from = to
		}
		l.motion.next(f.smoothing, from, to, f.frame-f.onShow, l.shown && !l.snaps)
		l.from, l.hasFrom, l.snaps, l.shown = to, true, false, true
	}
	f.onShow, f.oldest = f.frame, max(f.oldest, final)
	if len(f.lives) > f.living {
		for _, l := range f.lives {
			if l.standing != alive {
				l.shown, l.hasFrom = false, false
			}
		}
		f.prune()
	}
}

func (f *follower[T]) key(e sim.Entity, component *T) uint64 {
	if f.options.Key != nil {
		return f.options.Key(e, component)
	}
	return backstage.Of(f.world).Fingerprint(e)
}

func (f *follower[T]) pose(component *T) (p Pose) {
	if f.options.Position != nil {
		at := f.options.Position(component)
		p.X, p.Y = at.X.Float64(), at.Y.Float64()
	}
	if f.options.Angle != nil {
		p.Angle = f.options.Angle(component).Float64()
	}
	return p
}
