package session

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// A seatSet has a bit for each seat.
type seatSet uint16

func setOf(seats []int, players int) (set seatSet, err error) {
	for _, seat := range seats {
		if seat < 0 || seat >= players {
			return 0, fmt.Errorf("seat %d is not from 0 to %d", seat, players-1)
		}
		set |= 1 << seat
	}
	return set, nil
}

func (s seatSet) has(seat int) bool { return seat >= 0 && seat < MaxPlayers && s>>seat&1 != 0 }

func (s seatSet) overlaps(other seatSet) bool { return s&other != 0 }

func (s seatSet) count() int { return bits.OnesCount16(uint16(s)) }

func (s seatSet) lowest() int { return bits.TrailingZeros16(uint16(s)) }

func (s seatSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0 && yield(rest.lowest()); {
			rest &= rest - 1
		}
	}
}

func (s seatSet) list() []int { return slices.Collect(s.all()) }

// String names the peer that plays the seats, as in "seat 1" or "seat 1+2".
func (s seatSet) String() string {
	if s == 0 {
		return "a spectator"
	}
	var numbers []string
	for seat := range s.all() {
		numbers = append(numbers, strconv.Itoa(seat))
	}
	return "seat " + strings.Join(numbers, "+")
}
