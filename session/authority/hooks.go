package authority

import (
	"slices"
	"time"
)

// Hooks are a game's own code on the server. Each is optional, runs on its room's goroutine, and
// may call the room's methods and Function.Send. An error is told to the client, as ErrDenied unless
// it wraps another of this package.
type Hooks struct {
	// Open is called once the room has its stored objects. It is the place to start timers.
	Open func(*Room)

	// Join may refuse a player. Joined and Left are called once everyone is to be told.
	Join         func(*Room, *Player) error
	Joined, Left func(*Room, *Player)

	// Validate may refuse what the rules of ownership allow. An object whose move it refuses is
	// put back at its owner.
	Validate func(*Room, Action) error
}

// An ObjectInfo describes an object to a hook.
type ObjectInfo struct {
	ID          ObjectID
	Prefab, Key string
	Kind        Kind
	Owner       PlayerID
	Transform   Transform
	variables   values
}

func (o *object) info() ObjectInfo {
	return ObjectInfo{o.ID, o.Prefab, o.Key, o.kind, o.ownerID(), o.Transform, o.Variables}
}

// Of is Get, for a hook.
func (v Variable[T]) Of(o ObjectInfo) (T, bool) { return v.in(o.variables) }

// An ActionKind says what a player is about to do.
type ActionKind uint8

// The kinds of Action.
const (
	Instantiating ActionKind = iota + 1 // Object, which has no ID yet
	Destroying
	Moving       // it to Transform
	Setting      // its variables: see Variable.Proposed
	ChangingKind // to NewKind
	Requesting   // to own it
	Calling      // Function, for Object if that has an ID: see Function.Proposed
	SettingProfile
)

// An Action is what a player asks for.
type Action struct {
	Kind      ActionKind
	Player    *Player
	Object    ObjectInfo // as it is before
	Transform Transform
	NewKind   Kind
	Function  string

	values   values
	argument []byte
}

func (r *Room) validate(v *visitor, o *object, a Action) error {
	if r.config.Validate == nil {
		return nil
	}
	if a.Player = &v.Player; o != nil {
		a.Object = o.info()
	}
	return r.config.Validate(r, a)
}

type timer struct {
	due, every time.Duration
	do         func() // nil once it is stopped
}

// After calls a function once, when the time has passed, unless stop is called first. Timers end
// with the room, when its last client has gone.
func (r *Room) After(d time.Duration, do func()) (stop func()) {
	return r.start(&timer{r.now + d, 0, do})
}

// Every is After, again and again.
func (r *Room) Every(d time.Duration, do func()) (stop func()) {
	return r.start(&timer{r.now + d, max(d, 1), do})
}

func (r *Room) start(t *timer) (stop func()) {
	r.timers = append(r.timers, t)
	return func() { t.do = nil }
}

func (r *Room) runTimers() {
	for _, t := range r.timers {
		if do := t.do; do != nil && t.due <= r.now {
			if t.due = max(t.due+t.every, r.now); t.every == 0 {
				t.do = nil
			}
			do()
		}
	}
	r.timers = slices.DeleteFunc(r.timers, func(t *timer) bool { return t.do == nil })
}
