package physics

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// A Character is what Space.Move needs to walk a kinematic body about, and what it found on
// the way. It is plain data: keep it in a component, and start from NewCharacter.
//
// Up is against gravity. Without gravity, as in a game seen from above, everything is a wall.
//
// A character has a Contact with each dynamic body that it bumps, pushes or stands on, for as long
// as it keeps up with that. The Impulse leaves out its own push. It has no contacts with solid static
// or kinematic bodies, other characters among them: read Ground, Wall and Ceiling instead.
type Character struct {
	// Velocity is in metres a second. Set it to walk and to jump. Move adds gravity, times the
	// body's GravityScale, and takes away what runs into something. On the ground it is
	// relative to the ground, and level: a slope does not change the pace across the map.
	Velocity fixed.Vec

	// MaxSlope is the steepest ground, in radians up to 1.4 (80°). It slides off the rest.
	MaxSlope fixed.Num
	// StepHeight is the tallest step that it walks up, and keeps its feet down, in metres.
	StepHeight fixed.Num
	// Strength is the force with which it pushes dynamic bodies, in newtons. At 0 they are walls.
	Strength fixed.Num
	// Mass is in kilograms. A jump shares its momentum with a dynamic body overhead, so one of
	// the same mass halves its speed. At 0 any body stops a jump.
	Mass fixed.Num

	// Ground is the body that it stands on, GroundShape the shape, and Normal points out of
	// that. All are zero in the air.
	Ground, GroundShape sim.Entity
	Normal              fixed.Vec
	// Wall is the body that last stopped it sideways in this move, or null, and WallNormal
	// points out of that. Ceiling is the body that it hit its head on.
	Wall, Ceiling sim.Entity
	WallNormal    fixed.Vec

	// Drop lets it through one-way shapes. One step is enough for the one that it stands on.
	Drop bool

	// OnGround, OnWall and OnCeiling say whether Ground, Wall and Ceiling are set.
	OnGround, OnWall, OnCeiling bool
	// Crushed says that it is stuck inside something, or that a moving body ran over it
	// because it had nowhere to go.
	Crushed bool
}

// NewCharacter returns a character that suits a person: it walks up slopes of 50° and steps of
// 0.3 m, and pushes with 50 N, which is enough for a crate of 8 kg. Its mass is 20 kg, in
// keeping with that.
func NewCharacter() Character {
	return Character{
		MaxSlope: fixed.Pi().MulInt(50).DivInt(180), StepHeight: fixed.Ratio(3, 10),
		Strength: fixed.Int(50), Mass: fixed.Int(20),
	}
}

var (
	slopes      = span{most: fixed.Ratio(14, 10)}
	stepHeights = upTo(100, " m")
)

// Move takes a character one step on, and keeps 1 cm between it and all that is solid. Call it
// once a step for each: after setting the velocities of platforms, and before Step.
//
// The body must be kinematic, with one solid shape and any sensors. Move gives it the velocity
// that takes it where it should go, and Step moves it and stops it again. If Move returns an
// error, it has changed nothing.
//
// Step reports the dynamic bodies that it met in Began and Ended. Static and kinematic ones appear
// only in the character's Ground, Wall and Ceiling.
func (s *Space) Move(f *sim.Frame, e sim.Entity, c *Character) error {
	sc := s.scene.Get(f)
	r := sc.liveBody(f, e)
	if r == nil {
		return errNoBody(e)
	}
	self, err := r.figure(f)
	if err != nil {
		return refusal(fmt.Errorf("body %v cannot be a character: %w", e, err))
	}
	body, _ := s.bodies.Get(f, e)
	w := &sc.walker
	w.begin(s, f, self, c, body.GravityScale)
	w.move()

	velocity := boundedVelocity(w.at.Metres().MulInt(f.TickRate()))
	if velocity != body.Velocity || !body.Spin.IsZero() { // one that stands still may sleep
		b := s.Mut(f, e)
		b.Velocity, b.Spin = velocity, fixed.Num{}
	}
	// A move that is cut short may end inside something, so what no velocity can do is done at once.
	if excess := w.at.Sub(geom.Point(velocity.Scale(f.Dt()))); excess.Span() > hair {
		body, _ = s.bodies.Get(f, e)
		body.position = positions.clampVec(positions.clampVec(body.position).Add(excess.Metres()))
		s.commit(f, sc, r, &body)
	}
	if !velocity.IsZero() {
		s.walked.Append(f, e)
	}
	return nil
}

// figure returns the one solid shape of a kinematic body.
func (r *record) figure(v sim.View) (figure *collider, err error) {
	if r.kind != KinematicKind {
		return nil, fmt.Errorf("it is %v, and must be kinematic", r.kind)
	}
	count := 0
	for c := r.first; c != nil; c = c.next {
		if !c.shape.Sensor && v.Alive(c.entity) {
			figure = c
			count++
		}
	}
	if count != 1 {
		return nil, fmt.Errorf("it has %d solid shapes, and must have one", count)
	}
	return figure, nil
}

// haltCharacters stops the bodies that Move set going. Were they to keep their velocities, one
// character would take another for a moving wall, and be pushed along by it for ever.
func (st *step) haltCharacters() {
	for _, e := range st.walked.Take(st.f) {
		if b := st.bodies.Mut(st.f, e); b != nil && b.kind == KinematicKind {
			b.Velocity = fixed.Vec{}
		}
	}
}

// A walker is the working memory of Move. Its points are relative to the body's origin.
type walker struct {
	*Character
	space *Space
	f     *sim.Frame
	sc    *scene
	self  *collider

	hull     geom.Hull
	size     int64    // of the hull's box, the longer way
	at       geom.Vec // how far it has got
	velocity geom.Vec
	spent    geom.Vec // the part of its own move that it made to keep ahead of something
	carried  geom.Vec // the velocity of the ground that it set out from
	pull     int64    // the speed that gravity takes in a step

	lastWall, lastCeiling sim.Entity // of the move before

	up, right  geom.Vec
	level      int64 // the least that the normal of ground has of up
	stepHeight int64

	ground    touch
	obstacles []obstacle
	shoves    []shove
	sweep     geom.Sweep
}

// begin takes in a character, with bounds on all of it, and lets it fall for a step.
func (w *walker) begin(s *Space, f *sim.Frame, self *collider, c *Character, gravityScale fixed.Num) {
	w.Character, w.space, w.f, w.sc, w.self = c, s, f, s.scene.Get(f), self
	w.at, w.spent, w.ground = geom.Vec{}, geom.Vec{}, touch{}
	w.hull.Place(&self.local, geom.Vec{}, self.body.rotation)
	low, high := w.hull.Bounds()
	w.size = max(high.X-low.X, high.Y-low.Y)

	gravity := s.Gravity(f)
	w.up = geom.Direction(gravity.Normalize()).Neg()
	w.right = w.up.Perp().Neg()
	// A slope of just the limit must not come and go with rounding.
	w.level = geom.Rotation(slopes.clamp(c.MaxSlope)).X - geom.One>>12
	w.stepHeight = geom.Length(stepHeights.clamp(c.StepHeight))
	fall := product(gravity, gravityScale).Scale(f.Dt())
	w.velocity = geom.Point(boundedVelocity(boundedVelocity(c.Velocity).Add(fall)))
	w.pull = max(-geom.Point(boundedVelocity(fall)).Along(w.up), 0)
}

// perStep returns how far a velocity goes in a step.
func (w *walker) perStep(velocity geom.Vec) geom.Vec {
	return geom.Point(velocity.Metres().DivInt(w.f.TickRate()))
}

// stride returns the move that the character has yet to make by itself.
func (w *walker) stride() geom.Vec { return w.perStep(w.velocity).Sub(w.spent) }

// move lets the world take its step first, and then the character.
func (w *walker) move() {
	stood := w.OnGround
	w.lastWall, w.lastCeiling = w.Wall, w.Ceiling
	w.Wall, w.Ceiling, w.WallNormal = sim.Entity{}, sim.Entity{}, fixed.Vec{}
	w.gather()
	w.escape()
	if stood {
		w.land(w.stepHeight + 2*skin)
	}
	w.carried = w.ride()
	w.allowForRebounds()

	leaving := w.velocity.Along(w.up) > 0
	if w.Drop && w.ground.found() && w.ground.shape.OneWay {
		leaving = true
		w.ground.ignored = true
		w.advance(w.up.Times(-skin - 2*geom.Slop))
	}
	for i := range w.obstacles {
		w.obstacles[i].ignored = w.Drop && w.obstacles[i].shape.OneWay
	}
	stood = w.ground.found()
	if stood && !leaving {
		w.walk(w.stride().Along(w.right))
	} else {
		w.fall()
	}
	if w.ground.found() {
		w.encounter(w.ground)
	}
	w.noteNeighbours()

	// Its velocity is relative to the ground only while it is on that.
	switch {
	case stood && !w.ground.found():
		w.velocity = w.velocity.Add(w.carried)
	case !stood && w.ground.found():
		w.velocity = w.velocity.Sub(w.groundVelocity())
	}
	w.report()
}

func (w *walker) report() {
	w.Ground, w.GroundShape, w.Normal = sim.Entity{}, sim.Entity{}, fixed.Vec{}
	if g := w.ground; g.found() {
		w.Ground, w.GroundShape, w.Normal = g.body.entity, g.entity, g.normal.Normal()
		w.velocity = w.right.Times(w.velocity.Along(w.right))
	}
	w.Velocity = w.velocity.Metres()
	w.OnGround, w.OnWall, w.OnCeiling = !w.Ground.IsNull(), !w.Wall.IsNull(), !w.Ceiling.IsNull()
	w.Character = nil // it points into the state
}
