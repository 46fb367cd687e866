package desync

import (
	"bytes"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/sim"
)

// A log is begun anew after either of these, and the one before it is dropped after twice that.
const (
	logSeconds = 10 * 60
	logBytes   = 8 << 20
)

const maxEmbeddedBytes = 4 << 20

// A logbook keeps a log of the latest stretch of a match, in bounded memory. It writes two
// that overlap, so that the older always reaches well back.
type logbook struct {
	world        *sim.World
	older, newer *volume // newer is nil at first
	frame        int     // of the state last given
}

type volume struct {
	*replay.Writer
	data  bytes.Buffer
	first int
}

func (b *logbook) begin(frame int, hash uint64, slot int) {
	b.frame = frame
	b.older = b.open(hash, slot)
}

func (b *logbook) open(hash uint64, slot int) *volume {
	assetBytes := 0
	for _, asset := range b.world.Manifest().Assets {
		assetBytes += len(asset.Data)
	}
	v := &volume{first: b.frame}
	v.Writer = replay.NewWriter(&v.data, b.world, replay.Options{Keyframes: replay.NoKeyframes, FromSnapshot: true, EmbedAssets: assetBytes <= maxEmbeddedBytes})
	v.Begin(b.frame, hash, slot)
	return v
}

func (b *logbook) record(seats []input.Seat, hash uint64, slot int) {
	b.frame++
	b.older.Record(seats, hash, slot)
	latest := b.older
	if b.newer != nil {
		latest = b.newer
		latest.Record(seats, hash, slot)
	}
	if full := b.frame-latest.first >= logSeconds*b.world.TickRate() || latest.data.Len() >= logBytes+b.world.Size(); full && hash != 0 && slot >= 0 {
		b.older, b.newer = latest, b.open(hash, slot)
	}
}

// close ends the log with the steps after the last one recorded, as the world's trace
// has them, up to that of a frame. slotOf returns the slot of a state, or a negative number.
func (b *logbook) close(frame int, slotOf func(frame int) int) []byte {
	if b.older == nil {
		return nil
	}
	log := b.older
	for at := b.frame; at < frame; at++ {
		step := backstage.Of(b.world).Traced(at)
		if step == nil {
			break
		}
		slot, hash := slotOf(at+1), uint64(0)
		if slot >= 0 {
			hash = b.world.Hash(slot)
		}
		if log.Record(step.Seats, hash, slot); at+1 == frame {
			log.Keyframe()
		}
	}
	if b.older, b.newer = nil, nil; log.Close() != nil {
		return nil
	}
	return log.data.Bytes()
}
