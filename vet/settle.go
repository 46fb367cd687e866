package vet

func (p *program) wake(frames ...*frame) {
	for _, f := range frames {
		if !f.queued {
			f.queued, p.queue = true, append(p.queue, f)
		}
	}
}

func (p *program) settle() {
	for len(p.queue) > 0 {
		f := p.queue[0]
		p.queue, f.queued = p.queue[1:], false
		f.calls, f.effects = f.calls[:0], f.effects[:0]
		for i := range f.fn.Code {
			step{p, f, &f.fn.Code[i]}.run()
		}
	}
}

// flow adds to a register, and wakes the frames to which that is news.
func (p *program) flow(f *frame, to register, refs []ref) {
	for _, r := range refs {
		if to != nothing && f.registers[to].add(r) {
			p.wake(f)
			if to == result {
				p.wake(f.callers...)
			}
		}
	}
}

// fill adds to an object's content, and wakes the frames that have read it.
func (p *program) fill(o *object, refs []ref) {
	for _, r := range refs {
		if o.content.add(r) {
			p.wake(o.readers...)
		}
	}
}

// content returns what an object holds, and has the frame run again if that grows.
func (f *frame) content(o *object) []ref {
	if !o.read[f] {
		if o.read == nil {
			o.read = map[*frame]bool{}
		}
		o.read[f], o.readers = true, append(o.readers, f)
	}
	return o.content.refs
}
