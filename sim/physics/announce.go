package physics

import "github.com/retick/retick/sim/physics/internal/geom"

// A newcomer is a contact that has not begun yet, and may in this step.
type newcomer struct {
	row      int
	a, b     *collider
	manifold geom.Manifold
	closing  int64
}

// announceContacts tells of what has begun and ended.
func (st *step) announceContacts() {
	for _, row := range st.lost {
		if row.status != nearing {
			st.ended.Append(st.f, row.public())
		}
	}
	for i := range st.newcomers {
		n := &st.newcomers[i]
		row := &st.rows[n.row]
		// Solid shapes that overlap as they leave each other have not met.
		leaving := n.closing < -sleepSpeed && !n.a.sensor && !n.b.sensor
		if row.status == nearing && row.impulses.Total == 0 && (leaving || n.manifold.Points[n.manifold.Deepest()].Gap > 0) {
			continue
		}
		c := describe(n.a, n.b, &n.manifold, n.closing)
		if row.status, c.Impulse = touching, row.impulse(n.a.body, n.b.body); c.Sensor {
			row.status = sensing
		}
		st.began.Append(st.f, c)
	}
}

func describe(a, b *collider, m *geom.Manifold, closing int64) Contact {
	c := Contact{
		A: a.body.entity, B: b.body.entity, ShapeA: a.entity, ShapeB: b.entity,
		Sensor: a.sensor || b.sensor, Speed: geom.Metres(closing),
	}
	c.locate(m)
	return c
}
