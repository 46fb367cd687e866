package authority

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/message"
)

// theServer is its number in a client's hub.
const theServer = 0

// A ClientConfig says who a client is.
type ClientConfig struct {
	// Game must be the same for all in a room, and for what it has stored. So leave the version out,
	// unless a new one cannot read the old.
	Game string

	// Name is up to MaxName bytes of printable text that nobody in the room has, in any letter
	// case. If it is empty the server makes one up.
	Name string

	// Profile is what else the others may know of the player: up to 4 KiB.
	Profile []Value

	// Avatar, if it has a Prefab, is an object that comes and goes with the player.
	Avatar Avatar

	// Observe has it mirror the room without being a player, and so without a Game.
	Observe bool

	// OnEvent, if set, is called by Update.
	OnEvent func(Event)
}

// An Avatar is a player's own temporary object.
type Avatar struct {
	// Prefab is what the others see, and OwnPrefab, if set, what the player does.
	Prefab, OwnPrefab string
	Transform         Transform
	Variables         []Value
}

// A Client is one player's view of a room. One goroutine at a time may use it, with its objects
// and players. It lasts through any number of connections.
type Client struct {
	config    ClientConfig
	hello     hello
	functions map[string]func(Call, []byte)
	watchers  map[string]func(*Object)
	began     time.Time
	now       time.Duration
	err       error

	connection
}

// A connection is all that a client forgets when it loses its room.
type connection struct {
	link      netpeer.Link
	hub       *message.Hub
	id        PlayerID
	game      string
	connected bool

	// The server gives a client up after its timeout. The client gives up before that, counting from
	// a ping that it knows to have arrived, so a room that has lost touch never has two authorities.
	timeout, answeredAt, pingAt time.Duration
	greeted                     bool

	pending map[uint32]func(item)
	number  uint32

	authority PlayerID
	players   map[PlayerID]*Player
	objects   map[ObjectID]*Object
	buried    []record
	moving    []*Object
	movesAt   time.Duration
}

// NewClient returns one that is not connected, or says what is wrong with the config.
func NewClient(config ClientConfig) (*Client, error) {
	profile, errProfile := pairsOf(config.Profile)
	variables, errAvatar := pairsOf(config.Avatar.Variables)
	h := hello{
		Game: config.Game, Name: config.Name, Token: rand.Text(), Observes: config.Observe, Profile: profile,
		Avatar: objectState{Prefab: config.Avatar.Prefab, Transform: packedTransform(config.Avatar.Transform), Variables: variables},
	}
	if err := cmp.Or(errProfile, errAvatar, h.check()); err != nil {
		return nil, err
	}
	return &Client{config: config, hello: h, functions: map[string]func(Call, []byte){}, watchers: map[string]func(*Object){}, err: ErrNotConnected}, nil
}

func (h *hello) check() error {
	if h.Observes {
		return nil
	}
	var name, avatar error
	if h.Name != "" {
		name = checkName("player", h.Name)
	}
	if h.Avatar.Prefab != "" {
		avatar = new(h.Avatar.record()).check()
	}
	return cmp.Or(checkName("game", h.Game), name, avatar, values(nil).with(h.Profile).check(maxProfile))
}

func (o *objectState) record() record {
	return record{ID: o.ID, Prefab: o.Prefab, Key: o.Key, Transform: Transform(o.Transform).whole(), Variables: values(nil).with(o.Variables)}
}

// Connect enters the room at the other end of a link, in place of any that the client is in. The
// caller closes the link, once Err is not nil or it has been replaced.
func (c *Client) Connect(link netpeer.Link) {
	c.Leave()
	c.connection = connection{
		link: link, hub: message.NewHub(message.Client, protocol), timeout: DefaultTimeout,
		pending: map[uint32]func(item){}, players: map[PlayerID]*Player{}, objects: map[ObjectID]*Object{},
	}
	hub := c.hub
	c.err, hub.Ended = nil, func(_ int, err error) { c.lose(hub, fmt.Errorf("%w: %w", ErrNotConnected, err)) }
	hub.Refused = hub.Ended
	newsType.Handle(hub, func(_ int, n news) {
		for i := 0; i < len(n.Items) && c.hub == hub; i++ {
			c.hear(&n.Items[i])
		}
	})
	movesType.Handle(hub, func(_ int, ms moves) {
		for m := range ms.all() {
			c.follow(m)
		}
	})
	pingType.Handle(hub, func(_ int, p ping) {
		c.answeredAt = max(c.answeredAt, min(time.Duration(p.Stamp)*time.Millisecond, c.now))
	})
	hub.Attach(theServer, link)
}

// Update reads what has come, runs the callbacks and handlers, and sends. Call it before each draw,
// and several times a second even while nothing is drawn.
func (c *Client) Update(now time.Time) {
	if c.began.IsZero() {
		c.began = now
	}
	c.now = max(c.now, now.Sub(c.began))
	hub := c.hub
	if hub == nil {
		return
	}
	if !c.greeted {
		c.greeted, c.answeredAt, c.hello.Functions = true, c.now, slices.Sorted(maps.Keys(c.functions))
		_ = helloType.Send(hub, theServer, c.hello) // a link that has failed says so by an event
	}
	// A frozen client must not act on the news of a room that has since given it up.
	if c.now-c.answeredAt > c.timeout*9/10 {
		c.lose(hub, refuse(ErrNotConnected, "the server has not answered for %v", (c.now-c.answeredAt).Round(100*time.Millisecond)))
		return
	}
	if hub.Dispatch(); c.hub != hub {
		return
	}
	if c.now >= c.pingAt {
		c.pingAt = c.now + min(pingInterval, c.timeout/16)
		_ = pingType.SendUnreliable(hub, theServer, ping{c.now.Milliseconds()}) // another follows
	}
	if c.now >= c.movesAt {
		c.movesAt = max(c.movesAt+moveInterval, c.now+moveInterval/2)
		c.sendMoves(false)
	}
	c.link.Flush()
}

// Leave tells the room that the player goes, after what it has asked for. Then close the link.
func (c *Client) Leave() {
	if c.hub != nil {
		c.sendMoves(true)
		_ = requestType.Send(c.hub, theServer, request{Verb: doLeave}) // or the room learns from the closing
		c.link.Flush()
		c.lose(c.hub, ErrLeft)
	}
}

// lose forgets the room, unless that is done. The requests that have no answer may yet take effect.
func (c *Client) lose(hub *message.Hub, why error) {
	if c.hub != hub {
		return
	}
	old := c.connection
	c.connection, c.err = connection{}, why
	for _, number := range slices.Sorted(maps.Keys(old.pending)) {
		old.pending[number](item{Verdict: verdictOf(refuse(ErrNotConnected, "no answer came: %v", why))})
	}
	for o := range inOrder(old.objects) {
		c.emit(Event{Kind: ObjectVanished, Object: o})
	}
	c.emit(Event{Kind: Disconnected, Err: why})
}

func inOrder[K cmp.Ordered, V any](all map[K]*V) iter.Seq[*V] {
	return func(yield func(*V) bool) {
		for _, key := range slices.Sorted(maps.Keys(all)) {
			if v := all[key]; v != nil && !yield(v) {
				return
			}
		}
	}
}

// Connected reports whether the client is in a room, and has had its whole state.
func (c *Client) Connected() bool { return c.connected }

// Err returns why the client is in no room. It is nil from Connect until the room is lost.
func (c *Client) Err() error { return c.err }

// Pending returns how many requests have yet to be answered.
func (c *Client) Pending() int { return len(c.pending) }

// ID returns the client's own, or 0 if it is not a player in a room.
func (c *Client) ID() PlayerID { return c.id }

// Authority returns the one player who should do what must happen once: whoever has been
// in the room for longest.
func (c *Client) Authority() PlayerID { return c.authority }

// IsAuthority reports whether that is this client.
func (c *Client) IsAuthority() bool { return c.connected && c.id != 0 && c.authority == c.id }

// Object returns the one with an id, or nil.
func (c *Client) Object(id ObjectID) *Object { return c.objects[id] }

// Objects yields them all, oldest first.
func (c *Client) Objects() iter.Seq[*Object] { return inOrder(c.objects) }

// Player returns the one with an id, or nil.
func (c *Client) Player(id PlayerID) *Player { return c.players[id] }

// Players yields them all, by id.
func (c *Client) Players() iter.Seq[*Player] { return inOrder(c.players) }
