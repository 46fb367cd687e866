package arena

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

var (
	gravity    = fixed.Int(40)
	fallSpeed  = fixed.Int(-20)
	speedLimit = fixed.BoxAround(fixed.Vec{}, fixed.V(30, 30)) // for several hits at once
)

// moveBodies applies gravity, and moves each body as far as the stage lets it.
func moveBodies(f *sim.Frame) {
	stage := TheStage.Get(f)
	for e, row := range editInPlay.All(f) {
		p, body := row.A, row.B
		// Whatever the state holds, nothing after these limits can overflow.
		body.Pos, body.Vel = stage.Bounds.Clamp(body.Pos), speedLimit.Clamp(body.Vel)

		// Moving at the step's mean velocity makes a jump as high at any tick rate.
		before := body.Vel.Y
		body.Vel.Y = before.Toward(fallSpeed, gravity.Mul(f.Dt()))
		rise := before.Add(body.Vel.Y).Mul(fixed.Half()).Mul(f.Dt())

		stage.slideX(body, body.Vel.X.Mul(f.Dt()))
		switch landed := stage.slideY(body, rise, p.Held.has(Down) && p.Phase == Free); {
		case !landed:
			Grounded.Remove(f, e)
		case !Grounded.Has(f, e):
			Grounded.Set(f, e)
			Looks.Mut(f, e).LandedAt = int32(f.Frame())
		}
	}
}

// slideX moves a body sideways, up to the first wall.
func (s *Stage) slideX(body *Body, dx fixed.Num) {
	box, allowed := body.Box(), dx
	for i := range s.Platforms {
		if p := &s.Platforms[i]; p.Solid && shareY(box, p.Box) {
			allowed = stopShort(allowed, p.Box.Max.X.Sub(box.Min.X), p.Box.Min.X.Sub(box.Max.X))
		}
	}
	body.Pos.X = body.Pos.X.Add(allowed)
	if allowed != dx {
		body.Vel.X = fixed.Num{}
	}
}

// slideY moves a body up to the first ceiling or down to the first floor, and
// reports whether it landed.
func (s *Stage) slideY(body *Body, dy fixed.Num, dropThrough bool) bool {
	box, allowed := body.Box(), dy
	oneWayHolds := dy.Sign() < 0 && !dropThrough
	for i := range s.Platforms {
		if p := &s.Platforms[i]; (p.Solid || oneWayHolds) && shareX(box, p.Box) {
			allowed = stopShort(allowed, p.Box.Max.Y.Sub(box.Min.Y), p.Box.Min.Y.Sub(box.Max.Y))
		}
	}
	body.Pos.Y = body.Pos.Y.Add(allowed)
	if allowed != dy {
		body.Vel.Y = fixed.Num{}
	}
	return allowed.Greater(dy)
}

// stopShort cuts a movement along one axis at an obstacle. back and forth are the
// movements that would just touch it from above and from below. Since the whole
// path is tested, no step is long enough to jump over a thin platform.
func stopShort(movement, back, forth fixed.Num) fixed.Num {
	switch {
	case back.Sign() <= 0:
		return movement.Max(back)
	case forth.Sign() >= 0:
		return movement.Min(forth)
	}
	return movement // part of the way through a one-way platform
}
