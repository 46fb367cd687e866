package kickabout

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// The layers.
const (
	wallLayer uint32 = 1 << iota // with posts and spinners; a shape is in it by default
	ballLayer
	playerLayer
	netLayer
)

var (
	pitch     = fixed.V(12, 7) // half its size, between the goal lines
	cornerCut = fixed.Int(2)   // so that the ball cannot hide in a corner
	goalDepth = fixed.Must("2.5")
	netDepth  = fixed.Must("1.4")

	usualMouth  = fixed.Must("2.8")
	narrowMouth = fixed.Must("1.5")

	ballRadius = fixed.Must("0.35")
	ballShape  = made(physics.Circle(ballRadius), ballLayer, "0.75")
	postShape  = made(physics.Circle(fixed.Must("0.2")), wallLayer, "0.9")

	spinnerSpot  = vec("0", "4.2")
	spinnerShape = made(physics.Capsule(fixed.V(-1, 0), fixed.V(1, 0), fixed.Must("0.18")), wallLayer, "0.9")
)

// made returns a shape in a layer, with a restitution.
func made(shape physics.Shape, layer uint32, restitution string) physics.Shape {
	shape.Layers, shape.Restitution, shape.Friction = layer, fixed.Must(restitution), fixed.Must("0.15")
	return shape
}

// There is no gravity, and damping stands in for the grass.
func ballBody() physics.Body {
	b := physics.Dynamic(fixed.Vec{})
	b.Damping, b.SpinDamping, b.Bullet = fixed.Must("0.7"), fixed.One(), true
	return b
}

// Pitch returns the pitch from goal line to goal line. The goals are behind those.
func Pitch() fixed.Box { return fixed.BoxAround(fixed.Vec{}, pitch) }

// GoalBox returns the goal that a team defends, from its line to the wall behind its net.
func GoalBox(v sim.View, team Team) fixed.Box {
	post := mouth(v, team)
	a, b := team.turn(fixed.Vec{X: pitch.X.Neg(), Y: post}), team.turn(fixed.Vec{X: pitch.X.Add(goalDepth).Neg(), Y: post.Neg()})
	return fixed.Box{Min: a.Min(b), Max: a.Max(b)}
}

// mouth returns half the width of the goal that a team defends.
func mouth(v sim.View, team Team) fixed.Num {
	if outnumbered(v, team) {
		return narrowMouth
	}
	return usualMouth
}

// buildPitch makes the left half, and the same turned round for the right.
func buildPitch(f *sim.Frame) {
	var outline []fixed.Vec
	for _, team := range []Team{Left, Right} {
		line, back, post := pitch.X.Neg(), pitch.X.Add(goalDepth).Neg(), mouth(f, team)
		near, top := line.Add(cornerCut), pitch.Y.Sub(cornerCut)
		for _, corner := range []fixed.Vec{
			{X: near, Y: pitch.Y}, {X: line, Y: top},
			{X: line, Y: post}, {X: back, Y: post}, {X: back, Y: post.Neg()}, {X: line, Y: post.Neg()},
			{X: line, Y: top.Neg()}, {X: near, Y: pitch.Y.Neg()},
		} {
			outline = append(outline, team.turn(corner))
		}
		buildGoal(f, team)
		buildSpinner(f, team.turn(spinnerSpot))
	}
	physics.Must(Space.Spawn(f, physics.Static(fixed.Vec{}), physics.Loop(outline...)...))
}

func buildGoal(f *sim.Frame, team Team) {
	half := mouth(f, team)
	behind := func(depth, y fixed.Num) fixed.Vec { return team.turn(fixed.Vec{X: pitch.X.Add(depth).Neg(), Y: y}) }
	for _, y := range []fixed.Num{half, half.Neg()} {
		physics.Must(Space.Spawn(f, physics.Static(behind(fixed.Num{}, y)), postShape))
	}

	// The sensor begins a ball's width back, so the ball meets it when wholly over the line.
	front := ballRadius.MulInt(2)
	sensor := physics.Box(goalDepth.Sub(front), half.MulInt(2))
	sensor.Sensor, sensor.Ignores = true, ^ballLayer
	goal := physics.Must(Space.Spawn(f, physics.Static(behind(goalDepth.Add(front).DivInt(2), fixed.Num{})), sensor))
	Goals.Set(f, goal, Goal{Defender: team})

	hangNet(f, behind(netDepth, half), behind(netDepth, half.Neg()))
}

// hangNet hinges links into a line between two hooks, with elastic at each end so that it can bulge.
func hangNet(f *sim.Frame, from, to fixed.Vec) {
	const links = 6
	var world, last sim.Entity
	spring := physics.Spring{Hertz: fixed.Int(5), Damping: fixed.Half()}
	knot := func(i int) fixed.Vec { return from.Lerp(to, fixed.Ratio(2*i+1, 2*links+2)) }
	for i := range links {
		a, b := knot(i), knot(i+1)
		body, reach := physics.Dynamic(a.Add(b).DivInt(2)), b.Sub(a).DivInt(2)
		body.Damping, body.SpinDamping = fixed.Int(6), fixed.Int(6)
		shape := physics.Capsule(reach.Neg(), reach, fixed.Must("0.08"))
		shape.Layers, shape.Ignores = netLayer, playerLayer|netLayer // nobody gets tangled
		link := physics.Must(Space.Spawn(f, body, shape))
		Nets.Set(f, link)
		if i == 0 {
			physics.Must(Space.Join(f, physics.Elastic(world, link, from, a, spring)))
		} else {
			physics.Must(Space.Join(f, physics.Revolute(last, link, a)))
		}
		last = link
	}
	physics.Must(Space.Join(f, physics.Elastic(world, last, to, knot(links), spring)))
}

// buildSpinner makes a paddle that bats the ball. Its motor is weak enough for a player to hold it.
func buildSpinner(f *sim.Frame, at fixed.Vec) {
	paddle := physics.Must(Space.Spawn(f, physics.Dynamic(at), spinnerShape))
	Spinners.Set(f, paddle)
	hinge := physics.Revolute(sim.Entity{}, paddle, at)
	hinge.Motor = physics.Motor{Speed: fixed.Int(3), Force: fixed.Int(8)}
	physics.Must(Space.Join(f, hinge))
}
