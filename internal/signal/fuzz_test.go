package signal

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/netpeer"
)

func FuzzRecords(f *testing.F) {
	var b Bundles
	b.Add(300, Address{Seats: 0b101}, []byte("to two"))
	b.Add(300, Address{Route: 200}, []byte("by route"))
	seats := []Occupant{{Name: "Ann", Present: true, Data: []byte{1}}, {StandIn: true}}
	mutate.Seed(f, 300,
		slices.Collect(b.Records())[0], EncodeFrame(300, []byte("frame")), EncodeCredit(7, Window),
		Message{Version: Version, Type: Hello, Request: Request{Room: "den", Game: "pong", Players: 2, Setup: []byte{1}, Resume: 3, Seed: 4}}.Encode(),
		Message{Type: Waiting, Gathering: &Gathering{Room: "den", Code: "ABC234", Players: 2, Occupants: seats}}.Encode(),
		Message{Type: Rooms, Rooms: []Listing{{Room: "den", Game: "pong", Players: 2}}}.Encode(),
		Message{Type: Update, View: &View{
			Place: Place{Member: 1, Seed: 9}, Links: []Link{{ID: 1, Seat: 1, Route: 2}}, Occupants: seats,
			Founding: &Founding{Vacant: []int{1}, Data: [][]byte{{1}}}, ICE: ICE{Address: ":7"},
		}}.Encode(),
	)
	f.Fuzz(func(t *testing.T, record []byte) {
		var err error
		switch {
		case !IsRelayed(record):
			err = checkMessage(t, record)
		case record[0] == Bundle:
			err = checkBundle(t, record)
		case record[0] == Frame:
			err = checkBothWays(t, record, ReadFrame, EncodeFrame)
		default:
			err = checkBothWays(t, record, ReadCredit, EncodeCredit)
		}
		if err != nil {
			require.ErrorIs(t, err, ErrMalformed)
			require.Less(t, len(err.Error()), 500)
		}
	})
}

func checkMessage(t *testing.T, record []byte) error {
	m, err := Decode(record)
	if err != nil {
		return err
	}
	again, err := Decode(m.Encode())
	require.NoError(t, err)
	require.Equal(t, m.Encode(), again.Encode())

	// A complaint reaches a terminal, and so does what passes.
	show := func(complaint error, texts ...string) {
		if complaint != nil {
			texts = []string{complaint.Error()}
		}
		for _, text := range texts {
			require.True(t, isPrintable(text) && len(text) < 2000, "%q", text)
		}
	}
	show(m.CheckNames(), m.Room, m.Join, m.Game, m.Mode, m.Name)
	show(m.CheckSettings(), m.Terms, string(m.Path))
	for _, l := range m.Rooms {
		show(l.Check(), l.Room, l.Game, l.Mode)
	}
	if g := m.Gathering; g != nil {
		show(g.Check(), g.Room, g.Code)
	}
	if v := m.View; v != nil && v.Entered() {
		show(v.Check(Request{}), v.Place.Room, v.Place.Terms)
	}
	return nil
}

func checkBundle(t *testing.T, record []byte) error {
	return ReadBundle(record, func(newest uint64, to Address, datagram []byte) {
		require.True(t, len(datagram) > 0 && len(datagram) <= netpeer.MaxDatagram)
		var b Bundles
		b.Add(newest, to, datagram)
		var got []string
		for again := range b.Records() {
			require.NoError(t, ReadBundle(again, func(newest uint64, to Address, datagram []byte) {
				got = append(got, fmt.Sprint(newest, to, string(datagram)))
			}))
		}
		require.Equal(t, []string{fmt.Sprint(newest, to, string(datagram))}, got)
	})
}

func checkBothWays[T int | []byte](t *testing.T, record []byte, read func([]byte) (uint64, T, error), encode func(uint64, T) []byte) error {
	route, content, err := read(record)
	if err != nil {
		return err
	}
	sameRoute, sameContent, err := read(encode(route, content))
	require.NoError(t, err)
	require.Equal(t, route, sameRoute)
	require.Equal(t, content, sameContent)
	return nil
}
