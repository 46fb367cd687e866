package authority

import (
	"slices"

	"github.com/retick/retick/netpeer"
)

const (
	// loadBacklog is how much a link may hold, and still be given more of the objects that were there.
	// newsBacklog is the same for news.
	loadBacklog, newsBacklog = 4 * partBytes, netpeer.MaxBacklog / 2

	// maxLag is how many bytes of news may wait for a link, beside those of the latest import.
	maxLag = 4 << 20
)

// A bulletin is the news that some visitor has yet to be sent.
type bulletin struct {
	told      []told
	dropped   int   // items, from before those
	toldBytes int64 // of all there have been
	imported  int64 // bytes, of the news of the latest import
}

// A told is an item that waits for the end of the tick, or for a link that is full.
type told struct {
	item
	only   *visitor // nil for everyone
	offset int64    // toldBytes before it
}

func (r *Room) tell(i item) { r.tellOnly(nil, i) }

func (r *Room) tellOnly(v *visitor, i item) {
	r.told = append(r.told, told{i, v, r.toldBytes})
	r.toldBytes += int64(i.size())
}

func (r *Room) tellOfBurials(v *visitor) {
	for o := range inOrder(r.scene) {
		if o.Destroyed {
			r.tellOnly(v, item{Topic: buried, Object: o.state()})
		}
	}
}

// deliver sends each visitor its news, and lets go of those who have left.
func (r *Room) deliver() {
	done := len(r.told)
	for v := range inOrder(r.visitors) {
		p := parcel{room: r, to: v}
		waiting := p.addNews(r.told[v.nextItem-r.dropped:])
		switch {
		case len(waiting) == 0:
			for v.loading && !v.gone && !p.failed && v.link.Backlog() < loadBacklog {
				p.addFormer()
			}
		case v.gone && v.why != nil:
			p.add(item{Topic: dismissed, Verdict: verdictOf(v.why)})
		case r.toldBytes-waiting[0].offset > maxLag+r.imported:
			v.dismiss(errTooSlow)
		}
		p.send()
		if v.link.Flush(); v.gone {
			delete(r.visitors, v.number)
			r.hub.Detach(v.shared)
			r.ended = append(r.ended, v.link)
			continue
		}
		sent := len(r.told) - len(waiting)
		v.nextItem, done = r.dropped+sent, min(done, sent)
	}
	r.told, r.dropped = slices.Delete(r.told, 0, done), r.dropped+done
}

var errTooSlow = refuse(ErrNotConnected, "its link cannot keep up with the room")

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

// addNews adds what is for the visitor, and returns the items for which its link has no room yet.
func (p *parcel) addNews(all []told) []told {
	v := p.to
	for i := range all {
		if p.size == 0 && v.link.Backlog() >= newsBacklog {
			return all[i:]
		}
		// A visitor hears what is for everyone from its welcome on, and until it is dismissed.
		t := &all[i]
		if t.only == v {
			v.listening = v.listening && t.Topic != dismissed || t.Topic == welcomed
		}
		if t.only == v || t.only == nil && v.listening && v.wants(&t.item) {
			p.add(t.item)
		}
	}
	return nil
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
			p.to.dismiss(errTooSlow)
		}
	}
	p.news.Items, p.size = p.news.Items[:0], 0
}
