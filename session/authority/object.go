package authority

import (
	"slices"
	"time"
)

// restTime is how long an object stays still before its transform is sent once more, reliably.
const restTime = 4 * moveInterval

// An Object is one thing in a room, as a client has it. Once it has vanished it keeps its last state.
type Object struct {
	client *Client
	record record // with the latest transform
	kind   Kind
	owner  PlayerID
	epoch  uint32
	stamp  int64
	track  track
	sending
}

// sending is where the moves of a client's own object stand.
type sending struct {
	listed, unsent, jumps bool
	movedAt               time.Duration
	velocity              Vec
}

// ID returns the object's.
func (o *Object) ID() ObjectID { return o.record.ID }

// Prefab returns the name by which a game knows what to show.
func (o *Object) Prefab() string {
	if self := o.client.players[o.client.id]; self != nil && self.avatar == o.ID() && o.client.config.Avatar.OwnPrefab != "" {
		return o.client.config.Avatar.OwnPrefab
	}
	return o.record.Prefab
}

// Key returns that of an object of the scene, and is empty for any other.
func (o *Object) Key() string { return o.record.Key }

// Kind returns the object's.
func (o *Object) Kind() Kind { return o.kind }

// Owner returns the one player who may change it. That is 0 only in a room without players.
func (o *Object) Owner() PlayerID { return o.owner }

// IsMine reports whether the client owns it.
func (o *Object) IsMine() bool { return o.checkOwner() == nil }

func (o *Object) checkOwner() error {
	switch c := o.client; {
	case c.id == 0:
		return ErrNotConnected
	case c.objects[o.ID()] != o:
		return ErrUnknown
	case o.owner != c.id:
		return ErrNotOwner
	}
	return nil
}

// Transform returns where to draw it, as of the last Update. For another's object that is
// interpolated, and about a tenth of a second behind Latest.
func (o *Object) Transform() Transform {
	if o.IsMine() {
		return o.record.Transform
	}
	t, _ := o.track.at(o.client.now)
	return t
}

// Latest returns the last transform that the client knows of.
func (o *Object) Latest() Transform { return o.record.Transform }

// Velocity returns how far its position moves in a second, for animation.
func (o *Object) Velocity() Vec {
	if !o.IsMine() {
		_, velocity := o.track.at(o.client.now)
		return velocity
	}
	if o.client.now-o.movedAt > moveInterval {
		return Vec{}
	}
	return o.velocity
}

// Move gives an object that the client owns a transform. The others get it 20 times a second.
func (o *Object) Move(to Transform) error { return o.place(to, false) }

// Teleport is Move, for an object that should not be seen on the way.
func (o *Object) Teleport(to Transform) error { return o.place(to, true) }

func (o *Object) place(to Transform, jumps bool) error {
	if err := o.checkOwner(); err != nil {
		return err
	}
	if err := to.check(); err != nil {
		return err
	}
	c, from := o.client, o.record.Transform
	if to = to.whole(); to == from {
		return nil
	}
	if elapsed := min(c.now-o.movedAt, moveInterval); jumps {
		o.velocity = Vec{}
	} else if elapsed > 0 {
		o.velocity = to.Position.minus(from.Position).times(1 / float32(elapsed.Seconds()))
	}
	o.record.Transform, o.movedAt, o.stamp = to, c.now, max(c.now.Milliseconds(), o.stamp+1)
	if o.unsent, o.jumps = true, o.jumps || jumps; !o.listed {
		o.listed, c.moving = true, append(c.moving, o)
	}
	return nil
}

// sendMoves sends in datagrams those that have moved, and in a message those that have since come to rest.
func (c *Client) sendMoves(finally bool) {
	resting := func(o *Object) bool { return finally || c.now-o.movedAt >= restTime }
	those := func(wanted func(*Object) bool) func(func(move) bool) {
		return func(yield func(move) bool) {
			for _, o := range c.moving {
				if o.IsMine() && o.stamp > 0 && wanted(o) && !yield(move{o.ID(), o.epoch, o.stamp, o.jumps, o.record.Transform}) {
					return
				}
			}
		}
	}
	for part := range packMoves(those(func(o *Object) bool { return o.unsent }), movesRoom) {
		_ = movesType.SendUnreliable(c.hub, theServer, part) // a later one makes up for it
	}
	sent := true
	for part := range packMoves(those(resting), partBytes) {
		sent = movesType.Send(c.hub, theServer, part) == nil && sent
	}
	c.moving = slices.DeleteFunc(c.moving, func(o *Object) bool {
		o.unsent, o.jumps, o.listed = false, false, !sent || !resting(o)
		return !o.listed
	})
}

// A Player is one client in a room, as another has it.
type Player struct {
	id      PlayerID
	name    string
	avatar  ObjectID
	profile values
	muted   bool
}

// ID returns the player's.
func (p *Player) ID() PlayerID { return p.id }

// Name returns the player's, which is printable, and which no other in the room has.
func (p *Player) Name() string { return p.name }

// Avatar returns the id of the player's own object, or 0.
func (p *Player) Avatar() ObjectID { return p.avatar }

// Muted reports whether an operator has stopped the player's calls.
func (p *Player) Muted() bool { return p.muted }
