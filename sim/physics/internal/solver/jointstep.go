package solver

import "github.com/retick/retick/sim/physics/internal/geom"

// In a substep a joint mends 3/16 of its error, and loses 1/16 of its impulse. That makes it a
// heavily damped spring of about a quarter of the substep rate. Much stiffer, and one pass a
// substep no longer keeps a long chain from shaking itself apart.
func mending(gap int64) int64      { return (gap*3 + 8) >> 4 }
func softened(impulse int64) int64 { return impulse - impulse>>4 }

// maxLockGap has a joint that is far from whole mend at 20 m/s.
const maxLockGap = 20 * geom.Metre * 16 / 3

// widestGap allows for the gap that a load opens, or a great one would pull a joint ever further
// apart. Allowing much more would have a long mend feed on its own impulse.
func widestGap(load int64) int64 { return maxLockGap + speedOf(load)/2 }

// kick gives the second body an impulse, and the first its opposite. The twists are that
// impulse times each body's yield.
func kick(a, b *Motion, share, x, y, twistA, twistB int64) {
	x, y = speedOf(x), speedOf(y)
	backX, backY := fine(share*x), fine(share*y)
	a.set(int64(a.X)-backX, int64(a.Y)-backY, int64(a.Turn)-fine(twistA))
	b.set(int64(b.X)+x-backX, int64(b.Y)+y-backY, int64(b.Turn)+fine(twistB))
}

func speedOf(impulse int64) int64 {
	const excessBits = fineBits - geom.LengthBits
	return (impulse + 1<<excessBits/2) >> excessBits
}

// A joint leaves no motion faster than this, so that a contact's sums cannot overflow.
const maxJointSpeed = 512 * geom.Metre

func (m *Motion) set(x, y, turn int64) {
	const most = maxJointSpeed
	if uint64((x+most)|(y+most)|(turn+most)) >= 2*most {
		x, y, turn = max(min(x, most), -most), max(min(y, most), -most), max(min(turn, most), -most)
	}
	m.X, m.Y, m.Turn = int32(x), int32(y), int32(turn)
}

func (m *Motion) spin(by int64) { m.Turn = int32(bound(int64(m.Turn)+by, maxJointSpeed)) }

// start readies the joints for the first substep.
func (js *jointSet) start() {
	js.brace()
	for i := range js.all {
		j := &js.all[i]
		j.a.give, j.b.give = fine(j.share*js.poses[j.a.pose].give), fine((geom.One-j.share)*js.poses[j.b.pose].give)
	}
	js.aim()
}

// aim readies the joints for where their bodies are.
func (js *jointSet) aim() {
	for i := range js.all {
		j := &js.all[i]
		a, b := &js.poses[j.a.pose], &js.poses[j.b.pose]
		if j.pinned {
			j.aimPin(a, b, js.rate)
		}
		if j.first != j.end {
			j.aimLines(js.lines[j.first:j.end], a, b, js.rate)
		}
	}
}

// warm applies the impulses of the last substep.
func (js *jointSet) warm(motions []Motion) {
	for i := range js.all {
		j := &js.all[i]
		var linear geom.Vec
		var twistA, twistB int64
		if p := &j.pin; j.pinned {
			linear, twistA, twistB = p.impulse, p.yieldA.Dot(p.impulse), p.yieldB.Dot(p.impulse)
		}
		for k := j.first; k < j.end; k++ {
			l := &js.lines[k]
			linear, twistA, twistB = linear.Add(l.linear()), twistA+l.yieldA*l.impulse, twistB+l.yieldB*l.impulse
		}
		kick(&motions[j.a.slot], &motions[j.b.slot], j.share, linear.X, linear.Y, twistA, twistB)
	}
}

// push solves the joints, and has them mend their errors.
func (js *jointSet) push(motions []Motion) {
	for i := range js.all {
		j := &js.all[i]
		a, b := &motions[j.a.slot], &motions[j.b.slot]
		if j.pinned {
			j.pin.solve(a, b, j.share, true)
		}
		for k := j.first; k < j.end; k++ {
			js.lines[k].solve(a, b, j.share, true)
		}
	}
}

// relax turns the joints with their bodies after a move, and solves them without any push.
func (js *jointSet) relax(motions, moved []Motion) {
	js.advance(moved)
	js.aim()
	for i := range js.all {
		j := &js.all[i]
		a, b := &motions[j.a.slot], &motions[j.b.slot]
		if j.pinned {
			j.pin.solve(a, b, j.share, false)
			j.pulled = j.pulled.Add(j.pin.impulse)
		}
		for k := j.first; k < j.end; k++ {
			l := &js.lines[k]
			l.solve(a, b, j.share, false)
			j.pulled, l.twisted = j.pulled.Add(l.linear()), l.twisted+coarse(l.twist*l.impulse)
		}
	}
}
