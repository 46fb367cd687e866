package solver

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// A pose is how far a body with joints has moved since the step began. The first stands for
// all that are at rest.
type pose struct {
	shift, rotation geom.Vec
	angle           fixed.Num

	travel  geom.Vec // the sum of its velocities in each substep
	turn    int64    // and of its turns
	turning fixed.Num
	slot    int32

	tension int64 // the sum of its pins' outward impulses, each times its arm
	give    int64 // how much it turns for its joints, as a share of what its inertia would have
}

var unturned = geom.Vec{X: geom.One}

func (js *jointSet) poseOf(b *Body) int32 {
	if b.slot != 0 && js.posed[b.slot] == 0 {
		js.posed[b.slot] = int32(len(js.poses))
		js.poses = append(js.poses, pose{rotation: unturned, turning: turningOf(b.turning), slot: b.slot})
	}
	return js.posed[b.slot]
}

func turningOf(turning int64) fixed.Num { return fixed.FromRaw(turning << (32 - coefficientBits)) }

// brace makes a body harder for its joints to turn if they pull it taut. A taut link snaps back
// into line, and if that takes less than a few substeps it overshoots further each time.
func (js *jointSet) brace() {
	for i := range js.poses {
		p := &js.poses[i]
		if p.give = geom.One; p.tension <= 0 {
			continue
		}
		// This is the square of the phase by which it swings in a substep. Past 4 it is unstable.
		swing := Product(Product(geom.Metres(p.tension).Mul(js.substep), p.turning), p.turning)
		if swing.Greater(fixed.One()) {
			p.give = fixed.One().Div(swing).Raw() >> (32 - fineBits)
		}
	}
}

// advance moves the bodies by a substep.
func (js *jointSet) advance(moved []Motion) {
	substep := js.substep.Raw()
	for i := 1; i < len(js.poses); i++ {
		p := &js.poses[i]
		m := &moved[p.slot]
		p.travel, p.turn = geom.Vec{X: p.travel.X + int64(m.X), Y: p.travel.Y + int64(m.Y)}, p.turn+int64(m.Turn)
		p.shift = geom.Vec{X: (p.travel.X*substep + 1<<31) >> 32, Y: (p.travel.Y*substep + 1<<31) >> 32}
		p.angle = fixed.FromRaw(p.turn * substep >> geom.LengthBits).Mul(p.turning)

		// Below an eighth of a radian, a short series is good to 3e-7.
		if a := p.angle.Raw() >> (32 - fineBits); geom.Abs(a) < geom.One/8 {
			half := a * a >> (fineBits + 1)
			third := half * (geom.One / 3) >> fineBits
			p.rotation = geom.Vec{X: geom.One - half + half*third>>(fineBits+1), Y: a - a*third>>fineBits}
		} else {
			p.rotation = geom.Rotation(p.angle)
		}
	}
}
