package anim

import (
	"fmt"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// A Library is a handle to a list of clips whose tracks are a T.
type Library[T any] struct {
	name    string
	asset   sim.AssetHandle[[]Clip[T]]
	missing *Clip[T] // played for an ID that has no clip
}

// Declare makes clips an asset of the game, so peers and logs compare them.
// A clip's ID is its index. A bad clip panics, with its fault.
func Declare[T any](r *sim.Rules, name string, clips []Clip[T]) *Library[T] {
	l := &Library[T]{name, sim.Asset(r, name, clips), new(Clip[T])}
	if err := l.check(clips); err != nil {
		panic("anim: " + err.Error())
	}
	return l
}

// Clips returns the world's clips. The caller must not change them.
func (l *Library[T]) Clips(v sim.View) []Clip[T] { return *l.asset.Get(v) }

// Value returns other clips for a match, in the form that sim.Config takes.
func (l *Library[T]) Value(clips []Clip[T]) snapshot.Asset { return l.asset.Value(clips) }

// Accept returns the first fault in the world's clips. Call it from sim.Game.Accept,
// since a Config or a log can replace the clips that Declare checked.
func (l *Library[T]) Accept(v sim.View) error { return l.check(l.Clips(v)) }

func (l *Library[T]) check(clips []Clip[T]) error {
	if err := checkClips(clips); err != nil {
		return fmt.Errorf("asset %s: %w", l.name, err)
	}
	return nil
}

// Advance moves a player by one step, and returns what Read then would. Call it
// once in each step, for a paused player too. The first Advance after Play stays
// at tick 0, so that the systems after it see the whole clip.
func (l *Library[T]) Advance(f *sim.Frame, p *Player) (*T, Playhead) {
	clip := l.clip(f, p.clip)
	p.advance(clip.timeline())
	return &clip.Tracks, p.playhead(clip.timeline())
}

// Read returns the tracks of a player's clip, which the caller must not change,
// and its place in them. An ID with no clip plays as one empty tick.
func (l *Library[T]) Read(v sim.View, p Player) (*T, Playhead) {
	clip := l.clip(v, p.clip)
	return &clip.Tracks, p.playhead(clip.timeline())
}

func (l *Library[T]) clip(v sim.View, id ID) *Clip[T] {
	if clips := l.Clips(v); int(id) < len(clips) {
		return &clips[id]
	}
	return l.missing
}
