// Package backstage lets retick's packages use what they do not promise to anyone else.
//
// A public type that has such methods keeps them on an unexported type, which its one Backstage
// method returns. That takes a Pass, which no other module can name, and so cannot give.
package backstage

// A Pass shows that a caller is part of retick.
type Pass struct{ _ struct{} }

// Of returns the methods that a value keeps from other modules.
func Of[T any](value interface{ Backstage(Pass) T }) T { return value.Backstage(Pass{}) }
