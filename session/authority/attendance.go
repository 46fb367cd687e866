package authority

import (
	"cmp"
	"crypto/subtle"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// greet answers a hello, unless it must wait for an earlier self to go, or for an import to settle
// which game the room is for.
func (r *Room) greet(v *visitor) {
	h := v.greeting
	if r.sealed && !h.Observes && h.Game != r.game {
		return
	}
	for _, other := range r.players {
		if !h.Observes && h.Token != "" && subtle.ConstantTimeCompare([]byte(other.token), []byte(h.Token)) == 1 {
			other.dismiss(refuse(ErrKicked, "the same client has come again"))
			return
		}
	}
	v.greeting = nil
	avatar, err := r.enrol(v, h)
	if err != nil {
		v.dismiss(err)
		return
	}
	v.welcome, v.loading, v.unsent = true, true, slices.Sorted(maps.Keys(r.objects))
	r.tellOnly(v, item{Topic: welcomed, Player: v.id, Number: uint32(r.config.Timeout.Milliseconds())})
	r.tellOnly(v, item{Topic: dedicated, Name: r.game})
	for _, other := range r.players {
		r.tellOnly(v, other.introduction())
		if other.muted {
			r.tellOnly(v, item{Topic: muted, Player: other.id, Number: 1})
		}
	}
	if len(r.players) > 0 {
		r.tellOnly(v, item{Topic: appointed, Player: r.players[0].id})
	}
	if h.Observes {
		r.tellOfBurials(v)
		return
	}

	r.players = append(r.players, v)
	if r.tell(v.introduction()); len(r.players) == 1 {
		r.tell(item{Topic: dedicated, Name: r.game})
		r.appoint(nil)
	}
	if avatar != nil {
		r.add(avatar)
	}
	if r.config.Joined != nil {
		r.config.Joined(r, &v.Player)
	}
}

// enrol makes a visitor a player in all but the telling, and returns its avatar if it has one.
func (r *Room) enrol(v *visitor, h *hello) (avatar *object, err error) {
	h.Name = cmp.Or(v.access.Name, h.Name)
	if err := h.check(); err != nil || h.Observes {
		return nil, err
	}
	named := func(name string) bool {
		return slices.ContainsFunc(r.players, func(p *visitor) bool { return strings.EqualFold(p.name, name) })
	}
	switch {
	case h.Game != r.game && (r.count > 0 || len(r.players) > 0):
		return nil, refuse(ErrDenied, "the room is for %q, not %q", r.game, h.Game)
	case len(r.players) >= r.config.MaxPlayers:
		return nil, refuse(ErrLimit, "the room is full, with %d players", len(r.players))
	case named(h.Name):
		return nil, refuse(ErrTaken, "another player has the name %q", h.Name)
	case len(h.Token) > MaxName || len(h.Functions) > maxFunctions || h.Avatar.Key != "":
		return nil, refuse(ErrInvalid, "the hello is not one that a client sends")
	}
	for n := 1; h.Name == "" || named(h.Name); n++ {
		h.Name = fmt.Sprint("Guest ", n)
	}
	for _, name := range h.Functions {
		if err := v.handle(name); err != nil {
			return nil, err
		}
	}
	for random := [8]byte{}; v.id == 0 || r.player(v.id) != nil; v.id = PlayerID(binary.LittleEndian.Uint64(random[:])) {
		if _, err := io.ReadFull(r.config.Rand, random[:]); err != nil {
			return nil, err
		}
	}
	v.name, v.token, v.profile = h.Name, h.Token, values(nil).with(h.Profile)
	if r.config.Join != nil {
		if err := r.config.Join(r, &v.Player); err != nil {
			return nil, err
		}
	}
	if h.Avatar.Prefab != "" {
		h.Avatar.Kind = Temporary
		if avatar, err = r.draft(v, &h.Avatar); err != nil {
			return nil, err
		}
		v.avatar = avatar.ID
	}
	r.game = h.Game
	return avatar, nil
}

func (v *visitor) handle(function string) error {
	if len(v.functions) == maxFunctions {
		return refuse(ErrLimit, "a client has up to %d functions", maxFunctions)
	}
	err := checkName("function", function)
	if err == nil {
		v.functions[function] = true
	}
	return err
}

func (v *visitor) introduction() item {
	return item{Topic: joined, Player: v.id, Name: v.name, Object: objectState{ID: v.avatar, Variables: v.profile.pairs()}}
}

// remove ends a visit. The link is let go when it has been told.
func (r *Room) remove(v *visitor) {
	if v.gone = true; v.why != nil {
		r.tellOnly(v, item{Topic: dismissed, Verdict: verdictOf(v.why)})
	}
	i := slices.Index(r.players, v)
	if i < 0 {
		return
	}
	if r.players = slices.Delete(r.players, i, i+1); i == 0 {
		r.appoint(v)
	} else {
		r.bequeath(v)
	}
	r.tell(item{Topic: left, Player: v.id, Verdict: verdictOf(v.why)})
	if r.config.Left != nil {
		r.config.Left(r, &v.Player)
	}
}

// appoint tells of the authority, who follows another or nobody, and has that one's objects.
func (r *Room) appoint(before *visitor) {
	if len(r.players) > 0 {
		r.tell(item{Topic: appointed, Player: r.players[0].id})
	}
	r.bequeath(before)
}

// bequeath gives the authority what outlasts an owner. Only what is persistent outlasts them all.
func (r *Room) bequeath(owner *visitor) {
	var heir *visitor
	if len(r.players) > 0 {
		heir = r.players[0]
	}
	for o := range inOrder(r.objects) {
		switch {
		case o.owner != owner:
		case o.kind == Temporary || heir == nil && o.kind != Persistent:
			r.destroy(o)
		default:
			r.hand(o, heir)
		}
	}
}
