package harness

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A keyPlace is where a scenario file gives a key, a table or an item of a list.
type keyPlace struct {
	line    int
	written string               // a float, as it stands there
	parts   map[string]*keyPlace // by key, or by index
}

// in returns the place of a part. One that was not seen is on the line of the whole.
func (p *keyPlace) in(key string) *keyPlace {
	if p.parts == nil {
		p.parts = map[string]*keyPlace{}
	}
	if p.parts[key] == nil {
		p.parts[key] = &keyPlace{line: p.line}
	}
	return p.parts[key]
}

func (p *keyPlace) next() *keyPlace { return p.in(strconv.Itoa(len(p.parts))) }

func (p *keyPlace) fault(cause error) error { return lineError{p.line, cause} }

type lineError struct {
	line  int
	cause error
}

func (e lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.cause) }

// A locator finds the places in valid TOML, which its decoder does not keep.
type locator struct{ lineEnds []uint32 }

func locateKeys(text string) *keyPlace {
	var l locator
	for i := range len(text) {
		if text[i] == '\n' {
			l.lineEnds = append(l.lineEnds, uint32(i))
		}
	}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	root := new(keyPlace)
	for section := root; parser.NextExpression(); {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table:
			section = l.key(root, node)
		case unstable.ArrayTable:
			section = l.key(root, node).next()
		case unstable.KeyValue:
			l.value(l.key(section, node), node.Value())
		}
	}
	return root
}

func (l locator) key(at *keyPlace, node *unstable.Node) *keyPlace {
	for keys := node.Key(); keys.Next(); {
		before, _ := slices.BinarySearch(l.lineEnds, keys.Node().Raw.Offset)
		at = at.in(string(keys.Node().Data))
		at.line = before + 1
	}
	return at
}

func (l locator) value(at *keyPlace, node *unstable.Node) {
	if node.Kind == unstable.Float {
		at.written = string(node.Data)
	}
	for parts := node.Children(); parts.Next(); {
		if part := parts.Node(); part.Kind == unstable.KeyValue {
			l.value(l.key(at, part), part.Value())
		} else {
			l.value(at.next(), part)
		}
	}
}
