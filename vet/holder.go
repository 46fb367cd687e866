package vet

import "strings"

// A holder is what makes memory outlast a step.
type holder struct {
	hazard Hazard // of writing it in a system; empty if that is allowed
	name   string
	at     Position
	cache  bool
}

// holders finds the holder of all the memory that has one.
func (p *program) holders() map[*object]holder {
	held := map[*object]holder{}
	var hold, holdContent func(o *object, h holder)
	hold = func(o *object, h holder) {
		// What a closure captures has a better name, and a cache holds only what it made.
		if _, done := held[o]; !done && o.frame != nil && o.kind != closure && o.kind != taint && (!h.cache || o.frame.phase == simulating) {
			holdContent(o, h)
		}
	}
	holdContent = func(o *object, h holder) {
		held[o] = h
		for _, r := range o.content.refs {
			hold(r.to, h)
		}
	}

	for _, o := range p.objects {
		if o.kind == variable {
			holdContent(o, holder{hazard: global, name: "the global " + shortName(o.name), at: o.at})
		}
	}
	for _, o := range p.objects {
		if o.kind == cache {
			holdContent(o, holder{name: "a cache", cache: true})
		}
	}
	for _, c := range p.objects {
		if c.kind != closure || c.frame.phase == simulating {
			continue
		}
		for _, r := range c.content.refs {
			h := holder{hazard: captured, name: "the captured variable " + r.to.name, at: r.to.at}
			if strings.HasSuffix(c.name, "$wrapper") {
				h.name = "a field of the system's receiver"
			}
			if c.once {
				h.hazard = ""
			}
			hold(r.to, h)
		}
	}
	for _, o := range p.objects {
		if o.frame != nil && o.frame.phase != simulating {
			hold(o, holder{hazard: captured, name: "memory that was made before the step", at: o.at})
		}
	}
	return held
}

// fleeting returns what a value holds that lasts only as long as a system, or "".
func fleeting(refs []ref, depth int) string {
	for _, r := range refs {
		switch r.to.kind {
		case frameMemory:
			return "the Frame"
		case state, lent:
			return "a pointer into the state"
		case scratch:
			return "scratch memory"
		case box, closure:
			for _, inner := range r.to.content.refs {
				content := []ref{inner}
				if r.to.kind == closure { // which captures variables by address
					content = append(content, inner.to.content.refs...)
				}
				if depth > 0 && fleeting(content, depth-1) != "" {
					return fleeting(content, depth-1)
				}
			}
		}
	}
	return ""
}
