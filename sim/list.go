package sim

import (
	"slices"
	"unicode/utf8"
	"unsafe"
)

// Capacity is an array that gives a List or a String its capacity.
type Capacity[T any] interface {
	[1]T | [2]T | [3]T | [4]T | [5]T | [6]T | [7]T | [8]T | [9]T | [10]T |
		[11]T | [12]T | [13]T | [14]T | [15]T | [16]T | [20]T | [24]T | [28]T | [30]T |
		[32]T | [40]T | [48]T | [50]T | [60]T | [64]T | [80]T | [96]T | [100]T | [128]T |
		[192]T | [200]T | [256]T | [500]T | [512]T | [1000]T | [1024]T | [2048]T | [4096]T
}

// A List is a bounded list that is plain data, as in List[Entity, [8]Entity].
// The zero value is empty. Unused room is kept zero, so equal lists hash alike.
type List[T any, R Capacity[T]] struct {
	length uint32 `retick:"list"`
	room   R
}

// Len returns the number of items.
func (l *List[T, R]) Len() int { return int(l.length) }

// Cap returns the most items that the list can hold.
func (l *List[T, R]) Cap() int { return len(l.room) }

// Items returns the items in place, to read, write or sort.
func (l *List[T, R]) Items() []T { return unsafe.Slice(&l.room[0], len(l.room))[:l.length:l.length] }

// Append adds an item at the end, unless the list is full, and reports whether it did.
func (l *List[T, R]) Append(item T) bool {
	if l.Len() == l.Cap() {
		return false
	}
	l.room[l.length] = item
	l.length++
	return true
}

// Delete removes item i, and keeps the others in order.
func (l *List[T, R]) Delete(i int) { l.length = uint32(len(slices.Delete(l.Items(), i, i+1))) }

// DeleteFunc removes the items for which gone is true, and keeps the others in order.
func (l *List[T, R]) DeleteFunc(gone func(T) bool) {
	l.length = uint32(len(slices.DeleteFunc(l.Items(), gone)))
}

// Clear removes every item.
func (l *List[T, R]) Clear() { *l = List[T, R]{} }

// A String is short text that is plain data, as in String[[16]byte]. The zero
// value is empty, and == compares two strings.
type String[R Capacity[byte]] struct {
	length uint32 `retick:"text"`
	room   R
}

// Set replaces the text. Text that does not fit is cut between two characters,
// and Set reports whether all of it fitted.
func (s *String[R]) Set(text string) (whole bool) {
	*s = String[R]{}
	length := min(len(text), len(s.room))
	for length > 0 && length < len(text) && !utf8.RuneStart(text[length]) {
		length--
	}
	s.length = uint32(copy(unsafe.Slice(&s.room[0], length), text))
	return length == len(text)
}

// Len returns the length in bytes.
func (s String[R]) Len() int { return int(s.length) }

// String returns the text.
func (s String[R]) String() string { return string(unsafe.Slice(&s.room[0], len(s.room))[:s.length]) }
