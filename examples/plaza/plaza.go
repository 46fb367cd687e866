// Package plaza is a square in which people walk about, chat, and play with cubes that are still
// there tomorrow. It is a tour of package authority, and has no code on the server.
package plaza

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/retick/retick/session/authority"
)

// Name is the game's.
const Name = "plaza"

// The prefabs. A player's own avatar has the first, and the others' the second.
const (
	Self   = "self"
	Walker = "walker"
	Cube   = "cube"
)

// Colours and Hats are how many there are to choose from.
const (
	Colours = 8
	Hats    = 4
)

// The square reaches so many metres each way from its middle.
const (
	Width  = 16
	Height = 10
)

const (
	speed, reach, armLength = 5, 1.6, 0.9
	maxRemark               = 200 // characters
	maxRemarks              = 8
)

// A Look is what a player chooses to be seen as.
type Look struct{ Colour, Hat uint8 }

// The game's variables, and its one function.
var (
	Looks  = authority.NewVariable[Look]("look")    // of a profile
	Colour = authority.NewVariable[uint8]("colour") // of a cube
	say    = authority.NewFunction[string]("say")
	greet  = authority.NewFunction[authority.PlayerID]("greet")
)

// A Remark is a line of chat. One from nobody is the plaza's own.
type Remark struct {
	From authority.PlayerID
	Text string
}

// A Visitor is one player's part in a plaza.
type Visitor struct {
	*authority.Client
	// Carried is the cube in its hands, or nil.
	Carried *authority.Object
	// Remarks are the latest, oldest first. Empty it as you show them.
	Remarks []Remark
	// Made counts its cubes that the server has stored.
	Made int
}

// New returns a visitor who is yet to be connected.
func New(name string, look Look) (*Visitor, error) {
	v := new(Visitor)
	var err error
	v.Client, err = authority.NewClient(authority.ClientConfig{
		Game: Name, Name: name, Profile: []authority.Value{Looks.Value(look)}, OnEvent: v.hear,
		Avatar: authority.Avatar{Prefab: Walker, OwnPrefab: Self, Transform: authority.Flat(float32(look.Colour%Colours)-3.5, -4, math.Pi/2)},
	})
	if err != nil {
		return nil, err
	}
	say.Handle(v.Client, func(call authority.Call, text string) { v.remark(call.From, text) })
	greet.Handle(v.Client, func(_ authority.Call, id authority.PlayerID) {
		if p := v.Player(id); p != nil {
			v.remark(0, p.Name()+" has come")
		}
	})
	return v, nil
}

func (v *Visitor) remark(from authority.PlayerID, text string) {
	v.Remarks = append(v.Remarks[max(len(v.Remarks)-maxRemarks+1, 0):], Remark{from, fmt.Sprintf("%.*s", maxRemark, text)})
}

// complain tells the player of a refusal.
func (v *Visitor) complain(err error) {
	if err != nil && !errors.Is(err, authority.ErrNotConnected) {
		v.remark(0, err.Error())
	}
}

func (v *Visitor) hear(event authority.Event) {
	switch event.Kind {
	case authority.Connected:
		v.loadScene()
	case authority.PlayerJoined:
		if v.IsAuthority() { // so that it is said once
			v.complain(greet.Call(v.Client, authority.Target{}, event.Player.ID(), nil))
		}
	case authority.Announced:
		v.remark(0, event.Text)
	case authority.Refused:
		v.complain(event.Err)
	case authority.OwnerChanged, authority.ObjectVanished:
		if event.Object == v.Carried {
			v.Carried = nil
		}
	}
}

// loadScene is done by every client, and makes each of its cubes once.
func (v *Visitor) loadScene() {
	for i := range 3 {
		spec := cubeAt(authority.Flat(float32(2*i-2), 2, 0), uint8(2*i))
		v.complain(v.Register(fmt.Sprint("first cube ", i), spec, func(*authority.Object, error) {})) // it may have been removed
	}
}

func cubeAt(place authority.Transform, colour uint8) authority.Spec {
	return authority.Spec{Prefab: Cube, Kind: authority.Persistent, Transform: place, Variables: []authority.Value{Colour.Value(colour)}}
}

// Avatar returns the player's own, or nil while it is not connected.
func (v *Visitor) Avatar() *authority.Object {
	if !v.Connected() {
		return nil
	}
	return v.Object(v.Player(v.ID()).Avatar())
}

// Walk goes for a time the way of a stick, and takes the cube along.
func (v *Visitor) Walk(x, y float64, elapsed time.Duration) {
	avatar := v.Avatar()
	if avatar == nil {
		return
	}
	if length := math.Hypot(x, y); length > 0 {
		at, step := avatar.Transform().Position, speed*elapsed.Seconds()/max(length, 1)
		v.complain(avatar.Move(authority.Flat(within(float64(at.X)+x*step, Width), within(float64(at.Y)+y*step, Height), float32(math.Atan2(y, x)))))
	}
	if v.Carried != nil {
		v.complain(v.Carried.Move(inFront(avatar)))
	}
}

func within(n, limit float64) float32 { return float32(min(max(n, -limit), limit)) }

func inFront(avatar *authority.Object) authority.Transform {
	t := avatar.Transform()
	sin, cos := math.Sincos(float64(t.Angle()))
	return authority.Flat(float32(float64(t.Position.X)+armLength*cos), float32(float64(t.Position.Y)+armLength*sin), t.Angle())
}

// AtHand returns the cube that the player carries, or else the nearest in reach, or nil.
func (v *Visitor) AtHand() *authority.Object {
	avatar, found := v.Avatar(), v.Carried
	if avatar == nil || found != nil {
		return found
	}
	hands, nearest := inFront(avatar).Position, reach
	for o := range v.Objects() {
		at := o.Transform().Position
		if distance := math.Hypot(float64(at.X-hands.X), float64(at.Y-hands.Y)); o.Prefab() == Cube && distance < nearest {
			found, nearest = o, distance
		}
	}
	return found
}

// handle does something to the cube at hand, once the player owns it.
func (v *Visitor) handle(do func(cube *authority.Object) error) {
	if cube := v.AtHand(); cube != nil {
		v.complain(cube.Request(func(err error) {
			if err == nil && cube.IsMine() {
				err = do(cube)
			}
			v.complain(err)
		}))
	}
}

// Grab picks up a cube, or drops the one that is carried.
func (v *Visitor) Grab() {
	if v.Carried != nil {
		v.Carried = nil
		return
	}
	v.handle(func(cube *authority.Object) error {
		v.Carried = cube
		return nil
	})
}

// Recolour gives the cube at hand the next colour.
func (v *Visitor) Recolour() {
	v.handle(func(cube *authority.Object) error {
		colour, _ := Colour.Get(cube)
		return cube.Set(nil, Colour.Value((colour+1)%Colours))
	})
}

// Remove destroys the cube at hand.
func (v *Visitor) Remove() { v.handle(func(cube *authority.Object) error { return cube.Destroy(nil) }) }

// Make puts a new cube of the player's colour in front of it.
func (v *Visitor) Make() {
	if avatar := v.Avatar(); avatar != nil {
		look, _ := Looks.Profile(v.Player(v.ID()))
		v.complain(v.Instantiate(cubeAt(inFront(avatar), look.Colour), func(_ *authority.Object, err error) {
			if v.complain(err); err == nil {
				v.Made++
			}
		}))
	}
}

// Say tells everyone a text of up to 200 characters.
func (v *Visitor) Say(text string) {
	v.complain(say.Call(v.Client, authority.Target{}, fmt.Sprintf("%.*s", maxRemark, text), nil))
}
