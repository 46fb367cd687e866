package authority

import "slices"

// loadBacklog is how much a link may hold, and still be given more of the objects that were there.
const loadBacklog = 4 * partBytes

// A told is an item that waits for the end of the tick.
type told struct {
	item
	only *visitor // nil for everyone
}

func (r *Room) tell(i item) { r.told = append(r.told, told{item: i}) }

func (r *Room) tellOnly(v *visitor, i item) { r.told = append(r.told, told{i, v}) }

func (r *Room) tellOfBurials(v *visitor) {
	for o := range inOrder(r.scene) {
		if o.Destroyed {
			r.tellOnly(v, item{Topic: buried, Object: o.state()})
		}
	}
}

// deliver sends each visitor its news, and lets go of those who have left.
func (r *Room) deliver() {
	for v := range inOrder(r.visitors) {
		p := parcel{room: r, to: v}
		for _, t := range r.told {
			// A visitor hears what is for everyone from its welcome on, and until it is dismissed.
			if t.only == v {
				v.listening = v.listening && t.Topic != dismissed || t.Topic == welcomed
			}
			if t.only == v || t.only == nil && v.listening && v.wants(&t.item) {
				p.add(t.item)
			}
		}
		for v.loading && !v.gone && !p.failed && v.link.Backlog() < loadBacklog {
			p.addFormer()
		}
		p.send()
		if v.link.Flush(); v.gone {
			delete(r.visitors, v.number)
			r.hub.Detach(v.shared)
			r.ended = append(r.ended, v.link)
		}
	}
	r.told = slices.Delete(r.told, 0, len(r.told))
}

// wants reports whether an item for everyone is for this visitor. An observer has no id.
func (v *visitor) wants(i *item) bool {
	switch i.Topic {
	case buried:
		return v.id == 0
	case called:
		return v.id != 0 && v.functions[i.Name]
	}
	return true
}

// A parcel is the news that is being put together for a visitor.
type parcel struct {
	room   *Room
	to     *visitor
	news   news
	size   int
	failed bool
}

func (p *parcel) add(i item) {
	p.news.Items = append(p.news.Items, i)
	if p.size += i.size(); p.size >= partBytes {
		p.send()
	}
}

// addFormer adds the next of the objects that were there before the visitor, as it is now.
func (p *parcel) addFormer() {
	v := p.to
	if len(v.unsent) == 0 {
		v.loading, v.unsent = false, nil
		p.add(item{Topic: caughtUp})
		return
	}
	if o := p.room.objects[v.unsent[0]]; o != nil {
		p.add(item{Topic: appeared, Object: o.state()})
	}
	v.unsent = v.unsent[1:]
}

func (p *parcel) send() {
	if len(p.news.Items) > 0 && !p.failed && newsType.Send(p.room.hub, p.to.number, p.news) != nil {
		p.failed, p.to.listening, p.to.loading = true, false, false
		if !p.to.leaving { // or it has hung up, and what it asked for before that still counts
			p.to.dismiss(refuse(ErrNotConnected, "its link cannot keep up with the room"))
		}
	}
	p.news.Items, p.size = p.news.Items[:0], 0
}
