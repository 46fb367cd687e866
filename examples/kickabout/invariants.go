package kickabout

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

func allStayIn(v sim.View) error {
	if ball, _ := Space.Body(v, TheMatch.Get(v).Ball); !inside(v, ball.Position()) {
		return fmt.Errorf("the ball is through a wall, at %v", ball.Position())
	}
	for _, row := range OnPitch.All(v) {
		if !inside(v, row.B.Position()) {
			return fmt.Errorf("seat %d is through a wall, at %v", row.A.Seat, row.B.Position())
		}
	}
	return nil
}

// inside reports whether a point is within the walls. It does not ask physics, which it checks.
func inside(v sim.View, p fixed.Vec) bool {
	end := Left
	if p.X.Sign() > 0 {
		end = Right
	}
	if p = p.Abs(); p.X.Greater(pitch.X) {
		return p.X.LessEq(pitch.X.Add(goalDepth)) && p.Y.LessEq(mouth(v, end))
	}
	return p.Y.LessEq(pitch.Y) && p.X.Add(p.Y).LessEq(pitch.X.Add(pitch.Y).Sub(cornerCut))
}

func noGoalIsMissed(v sim.View) error {
	match := TheMatch.Get(v)
	ball, _ := Space.Body(v, match.Ball)
	// A contact can begin in the step after the one in which the shapes met.
	lastStep := ball.Velocity.Len().Mul(v.Dt())
	if match.Phase != Cheering && ball.Position().X.Abs().Sub(lastStep).Greater(pitch.X.Add(netDepth)) {
		return fmt.Errorf("the ball is in a net, at %v, and no goal was given", ball.Position())
	}
	return nil
}
