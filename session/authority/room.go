package authority

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/message"
)

// The defaults of a room.
const (
	DefaultMaxPlayers       = 128
	DefaultMaxObjects       = 20_000
	DefaultObjectsPerPlayer = 1000
	DefaultTimeout          = 10 * time.Second
	DefaultIdleTimeout      = 30 * time.Minute
	DefaultSaveInterval     = 2 * time.Second

	// maxRoomBytes bounds the objects of a room together.
	maxRoomBytes = 32 << 20
)

// A RoomConfig holds a room's settings. Zero stands for the default.
type RoomConfig struct {
	MaxPlayers, MaxObjects int

	// ObjectsPerPlayer is how many of those that a player has made in one visit may be there at
	// once. Those of the scene do not count.
	ObjectsPerPlayer int

	// Timeout is how long a client may be silent, and IdleTimeout how long a player may do nothing.
	Timeout, IdleTimeout time.Duration

	// SaveInterval is the longest that a persistent object's transform goes unwritten.
	SaveInterval time.Duration

	Hooks

	// Rand is where the players' ids come from: crypto/rand by default.
	Rand io.Reader
}

// A Store keeps a room's persistent objects, as a list of entries.
type Store interface {
	// Append begins to write an entry, and must not block. If it is whole, those before it are no
	// longer needed. Once it is on disk, or cannot be, call Room.Saved. No other is begun until then.
	Append(entry []byte, whole bool)
}

// Access is what the server lets the client at a link do.
type Access struct {
	Name     string // if set, it replaces the one that the client gives
	Operator bool
}

// A Room is the server's side of one shared world. One goroutine at a time may use it.
type Room struct {
	config RoomConfig
	hub    *message.Hub
	began  time.Time
	now    time.Duration
	err    error

	game     string
	visitors map[int]*visitor // by their numbers in the hub
	arrivals int
	players  []*visitor // in the order of their coming, so the first is the authority
	ended    []netpeer.Link

	objects map[ObjectID]*object
	scene   map[string]*object // by key, with those that have been destroyed
	count   int                // of both, with what is on its way to the store
	bytes   int                // likewise
	nextID  ObjectID

	timers []*timer
	bulletin
	motion
	keeper
}

// An object is one of a room's.
type object struct {
	record
	kind       Kind
	owner      *visitor // nil only in a room without players
	maker      *visitor // against whose limit it counts, if anyone's
	epoch      uint32
	ownedSince uint32 // the epoch in which it last changed hands
	stamp      int64
	busy       bool // a change of it is on its way to the store
	unsaved    bool // its transform
	stirring
}

// NewRoom returns a room with what the entries of its store hold, from a whole one on. With a nil
// store its persistent objects last as long as it does. The error wraps ErrStore.
func NewRoom(config RoomConfig, store Store, entries [][]byte) (*Room, error) {
	c := &config
	if min(c.MaxPlayers, c.MaxObjects, c.ObjectsPerPlayer) < 0 || min(c.Timeout, c.IdleTimeout, c.SaveInterval) < 0 {
		return nil, errors.New("a setting of the room is negative; use zero for the default")
	}
	c.MaxPlayers, c.MaxObjects = cmp.Or(c.MaxPlayers, DefaultMaxPlayers), cmp.Or(c.MaxObjects, DefaultMaxObjects)
	c.ObjectsPerPlayer, c.SaveInterval = cmp.Or(c.ObjectsPerPlayer, DefaultObjectsPerPlayer), cmp.Or(c.SaveInterval, DefaultSaveInterval)
	c.Timeout, c.IdleTimeout, c.Rand = cmp.Or(c.Timeout, DefaultTimeout), cmp.Or(c.IdleTimeout, DefaultIdleTimeout), cmp.Or(c.Rand, rand.Reader)
	r := &Room{
		config: config, hub: message.NewHub(message.Server, protocol), keeper: keeper{store: store},
		visitors: map[int]*visitor{}, objects: map[ObjectID]*object{}, scene: map[string]*object{}, nextID: 1,
	}
	r.listen()
	if err := r.load(entries); err != nil {
		return nil, err
	}
	if c.Open != nil {
		c.Open(r)
	}
	return r, nil
}

// Tick reads the links, carries out the requests, and sends. Call it about every 10 ms.
func (r *Room) Tick(now time.Time) {
	if r.began.IsZero() {
		r.began = now
	}
	r.now = max(r.now, now.Sub(r.began))
	for v := range inOrder(r.visitors) {
		v.read()
	}
	r.hub.Dispatch()
	for v := range inOrder(r.visitors) {
		r.serve(v)
	}
	r.runTimers()
	r.sendMoves()
	r.save()
	r.deliver()
}

// Ended returns the links that the room has done with since the last call. Close them.
func (r *Room) Ended() (links []netpeer.Link) {
	links, r.ended = r.ended, nil
	return links
}

// Empty reports whether the room has no client, and nothing left to write.
func (r *Room) Empty() bool {
	return len(r.visitors) == 0 && (r.err != nil || !r.writing && len(r.unsaved) == 0)
}

// Err returns why the room has put everyone out, and takes nobody more.
func (r *Room) Err() error { return r.err }

// Close puts everyone out, for a reason. Tick until Empty, so that all is written.
func (r *Room) Close(why string) {
	for v := range inOrder(r.visitors) {
		v.dismiss(refuse(ErrNotConnected, "%s", why))
	}
}

// Players returns them in the order of their coming, so the first is the authority.
func (r *Room) Players() (players []*Player) {
	for _, v := range r.players {
		players = append(players, &v.Player)
	}
	return players
}

// Object describes the one with an id, and reports whether there is one.
func (r *Room) Object(id ObjectID) (ObjectInfo, bool) {
	if o := r.objects[id]; o != nil {
		return o.info(), true
	}
	return ObjectInfo{}, false
}

// Objects describes them all, oldest first.
func (r *Room) Objects() (all []ObjectInfo) {
	for o := range inOrder(r.objects) {
		all = append(all, o.info())
	}
	return all
}

func (r *Room) player(id PlayerID) *visitor {
	if i := slices.IndexFunc(r.players, func(v *visitor) bool { return v.id == id }); i >= 0 {
		return r.players[i]
	}
	return nil
}

func (o *object) ownerID() PlayerID {
	if o.owner == nil {
		return 0
	}
	return o.owner.id
}

func (o *object) state() objectState {
	return objectState{o.ID, o.Prefab, o.Key, o.kind, o.ownerID(), o.epoch, o.stamp, packedTransform(o.Transform), o.Variables.pairs()}
}
