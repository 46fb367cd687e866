package lobby

import (
	"context"
	"maps"
	"slices"

	"github.com/retick/retick/netpeer/rtc"
)

// Held counts what a room keeps that could grow.
func (r *Room) Held() int {
	r.mesh.mu.Lock()
	defer r.mesh.mu.Unlock()
	return len(r.mesh.peers) + len(r.mesh.open) + len(r.mesh.arrivals) + len(r.mesh.founding)
}

// Signal sends a signal as one of the room's links would.
func (r *Room) Signal(s rtc.Signal) error {
	r.mesh.mu.Lock()
	defer r.mesh.mu.Unlock()
	return slices.Collect(maps.Values(r.mesh.peers))[0].Send(context.Background(), s)
}
