package sim

import "github.com/retick/retick/internal/store"

// An Access asks a query for a component: see ComponentHandle.Read and Write.
// Only what is asked for with Write is saved and hashed again, so writing through
// Read makes peers disagree.
type Access[T any] struct {
	key    store.Key[T]
	writes bool
}

// run returns the component's rows for the cursor's block or run.
func (a Access[T]) run(c *cursor) []T {
	if a.writes {
		return a.key.Column(c.store).Edit(c.first, c.next-c.first)
	}
	return a.key.Column(c.store).Read(c.first, c.next-c.first)
}

func (a Access[T]) block(c *cursor) *[blockRows]T { return (*[blockRows]T)(a.run(c)) }

// A Filter narrows a query: see the Required and Excluded methods of components
// and tags.
type Filter struct {
	place    *store.Place
	required bool
}

// A query is what every QueryN has in common.
type query struct {
	required, excluded []*store.Place
	writes             bool
}

func newQuery(writes bool, filters []Filter, required ...*store.Place) query {
	q := query{required: required, writes: writes}
	for _, f := range filters {
		if f.required {
			q.required = append(q.required, f.place)
		} else {
			q.excluded = append(q.excluded, f.place)
		}
	}
	return q
}

// A Span is a run of entities with consecutive indices.
type Span struct {
	first       int
	generations []uint32
}

// Len returns the number of entities in the run.
func (s Span) Len() int { return len(s.generations) }

// Entity returns the run's entity number i, counted from 0.
func (s Span) Entity(i int) Entity { return Entity{uint32(s.first + i), s.generations[i]} }
