package sim

import (
	"math/bits"

	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/internal/store"
)

const (
	pageRows  = packed.PageRows
	blockRows = packed.BlockRows
	everyRow  = ^uint64(0)
)

// A cursor walks the entities that match a query, by blocks or by runs.
type cursor struct {
	*state
	query  *query
	driver *store.Rows // the required column with the fewest rows

	first int // the index at which the current block or run begins
	next  int // and the one after its end

	began   uint64 // state.changes when the loop began
	seen    uint64 // and when the current block was matched
	spawned uint32 // the spawn counter when the loop began
}

func (q *query) open(v View) cursor {
	s := v.inner()
	if q.writes {
		if _, inSystem := v.(*Frame); !inSystem || !s.stepping {
			panic("sim: a query that writes is used on a read-only view: ask for Read, or use it in a system")
		}
	}
	c := cursor{state: s, query: q, began: s.changes, spawned: s.clock.Read(0, 1)[0].Spawned}
	for _, place := range q.required {
		if rows := place.Rows(s.store); c.driver == nil || rows.Len() < c.driver.Len() {
			c.driver = rows
		}
	}
	return c
}

// match returns those of the candidates in the block of an index that match.
func (c *cursor) match(index int, candidates uint64) uint64 {
	for _, place := range c.query.required {
		candidates &= place.Rows(c.store).Block(index)
	}
	for _, place := range c.query.excluded {
		candidates &^= place.Rows(c.store).Block(index)
	}
	return candidates
}

// older returns those of the entities m, in the block of an index, that were
// alive when the loop began.
func (c *cursor) older(index int, m uint64) uint64 {
	if c.changes == c.began {
		return m
	}
	newborn := c.clock.Read(0, 1)[0].Spawned - c.spawned
	for rest := m; rest != 0 && newborn != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		if generation := c.entities.Read(index&^(blockRows-1)+i, 1)[0]; generation-c.spawned-1 < newborn {
			m &^= 1 << i
		}
	}
	return m
}

// nextBlock moves to the next block with a match, and returns its matches from
// next on, or 0 at the end.
func (c *cursor) nextBlock() uint64 {
	for {
		index := c.driver.Next(c.next)
		if index < 0 {
			return 0
		}
		c.first, c.seen = index&^(blockRows-1), c.changes
		c.next = c.first + blockRows
		if m := c.older(index, c.match(index, everyRow<<(uint(index)%blockRows))); m != 0 {
			return m
		}
	}
}

// stale reports whether the loop's body may have changed which entities match.
func (c *cursor) stale() bool { return c.seen != c.changes }

// rematch returns m, the current block's matches from the entity just visited
// on, with those after that entity brought up to date.
func (c *cursor) rematch(m uint64) uint64 {
	c.seen = c.changes
	visited := m & -m
	now := c.match(c.first, -visited&^visited)
	// An index is not reused within a system, so what matched before is not new.
	return visited | now&m | c.older(c.first, now&^m)
}

// nextRun moves to the next run of matches within a page, and reports whether
// there is one.
func (c *cursor) nextRun() bool {
	if c.next%pageRows == 0 && c.wholePage() {
		c.first, c.next = c.next, c.next+pageRows
		return true
	}
	m := c.nextBlock()
	if m == 0 {
		return false
	}
	skipped := bits.TrailingZeros64(m)
	c.first += skipped
	length := bits.TrailingZeros64(^(m >> skipped))
	for c.next = c.first + length; length > 0 && c.next%blockRows == 0 && c.next%pageRows != 0; c.next += length {
		length = bits.TrailingZeros64(^c.older(c.next, c.match(c.next, everyRow)))
	}
	return true
}

// wholePage is a quick test for the case in which speed matters most: that every
// entity in the page at next matches.
func (c *cursor) wholePage() bool {
	for _, place := range c.query.required {
		if !place.Rows(c.store).Full(c.next) {
			return false
		}
	}
	for _, place := range c.query.excluded {
		if place.Rows(c.store).Paged(c.next) {
			return false
		}
	}
	return c.changes == c.began
}

// generations returns those of the current block.
func (c *cursor) generations() *[blockRows]uint32 {
	return (*[blockRows]uint32)(c.entities.Read(c.first, blockRows))
}

// span returns the entities of the current run.
func (c *cursor) span() Span { return Span{c.first, c.entities.Read(c.first, c.next-c.first)} }
