package snapshot_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/snapshot"
)

func refusal[T any]() error {
	_, err := snapshot.LayoutOf[T]()
	return err
}

func TestWhatIsNotPlainIsRefusedWithItsFieldAndARemedy(t *testing.T) {
	type inner struct{ Speed float32 }
	type outer struct{ Parts [2]inner }
	for want, err := range map[string]error{
		`outer.Parts\[\].Speed has type float32.*use fixed.Num`: refusal[outer](),
		`N has type int,.*use int32`:                            refusal[struct{ N int }](),
		`N has type uint,.*use uint32`:                          refusal[struct{ N uint }](),
		`name has type string.*use sim.String`:                  refusal[struct{ name string }](),
		`Items has type \[\]int8.*sim.List`:                     refusal[struct{ Items []int8 }](),
		`By has type map.*sorted table`:                         refusal[struct{ By map[int8]int8 }](),
		`Next has type \*int8.*use sim.Entity`:                  refusal[struct{ Next *int8 }](),
		`Any has type error.*not data`:                          refusal[struct{ Any error }](),
		`Do has type func.*not data`:                            refusal[struct{ Do func() }](),
		`_ has type \*int8`:                                     refusal[struct{ _ *int8 }](),
		`more than 16777216 bytes`:                              refusal[[1 << 22]int64](),
	} {
		require.Error(t, err, want)
		assert.Regexp(t, want, err.Error())
	}
}

func TestPackedFormHasNoPadding(t *testing.T) {
	type metres fixed.Num
	type row struct {
		flag  bool
		_     [3]uint8
		Empty struct{}
		Pairs [2]padded
		Far   metres
	}
	layout, err := snapshot.LayoutOf[row]()
	require.NoError(t, err)
	assert.Equal(t, "{flag bool; Pairs [2]{Small int32; Large int64}; Far fixed}", layout.Type().String())

	in := row{flag: true, Pairs: [2]padded{{1, 2}, {-1, 4}}, Far: metres(fixed.Half())}
	packed := layout.Value(in)
	assert.Equal(t, []byte{
		1,
		1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0,
		255, 255, 255, 255, 4, 0, 0, 0, 0, 0, 0, 0,
		0, 0, 0, 0x80, 0, 0, 0, 0,
	}, packed.Data)
	assert.Equal(t, "{flag: true, Pairs: [{Small: 1, Large: 2}, {Small: -1, Large: 4}], Far: 0.5}", packed.String())

	var out row
	layout.Unpack(&out, packed.Data)
	assert.Equal(t, in, out)
}

func TestAnyBytesUnpackToAUsableValue(t *testing.T) {
	layout, err := snapshot.LayoutOf[hero]()
	require.NoError(t, err)
	var h hero
	layout.Unpack(&h, bytes.Repeat([]byte{0xfe}, layout.Type().Size()))
	assert.Equal(t, byte(1), layout.Value(h).Data[0])
	assert.Len(t, h.Name.String(), 8)
	assert.Len(t, h.Bag.Items(), 3)
}

type level struct {
	Name  string
	Rooms []struct {
		At    padded
		doors []uint8
	}
	Signs [2]string
}

func sampleLevel() (l level) {
	l.Name, l.Signs[1] = "cave", "exit"
	l.Rooms = append(l.Rooms, make([]struct {
		At    padded
		doors []uint8
	}, 2)...)
	l.Rooms[0].doors, l.Rooms[1].At = []uint8{1, 2, 3}, padded{4, 5}
	return l
}

func TestCodecCarriesSlicesAndStrings(t *testing.T) {
	codec, err := snapshot.CodecOf[level]()
	require.NoError(t, err)
	in := sampleLevel()
	data := codec.Append(nil, &in)
	assert.Len(t, data, 5+1+(12+4)+(12+1)+1+5)

	var out level
	require.NoError(t, codec.Decode(&out, data))
	assert.Equal(t, in, out)

	for size := range data {
		require.ErrorIs(t, codec.Decode(new(level), data[:size]), snapshot.ErrDamaged, "cut at %d", size)
	}
	require.ErrorIs(t, codec.Decode(new(level), append(data, 0)), snapshot.ErrDamaged)
}

func TestCodecTrustsNoLength(t *testing.T) {
	codec, err := snapshot.CodecOf[[]int64]()
	require.NoError(t, err)
	var out []int64
	require.ErrorIs(t, codec.Decode(&out, []byte{0xff, 0xff, 0xff, 0xff, 0x7f, 1, 2, 3}), snapshot.ErrDamaged)
	assert.Zero(t, cap(out))
}

func TestCodecRefusesWhatItCannotBound(t *testing.T) {
	type tree struct{ Children []tree }
	_, err := snapshot.CodecOf[tree]()
	require.ErrorContains(t, err, "contains itself")
	_, err = snapshot.CodecOf[[]struct{}]()
	require.ErrorContains(t, err, "no size")
	_, err = snapshot.CodecOf[struct{ Weights []float64 }]()
	require.ErrorContains(t, err, "Weights[] has type float64")
}

func FuzzCodec(f *testing.F) {
	codec, err := snapshot.CodecOf[level]()
	require.NoError(f, err)
	mutate.Seed(f, 200, codec.Append(nil, new(sampleLevel())))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second level
		if codec.Decode(&first, data) == nil {
			require.NoError(t, codec.Decode(&second, codec.Append(nil, &first)))
			require.Equal(t, first, second)
		}
	})
}
