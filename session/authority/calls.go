package authority

import (
	"cmp"
	"slices"
)

func (r *Room) passOn(v *visitor, q *request) error {
	if v.muted {
		return refuse(ErrDenied, "the player is muted")
	}
	err := cmp.Or(checkName("function", q.Name), checkJSON("the argument of "+q.Name, q.Data, MaxArguments))
	if err == nil {
		err = r.validate(v, r.objects[q.Object.ID], Action{Kind: Calling, Function: q.Name, argument: q.Data})
	}
	if err != nil {
		return err
	}
	return r.call(v.id, Target{q.Player, q.Object.ID}, q.Name, q.Data)
}

func (r *Room) call(from PlayerID, to Target, function string, argument []byte) error {
	if to.Object != 0 && r.objects[to.Object] == nil {
		return errNoObject(to.Object)
	}
	if to.Player != 0 && r.player(to.Player) == nil {
		return errNoPlayer(to.Player)
	}
	if !slices.ContainsFunc(r.players, func(v *visitor) bool { return v.functions[function] && cmp.Or(to.Player, v.id) == v.id }) {
		return refuse(ErrUnknown, "no client that it is for has the function %q", function)
	}
	r.tellOnly(r.player(to.Player), item{Topic: called, Player: from, Name: function, Data: argument, Object: objectState{ID: to.Object}})
	return nil
}
