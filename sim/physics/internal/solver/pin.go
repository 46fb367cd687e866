package solver

import (
	"math/bits"

	"github.com/retick/retick/sim/physics/internal/geom"
)

// A pin keeps two anchors together, along both axes at once.
type pin struct {
	leverA, leverB geom.Vec // an anchor's velocity for each unit of turn
	yieldA, yieldB geom.Vec // turn for each unit of impulse
	xx, xy, yy     int64    // impulse for each unit of velocity
	gap            geom.Vec
	impulse        geom.Vec
}

// aimPin readies the pin for where the bodies are.
func (j *joint) aimPin(a, b *pose, rate int64) {
	p := &j.pin
	const unit = 1 << (2 * coarseBits)

	arm := j.a.arm.Turned(a.rotation)
	apart := j.offset.Sub(a.shift).Sub(arm)
	lever := geom.Vec{X: j.a.lever(-arm.Y), Y: j.a.lever(arm.X)}
	yield := lever.Times(j.a.give)
	p.leverA, p.yieldA = lever, yield
	xx, xy, yy := unit+lever.X*yield.X, lever.X*yield.Y, unit+lever.Y*yield.Y

	arm = j.b.arm.Turned(b.rotation)
	apart = apart.Add(b.shift).Add(arm)
	if p.gap = (geom.Vec{X: apart.X * rate, Y: apart.Y * rate}); beyond(p.gap, maxLockGap) {
		p.gap = boundVec(p.gap, widestGap(p.impulse.Span()))
	}
	lever = geom.Vec{X: j.b.lever(-arm.Y), Y: j.b.lever(arm.X)}
	yield = lever.Times(j.b.give)
	p.leverB, p.yieldB = lever, yield
	xx, xy, yy = xx+lever.X*yield.X, xy+lever.X*yield.Y, yy+lever.Y*yield.Y

	// The matrix and then its determinant are cut to their top bits, so that one division inverts it.
	drop := bits.Len64(uint64(xx+yy)) - 31
	xx, xy, yy = xx>>(drop&63), xy>>(drop&63), yy>>(drop&63)
	determinant := uint64(max(xx*yy-xy*xy, 1<<31))
	more := bits.Len64(determinant) - 32
	inverse, shift := int64(1<<62/(determinant>>(more&63))), (drop+more+62-2*coarseBits-fineBits)&63
	p.xx, p.xy, p.yy = yy*inverse>>shift, -xy*inverse>>shift, xx*inverse>>shift
}

// times returns the impulse that would give the anchors some velocity, in the product of the scales.
func (p *pin) times(x, y int64) geom.Vec { return geom.Vec{X: p.xx*x + p.xy*y, Y: p.xy*x + p.yy*y} }

func (p *pin) solve(a, b *Motion, share int64, pushing bool) {
	x := int64(b.X) - int64(a.X) + coarse(p.leverB.X*int64(b.Turn)-p.leverA.X*int64(a.Turn))
	y := int64(b.Y) - int64(a.Y) + coarse(p.leverB.Y*int64(b.Turn)-p.leverA.Y*int64(a.Turn))
	if pushing {
		x, y = x+mending(p.gap.X), y+mending(p.gap.Y)
	}
	excess := p.times(x, y)
	x, y = p.impulse.X-excess.X>>geom.LengthBits, p.impulse.Y-excess.Y>>geom.LengthBits
	if pushing {
		x, y = softened(x), softened(y)
	}
	if beyond(geom.Vec{X: x, Y: y}, maxJointImpulse) {
		x, y = bound(x, maxJointImpulse), bound(y, maxJointImpulse)
	}
	change := geom.Vec{X: x - p.impulse.X, Y: y - p.impulse.Y}
	p.impulse = geom.Vec{X: x, Y: y}

	// This is kick, which is too long to be inlined.
	turnA, turnB := int64(a.Turn)-p.yieldA.Along(change), int64(b.Turn)+p.yieldB.Along(change)
	x, y = speedOf(change.X), speedOf(change.Y)
	backX, backY := fine(share*x), fine(share*y)
	a.set(int64(a.X)-backX, int64(a.Y)-backY, turnA)
	b.set(int64(b.X)+x-backX, int64(b.Y)+y-backY, turnB)
}

// exclude takes from a line all that the pin would undo.
func (p *pin) exclude(l *line, j *joint) {
	// With a long arm so little is left of the line that the first round's error would swamp it.
	const longArm = 16 << coarseBits
	for again := p.leverA.Span()+p.leverB.Span() > longArm; ; again = false {
		const excessBits = 2*coarseBits - fineBits
		part := p.times(
			(l.direction.X<<coarseBits+p.leverA.X*l.yieldA+p.leverB.X*l.yieldB)>>excessBits,
			(l.direction.Y<<coarseBits+p.leverA.Y*l.yieldA+p.leverB.Y*l.yieldB)>>excessBits,
		)
		part = geom.Vec{X: fine(part.X), Y: fine(part.Y)}
		l.direction, l.gap = l.direction.Sub(part.Times(1<<coarseBits)), l.gap-p.gap.Along(part)
		l.setLevers(j, l.leverA-p.leverA.Along(part), l.leverB-p.leverB.Along(part))
		if !again {
			return
		}
	}
}
