package conduit

import "github.com/retick/retick/netpeer"

// maxIdleBatch is how many bytes an empty batch may keep for reuse.
const maxIdleBatch = 256 << 10

// A batch is a queue of payloads in one buffer. One goroutine fills a batch while
// another reads its twin, and they swap: a steady flow allocates nothing, and no
// lock is held while a payload is in use.
type batch struct {
	data  []byte
	items []item
	next  int // the index of the first unread item
}

type item struct {
	kind       netpeer.Kind
	start, end int
}

func (b *batch) push(kind netpeer.Kind, data []byte) {
	b.items = append(b.items, item{kind, len(b.data), len(b.data) + len(data)})
	b.data = append(b.data, data...)
}

func (b *batch) empty() bool { return b.next == len(b.items) }

func (b *batch) pop() (netpeer.Kind, []byte) {
	it := b.items[b.next]
	b.next++
	return it.kind, b.data[it.start:it.end:it.end]
}

// refill takes over the payloads of other, and leaves it b's storage. What b
// popped before is no longer valid.
func (b *batch) refill(other *batch) {
	spare := batch{data: b.data[:0], items: b.items[:0]}
	if cap(spare.data) > maxIdleBatch {
		spare = batch{}
	}
	*b, *other = *other, spare
}
