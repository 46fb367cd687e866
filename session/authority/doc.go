// Package authority is for shared worlds that need no determinism: social spaces, sandboxes and
// the like. Each client moves the objects that it owns. A server that runs no game code checks
// who may do what, stores what must last, and tells everyone.
//
// A [Client] mirrors one room. It has the room's [Player] list, and its objects: an [Object] has one
// owner, a [Transform] that syncs by itself, and each [Variable] that it was given. A [Function]
// is called on other clients by name.
//
// Only a transform changes at once. All else is a request, which takes effect for everyone when
// the server has accepted it and, for a persistent object, has it on disk. A request returns an
// error if it cannot be sent. Otherwise its callback, which may be nil, gets the answer during a
// later Update.
//
// A [Room] is the server's side. `retick serve` runs one for each name, and package visit connects
// a client to it. Neither has a clock or a goroutine of its own.
package authority
