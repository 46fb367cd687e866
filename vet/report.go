package vet

import (
	"cmp"
	"slices"
)

// A report is a finding that has yet to be placed.
type report struct {
	Finding
	key    string
	places []Position // the best first
}

// A route says how a frame is reached: by a call in another, or as an entry.
type route struct {
	from     *frame
	at       Position
	distance int
}

// reports returns each hazard once, with the shortest chain to it that is not waived.
func (p *program) reports() (reports []report) {
	routes := map[Hazard]map[*frame]route{}
	suspects := slices.DeleteFunc(p.suspects(), func(s suspect) bool {
		if routes[s.hazard] == nil {
			routes[s.hazard] = p.routes(s.hazard)
		}
		_, reached := routes[s.hazard][s.frame]
		return !reached || p.waives(s.hazard, s.at)
	})
	slices.SortStableFunc(suspects, func(a, b suspect) int {
		return cmp.Or(routes[a.hazard][a.frame].distance-routes[b.hazard][b.frame].distance, a.at.compare(b.at))
	})
	seen := map[string]bool{}
	for _, s := range suspects {
		if r := p.report(s, routes[s.hazard]); !seen[r.key] {
			seen[r.key], reports = true, append(reports, r)
		}
	}
	return reports
}

func (p *program) routes(hazard Hazard) map[*frame]route {
	routes := map[*frame]route{}
	var queue []*frame
	for _, f := range p.entries {
		// A waiver where a function is named is for code that the user cannot edit.
		if p.own[f.fn] && f.fn.Label != "" || !p.waives(hazard, f.origin) {
			routes[f], queue = route{at: f.origin}, append(queue, f)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		for _, call := range f.calls {
			if _, found := routes[call.to]; !found && !p.waives(hazard, call.at) {
				routes[call.to], queue = route{f, call.at, routes[f].distance + 1}, append(queue, call.to)
			}
		}
	}
	return routes
}

func (p *program) report(s suspect, routes map[*frame]route) report {
	r := report{Finding{Hazard: s.hazard, Message: s.message, Remedy: remedies[s.hazard]}, s.key, slices.Clone(s.source)}
	at, innocent := s.at, s.misused != nil
	for f := s.frame; f != nil; f, at = routes[f].from, routes[f].at {
		if innocent = innocent && routes[f].from != nil && p.wasHanded(f, s.misused); !innocent {
			r.places = append(r.places, at)
		}
		// The body of a loop over an iterator is a function, with the label of the one around
		// it. The way from the one to the other is left out.
		if i := slices.IndexFunc(r.Chain, func(c Call) bool { return c.Function == f.fn.Label }); i >= 0 {
			r.Chain = r.Chain[:i+1]
		} else if f.fn.Label != "" {
			r.Chain = append(r.Chain, Call{f.fn.Label, at})
		}
	}
	slices.Reverse(r.Chain)
	r.places = slices.DeleteFunc(slices.Concat(r.places, []Position{at}, s.also), func(at Position) bool { return at.File == "" })
	if r.key == "" && len(r.places) > 0 {
		r.key = r.places[0].String()
	}
	r.key += " " + string(s.hazard)
	return r
}

// wasHanded reports whether a named function got some memory, or what holds it, as an
// argument. Then it is right to write there, and wrong to call it so.
func (p *program) wasHanded(f *frame, o *object) bool {
	h, isHeld := p.held[o]
	return !f.fn.Literal && slices.ContainsFunc(f.registers[firstParam:][:len(f.fn.Params)], func(v value) bool {
		return slices.ContainsFunc(v.refs, func(r ref) bool { return r.to == o || isHeld && p.held[r.to] == h })
	})
}

// place puts each report at its best place in some files, or else at its best anywhere. It
// keeps one finding of a hazard for each line, and sorts them.
func place(reports []report, files []string) (findings []Finding) {
	for _, r := range reports {
		if len(r.places) > 0 {
			r.Position = r.places[max(0, slices.IndexFunc(r.places, func(at Position) bool { return slices.Contains(files, at.File) }))]
		}
		findings = append(findings, r.Finding)
	}
	byLine := func(a, b Finding) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) }
	keeping := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Hazard != kept })
	findings = slices.DeleteFunc(findings, func(f Finding) bool { // keeping a pointer is also a write
		return (f.Hazard == global || f.Hazard == captured) && slices.ContainsFunc(keeping, func(k Finding) bool { return byLine(f, k) == 0 })
	})
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(byLine(a, b), cmp.Compare(a.Hazard, b.Hazard)) })
	return slices.CompactFunc(findings, func(a, b Finding) bool { return byLine(a, b) == 0 && a.Hazard == b.Hazard })
}
