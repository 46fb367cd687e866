package physics

import "github.com/retick/retick/internal/packed"

// A shelf holds a T for some entity indices, and reuses their memory.
type shelf[T any] struct {
	at, spare []*T
	count     int
}

func (s *shelf[T]) get(index int) *T {
	if index < len(s.at) {
		return s.at[index]
	}
	return nil
}

// add returns a zero T for an index that has none.
func (s *shelf[T]) add(index int) *T {
	for index >= len(s.at) {
		s.at = append(s.at, nil)
	}
	if len(s.spare) == 0 {
		slab := make([]T, 64)
		for i := range slab {
			s.spare = append(s.spare, &slab[len(slab)-1-i])
		}
	}
	last := len(s.spare) - 1
	item := s.spare[last]
	s.count++
	var zero T
	*item, s.at[index], s.spare = zero, item, s.spare[:last]
	return item
}

func (s *shelf[T]) remove(index int) {
	s.spare, s.at[index] = append(s.spare, s.at[index]), nil
	s.count--
}

// each visits the items in the pages of entities that are wanted.
func (s *shelf[T]) each(wanted func(index int) bool, visit func(*T)) {
	for first := 0; first < len(s.at); first += packed.PageRows {
		if !wanted(first) {
			continue
		}
		for _, item := range s.at[first:min(first+packed.PageRows, len(s.at))] {
			if item != nil {
				visit(item)
			}
		}
	}
}
