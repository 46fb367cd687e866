package queue_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/session/internal/queue"
)

type pad struct {
	Stick int16
	Fire  bool
}

func define[I any](t testing.TB, options input.Options[I]) *input.Type[I] {
	typ, err := input.Define(options)
	require.NoError(t, err)
	return typ
}

func push[I any](typ *input.Type[I], q *queue.Queue, inputs ...I) {
	seat := &typ.Format().NewSeats(1)[0]
	for _, in := range inputs {
		typ.Set(seat, in)
		q.Push(seat, 1000)
	}
}

func use[I any](typ *input.Type[I], q *queue.Queue, frame int) I { return typ.Get(new(q.Use(frame))) }

// deliver sends all that the receiver lacks.
func deliver(t *testing.T, from, to *queue.Queue) (wrong int, mispredicted bool) {
	_, rest, err := to.Decode(from.Append(nil, 0, to.End(), 1000), 0, to.End(), to.End()+100)
	require.NoError(t, err)
	require.Empty(t, rest)
	return to.Commit()
}

func TestPredictionRepeatsTheLastInputAndStartsNeutral(t *testing.T) {
	typ := define(t, input.Options[pad]{Neutral: pad{Stick: 128}})
	local, remote := queue.New(typ.Format(), 50), queue.New(typ.Format(), 50)
	for frame := 50; frame < 54; frame++ {
		assert.Equal(t, pad{Stick: 128}, use(typ, remote, frame))
	}

	push(typ, local, pad{Stick: 128})
	_, mispredicted := deliver(t, local, remote)
	assert.False(t, mispredicted)

	push(typ, local, pad{Stick: 128}, pad{Fire: true}, pad{Stick: 5})
	wrong, mispredicted := deliver(t, local, remote)
	assert.True(t, mispredicted)
	assert.Equal(t, 52, wrong)

	push(typ, local, pad{Stick: 6})
	_, mispredicted = deliver(t, local, remote)
	assert.False(t, mispredicted, "frame 54 was never simulated")
	assert.Equal(t, pad{Stick: 6}, use(typ, remote, 60))
}

func TestAPredictorIsToldTheAge(t *testing.T) {
	typ := define(t, input.Options[pad]{Predict: func(last pad, age int) pad { return pad{Stick: last.Stick >> age} }})
	local, remote := queue.New(typ.Format(), 0), queue.New(typ.Format(), 0)
	push(typ, local, pad{64, true})
	deliver(t, local, remote)
	assert.Equal(t, []pad{{64, true}, {Stick: 32}, {Stick: 16}}, []pad{use(typ, remote, 0), use(typ, remote, 1), use(typ, remote, 2)})

	push(typ, local, pad{Stick: 32}, pad{Stick: 32})
	wrong, _ := deliver(t, local, remote)
	assert.Equal(t, 2, wrong)
}

// coarse keeps seven bits of the stick, and the button.
type coarse struct{}

func (coarse) Size() int { return 1 }

func (coarse) Encode(dst []byte, in pad) {
	if dst[0] = byte(in.Stick>>8) &^ 1; in.Fire {
		dst[0] |= 1
	}
}

func (coarse) Decode(src []byte) pad { return pad{int16(src[0]&^1) << 8, src[0]&1 != 0} }

func TestBothEndsPlayWhatASerializerKeeps(t *testing.T) {
	typ := define(t, input.Options[pad]{Serializer: coarse{}})
	local, remote := queue.New(typ.Format(), 0), queue.New(typ.Format(), 0)
	push(typ, local, pad{0x1334, true})
	deliver(t, local, remote)
	assert.Equal(t, pad{0x1200, true}, use(typ, local, 0))
	assert.Equal(t, pad{0x1200, true}, use(typ, remote, 0))

	_, err := input.Define(input.Options[pad]{Serializer: coarse{}, Neutral: pad{Stick: 1}})
	require.ErrorContains(t, err, "turns the neutral input {Stick: 1, Fire: false} into {Stick: 0, Fire: false}")
}

func TestRepeatedInputsTakeABitEach(t *testing.T) {
	typ := define(t, input.Options[[200]byte]{})
	q := queue.New(typ.Format(), 0)
	push(typ, q, make([][200]byte, 13)...)
	assert.Len(t, q.Append(nil, 0, 0, 1000), 2)
	push(typ, q, [200]byte{150: 1})
	assert.Len(t, q.Append(nil, 0, 0, 1000), 6)
}

// TestEverythingArrivesOverABadLink has packets lost, cut to the least room, and
// ahead of their bulk commands.
func TestEverythingArrivesOverABadLink(t *testing.T) {
	type bulk struct {
		frame int
		data  []byte
	}
	typ := define(t, input.Options[[40]byte]{})
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		local, remote := queue.New(typ.Format(), 0), queue.New(typ.Format(), 0)
		seat := &typ.Format().NewSeats(1)[0]
		var sent []input.Seat
		var reliable []bulk
		for acked, checked := 0, 0; checked < 1500; {
			if local.End() < acked+30 {
				for range []int{0, 0, 0, 1, 3, 200}[rng.IntN(6)] {
					seat.Input[rng.IntN(40)] = byte(rng.Uint32())
				}
				seat.Commands = bytes.Repeat([]byte{byte(len(sent))}, []int{0, 0, 0, 0, 0, 1, 64, 65, 3000}[rng.IntN(9)])
				sent = append(sent, input.Seat{Input: bytes.Clone(seat.Input), Commands: seat.Commands})
				if data := local.Push(seat, 1000); data != nil {
					reliable = append(reliable, bulk{local.End() - 1, data})
				}
			}
			for ; len(reliable) > 0 && rng.IntN(3) == 0; reliable = reliable[1:] {
				require.NoError(t, remote.Supply(reliable[0].frame, remote.End()+100, reliable[0].data))
			}

			room := queue.MinRoom(typ.Format()) * (1 + rng.IntN(4))
			packet := local.Append(nil, 0, acked, room)
			require.LessOrEqual(t, len(packet), room)
			end, _, err := remote.Decode(packet, 0, acked, acked+100)
			require.NoError(t, err)
			require.True(t, end > acked || acked == local.End(), "the least room holds a frame")
			if rng.IntN(4) > 0 {
				remote.Commit()
			}
			if rng.IntN(2) == 0 {
				for ; acked < remote.End(); acked++ {
					local.Forget(acked)
				}
			}
			for ; checked < remote.End(); checked++ {
				got := remote.Use(checked)
				require.Equal(t, sent[checked].Input, got.Input)
				require.Equal(t, string(sent[checked].Commands), string(got.Commands))
			}
		}
	}
}

func TestBadInputsAreRefused(t *testing.T) {
	typ := define(t, input.Options[pad]{})
	honest, liar, remote := queue.New(typ.Format(), 0), queue.New(typ.Format(), 0), queue.New(typ.Format(), 0)
	push(typ, honest, pad{Stick: 1}, pad{Stick: 2})
	push(typ, liar, pad{Stick: 1}, pad{Stick: 3}, pad{Stick: 4})
	deliver(t, honest, remote)
	push(typ, honest, pad{}, pad{}, pad{})
	whole := honest.Append(nil, 0, 0, 100)

	refused := func(want string, data []byte, first, limit int) {
		t.Helper()
		_, _, err := remote.Decode(data, 0, first, limit)
		require.ErrorIs(t, err, queue.ErrMalformed)
		require.ErrorContains(t, err, want)
		remote.Commit()
		assert.Equal(t, 2, remote.End())
	}
	refused("differ from what was sent before", liar.Append(nil, 0, 0, 100), 0, 100)
	refused("too far ahead", whole, 0, 4)
	refused("too far ahead", whole, 3, 100)
	refused("do not decode", whole[:len(whole)-1], 0, 100)
	refused("do not decode", nil, 0, 100)

	bulk := make([]byte, 100)
	require.NoError(t, remote.Supply(5, 10, bulk))
	require.NoError(t, remote.Supply(5, 10, bulk), "a new link may repeat them")
	require.NoError(t, remote.Supply(1, 10, bulk))
	for _, err := range []error{
		remote.Supply(5, 10, bulk[1:]), remote.Supply(10, 10, bulk),
		remote.Supply(6, 10, nil), remote.Supply(6, 10, make([]byte, input.MaxCommandBytes+1)),
	} {
		require.ErrorIs(t, err, queue.ErrMalformed)
	}
}
