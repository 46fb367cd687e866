package broad

import "slices"

// A tree is a hierarchy of boxes in which every inner node has two children. Node 0
// stands for none, and overlaps nothing.
type tree struct {
	nodes []node
	root  int32
	queue []int32
	free  int32 // the first spare node; each names the next as its parent
}

type node struct {
	box      Box
	parent   int32
	children [2]int32 // 0 in a leaf
	// In a leaf this is the item's id, and otherwise the height of the node.
	value int32
}

func (n *node) leaf() bool { return n.children[0] == 0 }

func (n *node) height() int32 {
	if n.leaf() {
		return 0
	}
	return n.value
}

func (t *tree) take(n node) int32 {
	if len(t.nodes) == 0 {
		t.nodes = append(t.nodes, node{box: nowhere})
	}
	i := t.free
	if i == 0 {
		t.nodes = append(t.nodes, n)
		return int32(len(t.nodes) - 1)
	}
	t.free, t.nodes[i] = t.nodes[i].parent, n
	return i
}

func (t *tree) release(i int32) { t.nodes[i].parent, t.free = t.free, i }

// insert adds a leaf, and returns it.
func (t *tree) insert(id int32, box Box) int32 {
	leaf := t.take(node{box: box, value: id})
	if t.root == 0 {
		t.root = leaf
		return leaf
	}
	sibling := t.siblingFor(box)
	pair := t.take(node{children: [2]int32{sibling, leaf}})
	t.replace(sibling, pair)
	t.nodes[sibling].parent, t.nodes[leaf].parent = pair, pair
	t.mend(pair, true)
	return leaf
}

// siblingFor walks down for as long as that may add less girth to the tree.
func (t *tree) siblingFor(box Box) int32 {
	at, girth := t.root, box.girth()
	cost := func(n *node) int64 {
		joined := n.box.Union(box).girth()
		if n.leaf() {
			return joined
		}
		return joined - n.box.girth() + girth
	}
	for n := &t.nodes[at]; !n.leaf(); n = &t.nodes[at] {
		first, second := &t.nodes[n.children[0]], &t.nodes[n.children[1]]
		a, b := cost(first), cost(second)
		if n.box.girth() < min(a, b) {
			break
		}
		// Equal boxes would otherwise all go one way, and make a list.
		at = n.children[0]
		if b < a || b == a && second.height() < first.height() {
			at = n.children[1]
		}
	}
	return at
}

func (t *tree) remove(leaf int32) {
	pair := t.nodes[leaf].parent
	t.release(leaf)
	if pair == 0 {
		t.root = 0
		return
	}
	children := t.nodes[pair].children
	sibling := children[0] ^ children[1] ^ leaf
	t.replace(pair, sibling)
	t.release(pair)
	t.mend(t.nodes[sibling].parent, false)
}

// replace hangs a node where another hung.
func (t *tree) replace(old, fresh int32) {
	parent := t.nodes[old].parent
	t.nodes[fresh].parent = parent
	switch children := &t.nodes[parent].children; {
	case parent == 0:
		t.root = fresh
	case children[0] == old:
		children[0] = fresh
	default:
		children[1] = fresh
	}
}

// mend brings a node and those above it up to date with their children.
func (t *tree) mend(at int32, rotating bool) {
	for at != 0 {
		n := &t.nodes[at]
		box, height := n.box, n.value
		if rotating {
			t.rotate(at)
		}
		if t.fit(n); n.box == box && n.value == height {
			return
		}
		at = n.parent
	}
}

func (t *tree) fit(n *node) {
	a, b := &t.nodes[n.children[0]], &t.nodes[n.children[1]]
	n.box, n.value = a.box.Union(b.box), max(a.height(), b.height())+1
}

// rotate swaps a child of a node with a grandchild on the other side, if that saves girth.
func (t *tree) rotate(at int32) {
	n := &t.nodes[at]
	var best int64
	var sinks, rises *int32
	for side := range n.children {
		child, other := &t.nodes[n.children[side]], &t.nodes[n.children[1-side]]
		if other.leaf() {
			continue
		}
		for stays := range other.children {
			if saving := other.box.girth() - child.box.Union(t.nodes[other.children[stays]].box).girth(); saving > best {
				best, sinks, rises = saving, &n.children[side], &other.children[1-stays]
			}
		}
	}
	if best > 0 {
		below := t.nodes[*rises].parent
		t.nodes[*sinks].parent, t.nodes[*rises].parent = below, at
		*sinks, *rises = *rises, *sinks
		t.fit(&t.nodes[below])
	}
}

// collect appends the ids whose boxes overlap a box. Which nodes do is past guessing, so it
// queues every child, and counts only those: it has no branch to get wrong.
func (t *tree) collect(ids []int32, box Box) []int32 {
	if t.root == 0 || !t.nodes[t.root].box.Overlaps(box) {
		return ids
	}
	t.queue = slices.Grow(t.queue[:0], len(t.nodes)+1)
	nodes, queue, count := t.nodes, t.queue[:len(t.nodes)+1], 1
	queue[0] = t.root
	for i := 0; i < count; i++ {
		children := nodes[queue[i]].children
		queue[count] = children[0]
		count += nodes[children[0]].box.overlap(box)
		queue[count] = children[1]
		count += nodes[children[1]].box.overlap(box)
	}
	first := len(ids)
	ids = slices.Grow(ids, count)[:first+count]
	for _, at := range queue[:count] {
		ids[first] = nodes[at].value
		first += int(uint32(nodes[at].children[0]-1) >> 31)
	}
	return ids[:first]
}

// follow visits the ids under a node whose boxes meet a beam, the nearer ones first as a rule.
func (t *tree) follow(at int32, beam *Beam, visit func(id int32)) {
	for n := &t.nodes[at]; beam.Meets(n.box); n = &t.nodes[at] {
		if n.leaf() {
			visit(n.value)
			return
		}
		near, far := n.children[0], n.children[1]
		if beam.ahead(t.nodes[far].box) < beam.ahead(t.nodes[near].box) {
			near, far = far, near
		}
		t.follow(near, beam, visit)
		at = far
	}
}
