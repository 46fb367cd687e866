package authority

import (
	"time"

	"github.com/retick/retick/netpeer/message"
)

// protocol is the registry of both ends. A change to it gives a mismatch that names the message.
var (
	protocol = message.NewLibrary("retick/authority")

	helloType   = message.Register[hello](protocol, 1, message.Server)
	requestType = message.Register[request](protocol, 2, message.Server)
	newsType    = message.Register[news](protocol, 3, message.Client)
	movesType   = message.Register[moves](protocol, 4, message.Both)
	pingType    = message.Register[ping](protocol, 5, message.Both)
)

const (
	pingInterval = 500 * time.Millisecond

	// maxPending is how many requests a client may have without an answer.
	maxPending = 1000

	// partBytes is about how much goes in one message, where there is a choice.
	partBytes = 128 << 10
)

// A hello is a client's first message.
type hello struct {
	Game      string
	Name      string
	Token     string // the same as that of an earlier self, which is then put out
	Observes  bool
	Profile   []pair
	Functions []string
	Avatar    objectState // of none, unless it has a prefab
}

// A ping is sent back as it came.
type ping struct{ Stamp int64 }

// An objectState is an object in a message, or as much of one as that needs.
type objectState struct {
	ID        ObjectID
	Prefab    string
	Key       string
	Kind      Kind
	Owner     PlayerID
	Epoch     uint32
	Stamp     int64
	Transform packedTransform
	Variables []pair
}

// A verb is what a request asks for.
type verb uint8

const (
	doInstantiate verb = iota + 1 // Object; with a Key, only if the scene has none
	doDestroy                     // Object.ID
	doSet                         // its Variables
	doSetKind                     // its Kind
	doClaim                       // as of its Epoch
	doCall                        // Name with Data, on Player or all, for Object.ID or none
	doHandle                      // Name
	doSetProfile                  // Object.Variables
	doLeave

	doKick     // Player, for the reason in Name
	doMute     // Player
	doUnmute   // Player
	doAnnounce // Name
	doUpload   // Data, a part of an archive
	doImport   // what was uploaded
	doReplace  // the persistent objects with that, which may be nothing
)

// A request is answered by its number. They are carried out in order.
type request struct {
	Number uint32
	Verb   verb
	Object objectState
	Player PlayerID
	Name   string
	Data   []byte
}

func (r *request) size() (bytes int) {
	for _, p := range r.Object.Variables {
		bytes += len(p.Name) + len(p.Data) + 32
	}
	return bytes + 128 + len(r.Name) + len(r.Data) + len(r.Object.Prefab) + len(r.Object.Key)
}

// news is what has happened in a room since a client was last told, in order.
type news struct{ Items []item }

// A topic is what an item tells of.
type topic uint8

const (
	welcomed  topic = iota + 1 // as Player; Number is the timeout in milliseconds
	dedicated                  // the room, to the game in Name
	caughtUp                   // it has had every object
	answered                   // request Number, or none for a move, with a Verdict and Object.ID
	dismissed                  // with a Verdict

	joined    // Player, with a Name, a profile in Object.Variables, and an avatar of Object.ID
	left      // Player, with a Verdict
	profiled  // Player, with some Object.Variables
	muted     // Player, if Number is 1
	appointed // Player, as the authority

	appeared // Object
	vanished // Object.ID
	buried   // an Object of the scene; only observers are told
	amended  // Object.ID, with some Variables
	rekinded // to its Kind
	handed   // to its Owner, in an Epoch and at a Transform
	rested   // at its Transform, as of its Epoch and Stamp

	called    // Name with Data, by Player, for Object.ID
	announced // Name
)

type item struct {
	Topic   topic
	Object  objectState
	Player  PlayerID
	Name    string
	Data    []byte
	Number  uint32
	Verdict verdict
}

func (i *item) size() int {
	return (&request{Object: i.Object, Name: i.Name, Data: i.Data}).size() + len(i.Verdict.Text)
}
