package session_test

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

// A mixer is a game without an ECS: its state is a digest of all that it was given.
type mixer struct {
	manifest snapshot.Manifest
	format   *input.Format
	live     mix
	slots    []mix
	scratch  []byte
	ballast  []byte // makes its encoded states large

	saves, encodes int

	flipAt   int // the state that it gets wrong, unless 0
	flipFrom int // it gets every state wrong from this one on, unless 0
	blipAt   int // the state that differs with no later trace, unless 0
	endAt    int // it ends from this state on, once the digest is even, unless 0
	saveErr  error
	hashed   func(mix) // sees each state that is hashed
}

type mix struct {
	frame  int
	digest uint64
	ended  bool
}

type pad [2]byte

func newMixer(players int, options input.Options[pad]) *mixer {
	typ, err := input.Define(options)
	if err != nil {
		panic(err)
	}
	return &mixer{format: typ.Format(), manifest: snapshot.Manifest{
		Game: "mixer", Version: 1, Results: 1, TickRate: 60, Players: players, Input: typ.Format().Neutral(),
	}}
}

func (m *mixer) Manifest() snapshot.Manifest { return m.manifest }
func (m *mixer) Input() *input.Format        { return m.format }
func (m *mixer) Frame() int                  { return m.live.frame }
func (m *mixer) Load(slot int)               { m.live = m.slots[slot] }
func (m *mixer) Ended() bool                 { return m.live.ended }
func (m *mixer) Result() snapshot.Value      { return snapshot.Value{} }

func (m *mixer) Encode(slot int) []byte {
	m.encodes++
	state := m.slots[slot]
	data := binary.LittleEndian.AppendUint64(nil, state.digest)
	data = binary.LittleEndian.AppendUint32(data, uint32(state.frame))
	return append(append(data, map[bool]byte{true: 1}[state.ended]), m.ballast...)
}

func (m *mixer) Decode(slot int, data []byte) error {
	if len(data) < 13 || !bytes.Equal(data[13:], m.ballast) {
		return errors.New("not a mix")
	}
	m.keep(slot, mix{int(binary.LittleEndian.Uint32(data[8:])), binary.LittleEndian.Uint64(data), data[12] == 1})
	return nil
}

func (m *mixer) Advance(seats []input.Seat) {
	m.scratch = binary.LittleEndian.AppendUint64(m.scratch[:0], m.live.digest)
	for _, seat := range seats {
		if m.scratch = append(append(m.scratch, seat.Input...), seat.Commands...); seat.Present {
			m.scratch = append(m.scratch, 1)
		}
	}
	m.live.frame++
	if m.live.digest = xxhash.Sum64(m.scratch); m.live.frame == m.flipAt || m.flipFrom > 0 && m.live.frame >= m.flipFrom {
		m.live.digest ^= 1 << 40
	}
	m.live.ended = m.live.ended || m.endAt > 0 && m.live.frame >= m.endAt && m.live.digest%8 == 0
}

func (m *mixer) Save(slot int) error {
	m.saves++
	m.keep(slot, m.live)
	return m.saveErr
}

func (m *mixer) keep(slot int, state mix) {
	for slot >= len(m.slots) {
		m.slots = append(m.slots, mix{})
	}
	m.slots[slot] = state
}

func (m *mixer) Hash(slot int) uint64 {
	if m.hashed != nil {
		m.hashed(m.slots[slot])
	}
	if m.blipAt > 0 && m.slots[slot].frame == m.blipAt {
		return ^m.slots[slot].digest
	}
	return m.slots[slot].digest
}
