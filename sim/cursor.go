package sim

import (
	"math/bits"

	"github.com/retick/retick/snapshot"
)

const (
	pageRows  = snapshot.PageRows
	blockRows = snapshot.BlockRows
)

// A cursor walks the entities that match a query, a page at a time.
type cursor struct {
	*state
	query  *query
	driver *snapshot.Rows // the required column with the fewest rows

	page    int
	matches snapshot.Mask // within the page
	first   int           // the index at which the current block or run begins
	next    int           // the index at which to look for the next one

	seen    uint64 // state.changes when matches was computed
	spawned uint32 // the spawn counter when the loop began
}

func (q *query) open(v View) cursor {
	s := v.inner()
	if q.writes {
		if _, inSystem := v.(*Frame); !inSystem || !s.stepping {
			panic("sim: a query that writes is used on a read-only view: ask for Read, or use it in a system")
		}
	}
	c := cursor{state: s, query: q, page: -1, spawned: s.clock.Read(0, 1)[0].Spawned}
	for _, place := range q.required {
		if rows := place.Rows(s.store); c.driver == nil || rows.Len() < c.driver.Len() {
			c.driver = rows
		}
	}
	return c
}

// seek moves next to the first match from next on, and reports whether there is one.
func (c *cursor) seek() bool {
	for {
		if c.next/pageRows != c.page {
			if c.page = c.driver.NextPage(c.next / pageRows); c.page < 0 {
				return false
			}
			c.next, c.matches = c.page*pageRows, snapshot.Mask{}
			c.match()
		} else if c.seen != c.changes {
			c.match()
		}
		for end := (c.page + 1) * pageRows; c.next < end; c.next = (c.next | (blockRows - 1)) + 1 {
			if ahead := c.word(c.next) >> (uint(c.next) % blockRows); ahead != 0 {
				c.next += bits.TrailingZeros64(ahead)
				return true
			}
		}
	}
}

// word returns the matches in the block of an index within the page.
func (c *cursor) word(index int) uint64 { return c.matches[uint(index)%pageRows/blockRows] }

// match brings matches up to date.
func (c *cursor) match() {
	before := c.matches
	c.matches, c.seen = c.driver.Mask(c.page), c.changes
	for _, place := range c.query.required {
		for b, present := range place.Rows(c.store).Mask(c.page) {
			c.matches[b] &= present
		}
	}
	for _, place := range c.query.excluded {
		for b, present := range place.Rows(c.store).Mask(c.page) {
			c.matches[b] &^= present
		}
	}

	newborn := c.clock.Read(0, 1)[0].Spawned - c.spawned
	if newborn == 0 {
		return
	}
	// An index is not reused within a system, so what matched before is not new.
	for b := range c.matches {
		for m := c.matches[b] &^ before[b]; m != 0; m &= m - 1 {
			i := bits.TrailingZeros64(m)
			if generation := c.entities.Read(c.page*pageRows+b*blockRows+i, 1)[0]; generation-c.spawned-1 < newborn {
				c.matches[b] &^= 1 << i
			}
		}
	}
}

// nextBlock moves to the next block with a match, and returns its matches, or 0.
func (c *cursor) nextBlock() uint64 {
	if !c.seek() {
		return 0
	}
	c.first = c.next &^ (blockRows - 1)
	c.next = c.first + blockRows
	return c.word(c.first)
}

// after returns the matches of the current block that follow the lowest bit of
// m, which is the entity just visited.
func (c *cursor) after(m uint64) uint64 {
	if c.seen == c.changes {
		return m & (m - 1)
	}
	return c.rematch(m)
}

func (c *cursor) rematch(m uint64) uint64 {
	c.match()
	return c.word(c.first) &^ (m ^ (m - 1))
}

// nextRun moves to the next run of matches within a page, and reports whether
// there is one. It lies from first up to next.
func (c *cursor) nextRun() bool {
	if !c.seek() {
		return false
	}
	c.first = c.next
	for {
		length := bits.TrailingZeros64(^(c.word(c.next) >> (uint(c.next) % blockRows)))
		if c.next += length; length == 0 || c.next%blockRows != 0 || c.next%pageRows == 0 {
			return true
		}
	}
}

// generations returns those of the current block.
func (c *cursor) generations() *[blockRows]uint32 {
	return (*[blockRows]uint32)(c.entities.Read(c.first, blockRows))
}

// span returns the entities of the current run.
func (c *cursor) span() Span { return Span{c.first, c.entities.Read(c.first, c.next-c.first)} }
