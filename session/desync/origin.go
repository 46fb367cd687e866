package desync

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/internal/trace"
)

// An origin is where a difference began, as far back as two steps' uses of scratch lists
// and caches show.
type origin struct {
	system   int
	through  string   // the type of the list by which it passed the difference on, if it did
	doubtful []int    // earlier systems that gave it items which could not be compared
	caches   []string // that it read
}

// originOf follows back from the first system whose edits differ.
func originOf(a, b *step, system int) origin {
	o := origin{system: system}
	both := slices.Concat(a.Uses, b.Uses)
	slices.SortStableFunc(both, func(a, b trace.Use) int { return a.System - b.System })
	readers := []int{system}
	for i := 0; i < len(readers); i++ {
		for _, given := range both {
			if given.Items == 0 || given.System >= readers[i] || !useOf(a, readers[i], given.Handle).Read && !useOf(b, readers[i], given.Handle).Read {
				continue
			}
			ours, theirs := useOf(a, given.System, given.Handle), useOf(b, given.System, given.Handle)
			differs := ours.Items != theirs.Items || ours.Digest != theirs.Digest
			switch {
			case differs && i == 0:
				o = originOf(a, b, given.System)
				if o.through == "" {
					o.through = given.Type
				}
				return o
			case (differs || given.Digest == 0) && !slices.Contains(readers, given.System):
				readers = append(readers, given.System)
			}
		}
	}
	o.doubtful = slices.Sorted(slices.Values(readers[1:]))
	for _, use := range both {
		if use.System == system && use.Cache && !slices.Contains(o.caches, use.Type) {
			o.caches = append(o.caches, use.Type)
		}
	}
	return o
}

func useOf(of *step, system, handle int) trace.Use {
	if i := slices.IndexFunc(of.Uses, func(u trace.Use) bool { return u.System == system && u.Handle == handle }); i >= 0 {
		return of.Uses[i]
	}
	return trace.Use{}
}

// accuse names the origin of what a system wrote.
func (q *inquiry) accuse(o origin, writer string) {
	name := q.a.Systems[o.system]
	what := "wrote different values"
	if o.through != "" {
		what = fmt.Sprintf("put different items in the scratch list of %s, from which %s came to write different values", o.through, writer)
	}
	if len(o.doubtful) > 0 {
		for _, system := range append(o.doubtful, o.system) {
			q.Candidates = append(q.Candidates, q.a.Systems[system])
		}
		q.Explanation = fmt.Sprintf("%s %s. It read scratch items of earlier systems that are not plain data, and so could not be compared.", name, what)
		return
	}
	q.System, q.Explanation = name, fmt.Sprintf("From the same state and inputs, %s %s. So it depends on something else.", name, what)
	if len(o.caches) > 0 {
		advice := "look at its build, and at what keeps it current"
		if strings.HasPrefix(o.caches[0], "grid.") {
			advice = "look at the systems that add to that grid"
		}
		q.Explanation += fmt.Sprintf(" That may be the cache of %s, which it read: %s.", strings.Join(o.caches, " or of "), advice)
	}
}
