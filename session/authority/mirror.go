package authority

import (
	"time"

	"github.com/retick/retick/internal/wire"
)

// An EventKind says what an Event is.
type EventKind uint8

// The kinds of Event. What is in the room already comes as events too, before Connected.
const (
	Connected    EventKind = iota + 1
	Disconnected           // Err says why; every object has vanished

	PlayerJoined
	PlayerLeft    // Err says why, unless it chose to
	PlayerChanged // in its profile, or in being muted
	AuthorityChanged

	ObjectAppeared
	ObjectVanished
	OwnerChanged
	KindChanged

	Announced // by an operator, in Text
	Refused   // a move, or a request that has no callback; Err says why
)

// An Event is something that has happened in a room.
type Event struct {
	Kind   EventKind
	Player *Player
	Object *Object
	Text   string
	Err    error
}

func (c *Client) emit(event Event) {
	if c.config.OnEvent != nil {
		c.config.OnEvent(event)
	}
}

// hear ignores what it is told of an object that it has yet to be sent, since that comes as it then is.
func (c *Client) hear(i *item) {
	p, o := c.players[i.Player], c.objects[i.Object.ID]
	switch err := i.check(); {
	case err != nil:
		c.lose(c.hub, refuse(ErrNotConnected, "the server sent what no room holds: %v", err))
	case i.Topic <= dismissed:
		c.hearOfSelf(i)
	case i.Topic == joined:
		p = &Player{id: i.Player, name: wire.Printable(i.Name), avatar: i.Object.ID, profile: values(nil).with(i.Object.Variables)}
		c.players[p.id] = p
		c.emit(Event{Kind: PlayerJoined, Player: p})
	case i.Topic <= appointed && p != nil:
		c.hearOfPlayer(i, p)
	case i.Topic == appeared && o == nil:
		c.addObject(&i.Object)
	case i.Topic == buried && i.Object.ID == 0:
		c.buried = nil
	case i.Topic == buried:
		c.buried = append(c.buried, new(i.Object.record()).tombstone())
	case i.Topic <= rested && o != nil:
		c.hearOfObject(i, o)
	case i.Topic == called && c.functions[i.Name] != nil && (o != nil || i.Object.ID == 0):
		c.functions[i.Name](Call{From: i.Player, Object: o}, i.Data)
	case i.Topic == announced:
		c.emit(Event{Kind: Announced, Text: wire.Printable(i.Name)})
	}
}

// check holds what an item tells to the rules of a room.
func (i *item) check() error {
	switch state := &i.Object; {
	case i.Topic == appeared || i.Topic == buried && state.ID != 0:
		return new(state.record()).check()
	case i.Topic == amended:
		return values(nil).with(state.Variables).check(maxObject)
	case i.Topic == handed:
		return Transform(state.Transform).check()
	}
	return nil
}

func (c *Client) hearOfSelf(i *item) {
	switch answer := c.pending[i.Number]; {
	case i.Topic == welcomed:
		c.id, c.timeout = i.Player, time.Duration(i.Number)*time.Millisecond
	case i.Topic == dedicated:
		c.game = i.Name
	case i.Topic == caughtUp:
		c.connected = true
		c.emit(Event{Kind: Connected})
	case i.Topic == dismissed && i.Verdict.Cause != 0:
		c.lose(c.hub, i.Verdict.err())
	case i.Topic == answered && answer != nil:
		delete(c.pending, i.Number)
		answer(*i)
	case i.Topic == answered && i.Verdict.Cause != 0:
		c.emit(Event{Kind: Refused, Object: c.objects[i.Object.ID], Err: i.Verdict.err()})
	}
}

func (c *Client) hearOfPlayer(i *item, p *Player) {
	event := Event{Kind: PlayerChanged, Player: p}
	switch i.Topic {
	case left:
		delete(c.players, p.id)
		event.Kind, event.Err = PlayerLeft, i.Verdict.err()
	case profiled:
		p.profile = p.profile.with(i.Object.Variables)
	case muted:
		p.muted = i.Number == 1
	case appointed:
		c.authority, event.Kind = p.id, AuthorityChanged
	}
	c.emit(event)
}

func (c *Client) addObject(state *objectState) {
	o := &Object{client: c, record: state.record(), kind: state.Kind, owner: state.Owner, epoch: state.Epoch, stamp: state.Stamp}
	o.track.restart(o.record.Transform)
	c.objects[o.record.ID] = o
	c.emit(Event{Kind: ObjectAppeared, Object: o})
}

func (c *Client) hearOfObject(i *item, o *Object) {
	switch state := &i.Object; i.Topic {
	case vanished:
		delete(c.objects, state.ID)
		c.emit(Event{Kind: ObjectVanished, Object: o})
	case amended:
		o.record.Variables = o.record.Variables.with(state.Variables)
		for _, p := range state.Variables {
			if watcher := c.watchers[p.Name]; watcher != nil {
				watcher(o)
			}
		}
	case rekinded:
		o.kind = state.Kind
		c.emit(Event{Kind: KindChanged, Object: o})
	case handed:
		before := o.owner
		o.owner, o.epoch, o.stamp, o.record.Transform, o.sending = state.Owner, state.Epoch, 0, Transform(state.Transform), sending{listed: o.listed}
		if o.track.restart(o.record.Transform); before != o.owner {
			c.emit(Event{Kind: OwnerChanged, Object: o, Player: c.players[o.owner]})
		}
	case rested:
		c.follow(move{object: state.ID, epoch: state.Epoch, stamp: state.Stamp, transform: Transform(state.Transform)})
	}
}

// follow takes a move of another's object.
func (c *Client) follow(m move) {
	if o := c.objects[m.object]; o != nil && !o.IsMine() && m.epoch == o.epoch && m.stamp > o.stamp && m.transform.check() == nil {
		o.stamp, o.record.Transform = m.stamp, m.transform
		o.track.add(m, c.now)
	}
}
