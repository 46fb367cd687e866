package reconcile

import (
	"slices"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/snapshot"
)

// maxViewLag is how many frames the view may be behind the latest state.
const maxViewLag = 64

// A trail is the host's recent states of what a client does not predict. The view moves along it
// a frame each tick. It waits when it runs out, and so finds its own distance from the end.
type trail struct {
	states []keptState // by frame
	view   int

	ticks, spare int // in this stretch; the fewest frames that have been left ahead of the view
}

func (t *trail) add(frame int, state *snapshot.Image) {
	if n := len(t.states); n > 0 && t.states[n-1].frame == frame {
		t.states = t.states[:n-1]
	}
	t.states = append(t.states, keptState{frame, state})
	t.view = max(t.view, frame-maxViewLag)
}

// advance also catches up by what has been left to spare for two seconds, but for a frame.
func (t *trail) advance(tickRate int) {
	end := t.states[len(t.states)-1].frame
	t.view = min(t.view+1, end)
	if t.spare = min(t.spare, end-t.view); t.ticks == 0 {
		t.spare = end - t.view
	}
	if t.ticks++; t.ticks == 2*tickRate {
		t.view, t.ticks = t.view+max(t.spare-1, 0), 0
	}
}

// before returns the place of the last state that is not after a frame, or else of the first.
func (t *trail) before(frame int) int {
	i, _ := slices.BinarySearchFunc(t.states, frame+1, func(s keptState, frame int) int { return s.frame - frame })
	return max(i-1, 0)
}

func (t *trail) forget(frame int) { t.states = slices.Delete(t.states, 0, t.before(frame)) }

func (t *trail) at(frame int) *snapshot.Image {
	i := t.before(frame)
	from := t.states[i]
	if from.frame >= frame || i == len(t.states)-1 {
		return from.image
	}
	to := t.states[i+1]
	between := keptState{frame, backstage.Of(from.image).Toward(to.image, frame-from.frame, to.frame-from.frame)}
	t.states = slices.Insert(t.states, i+1, between) // each replay asks for it again
	return between.image
}
