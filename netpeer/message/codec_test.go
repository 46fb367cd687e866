package message

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
)

// A set has a serializer of its own.
type set map[string]bool

func (s set) MarshalBinary() ([]byte, error) {
	for name := range s {
		return []byte(name), nil
	}
	return nil, errors.New("it is empty")
}

func (s *set) UnmarshalBinary(data []byte) error {
	if *s = (set{string(data): true}); len(data) == 0 {
		return errors.New("it has no name")
	}
	return nil
}

type everything struct {
	Flag   bool
	Small  int8
	Wide   uint64
	Count  int
	Speed  float32
	Far    float64
	Name   string
	Key    [4]byte
	Blob   []byte
	Path   []fixed.Vec
	Lines  [][]string
	When   time.Time
	Tags   set
	hidden uint16
}

var sample = everything{
	true, -128, math.MaxUint64, -5, 1.5, math.Inf(-1), "héllo", [4]byte{1, 2, 3, 4}, []byte{9}, []fixed.Vec{{X: fixed.Int(-3)}},
	[][]string{{"a", ""}, nil}, time.Unix(1e9, 5).UTC(), set{"x": true}, 300,
}

func through[T any](m T) (got T, err error) {
	r := NewRegistry()
	kind := Register[T](r, 1, Client)
	hub := NewHub(Client, r)
	kind.Handle(hub, func(_ int, m T) { got = m })
	err = kind.Deliver(hub, 0, m)
	return got, err
}

func TestEveryKindOfFieldComesThrough(t *testing.T) {
	got, err := through(sample)
	require.NoError(t, err)
	assert.Equal(t, sample, got)

	long := set{strings.Repeat("x", 300): true}
	whole, err := through(long)
	require.NoError(t, err)
	assert.Equal(t, long, whole)
	_, err = through(set{})
	require.ErrorContains(t, err, "encoding message.set: it is empty")
	_, err = through(set{"": true})
	require.ErrorIs(t, err, ErrMalformed)
}

func TestWhatCannotBeSentIsNamed(t *testing.T) {
	type tree struct{ Kids []tree }
	type inner struct{ Scores map[string]int }
	type stamped struct {
		time.Time
		Text string
	}
	for want, bad := range map[string]reflect.Type{
		"m.All[].Scores has type map[string]int": reflect.TypeFor[struct{ All []inner }](),
		"m.Next has type *int":                   reflect.TypeFor[struct{ Next *int }](),
		"m.Kids[] contains itself":               reflect.TypeFor[tree](),
		"m embeds time.Time":                     reflect.TypeFor[stamped](),
		"m embeds *time.Time":                    reflect.TypeFor[struct{ *time.Time }](),
	} {
		_, err := compile(bad, "m", nil)
		require.ErrorContains(t, err, want)
	}
}

func TestADamagedMessageCostsLittleMemory(t *testing.T) {
	c, err := compile(reflect.TypeFor[everything](), "m", nil)
	require.NoError(t, err)
	whole, err := c.append(nil, reflect.ValueOf(new(sample)).Elem())
	require.NoError(t, err)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	const runs = 5000
	rng, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range runs {
		data := append([]byte(nil), whole...)
		for at, n := rng.IntN(len(data)), rng.IntN(6); n >= 0 && at+n < len(data); n-- {
			data[at+n] = byte(rng.Uint32()) | byte(rng.IntN(2))<<7
		}
		if new(reader).decode(c, reflect.ValueOf(new(everything)).Elem(), data) != nil {
			refused++
		}
	}
	runtime.ReadMemStats(&after)
	assert.Greater(t, refused, runs/4)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(runs*baseBudget))

	huge, _ := compile(reflect.TypeFor[[][1 << 20]uint64](), "m", nil)
	require.ErrorIs(t, new(reader).decode(huge, reflect.ValueOf(new([][1 << 20]uint64)).Elem(), []byte{100}), errVast)
	small, _ := compile(reflect.TypeFor[int8](), "m", nil)
	require.ErrorIs(t, new(reader).decode(small, reflect.ValueOf(new(int8)).Elem(), []byte{0x80, 2}), errRange)
}
