// Package hazards commits each hazard that lies in one operation. A comment "want" lists the
// findings of its line.
package hazards

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sort"
	"sync"

	"github.com/retick/retick/sim"
)

type unit struct {
	Self, Target sim.Entity
	Team, Health int32
}

func mapOrders(f *sim.Frame, m map[int32]int32, units map[int32]unit, s *sync.Map) (last int32, all []int32, text string) {
	for range m { // nothing tells the rounds apart
		f.Spawn()
	}
	for k := range m { // want map-order
		last = k
	}
	for k := range m { // want map-order
		all = append(all, k)
	}
	for _, u := range units { // want map-order
		f.Despawn(u.Self)
	}
	for k, v := range m { // want map-order
		if v > 0 {
			return k, nil, ""
		}
	}
	for _, v := range m { // want map-order
		if last < 10 {
			last += v
		}
	}
	for _, v := range m { // want map-order
		last += v
		last *= v
	}
	for _, v := range m { // want map-order
		last += v
		if v > 3 {
			break
		}
	}
	for k := range m { // want map-order
		m[k] = int32(f.Rand().IntN(6))
	}
	for k := range m { // want map-order
		text += string(k)
	}
	for k := range m { // want map-order
		if len(m) > 8 {
			delete(m, k)
		}
	}
	groups := map[int32][]int32{}
	for k, v := range m { // want map-order
		groups[v] = append(groups[v], k)
	}
	byTeam := map[int32]int32{}
	for k, u := range units { // want map-order
		byTeam[u.Team] = k
	}
	var tied []unit
	for _, u := range units { // want map-order
		tied = append(tied, u)
	}
	slices.SortStableFunc(tied, func(a, b unit) int { return cmp.Compare(a.Team, b.Team) })
	unsorted, i := make([]int32, len(m)), 0
	for k := range m { // want map-order
		unsorted[i] = k
		i++
	}
	var late []int32
	for k := range m { // want map-order
		late = append(late, k)
	}
	last = late[0]
	slices.Sort(late)

	all = slices.Collect(maps.Keys(m)) // want map-order
	for v := range maps.Values(m) {    // want map-order
		last = v
	}
	reflect.ValueOf(m).MapKeys()                 // want map-order
	s.Range(func(_, _ any) bool { return true }) // want map-order
	return first(m), all, text
}

func first[M ~map[K]V, K comparable, V any](m M) (none K) {
	for k := range m { // want map-order
		return k
	}
	return none
}

type byHealth []unit

func (s byHealth) Len() int           { return len(s) }
func (s byHealth) Swap(i, j int)      { s[i], s[j] = s[j], s[i] }
func (s byHealth) Less(i, j int) bool { return s[i].Health < s[j].Health }

func sorts(_ *sim.Frame, units []unit, numbers []int, by func(a, b unit) int) {
	sort.Slice(units, func(i, j int) bool { return units[i].Team < units[j].Team })            // want sort
	sort.Sort(byHealth(units))                                                                 // want sort
	slices.SortFunc(units, by)                                                                 // want sort
	slices.SortFunc(units, func(a, b unit) int { return a.Target.Index() - b.Target.Index() }) // want sort
	slices.SortFunc(numbers, func(a, b int) int { return a/10 - b/10 })                        // want sort
}
