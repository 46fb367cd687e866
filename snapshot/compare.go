package snapshot

import (
	"cmp"
	"fmt"
	"slices"
)

// Compare returns nil if the manifests agree. Otherwise it returns ErrMismatch,
// naming the first thing that differs and both values. where says whose the
// other manifest is, as in "in the log" or "at seat 2".
func (m Manifest) Compare(other Manifest, where string) error {
	return cmp.Or(
		m.CompareRules(other, where),
		compare("the number of players", m.Players, other.Players, where),
		compare("the seed", m.Seed, other.Seed, where),
		compareValues("setup", m.Setup, other.Setup, where),
		compareLists("asset", m.Assets, other.Assets, where,
			func(a Asset) string { return a.Name },
			func(a, b Asset) error {
				return compare("the content of asset "+a.Name, fmt.Sprintf("%016x", a.Hash), fmt.Sprintf("%016x", b.Hash), where)
			}),
	)
}

// CompareRules is like Compare, but leaves out what is chosen for each match:
// players, seed, the values of the setup, and assets.
func (m Manifest) CompareRules(other Manifest, where string) error {
	return cmp.Or(
		compare("the game", m.Game, other.Game, where),
		compare("the game version", m.Version, other.Version, where),
		compare("the results version", m.Results, other.Results, where),
		compare("the tick rate", m.TickRate, other.TickRate, where),
		compareValues("neutral input", m.Input, other.Input, where),
		compareLists("command", m.Commands, other.Commands, where,
			func(f Field) string { return f.Name },
			func(a, b Field) error { return compareTypes(a.Name, a.Type, b.Type, where) }),
		compareTypes("setup", m.Setup.Type, other.Setup.Type, where),
		compareTypes("result", m.Result, other.Result, where),
		compareSchemas(m.Schema, other.Schema, where),
	)
}

func compare[T comparable](what string, here, there T, where string) error {
	if here == there {
		return nil
	}
	return fmt.Errorf("%w: %s is %v here and %v %s", ErrMismatch, what, here, there, where)
}

func compareSchemas(here, there Schema, where string) error {
	return compareLists("schema column", here, there, where,
		func(h Heading) string { return h.Name },
		func(a, b Heading) error {
			return cmp.Or(compare(a.Name, a.Role, b.Role, where), compareTypes(a.Name, a.Type, b.Type, where))
		})
}

// compareLists names an item that one list lacks, or else compares the items.
func compareLists[T any](what string, here, there []T, where string, name func(T) string, compareItems func(a, b T) error) error {
	lacks := func(list []T, item T) bool {
		return !slices.ContainsFunc(list, func(other T) bool { return name(other) == name(item) })
	}
	for _, item := range here {
		if lacks(there, item) {
			return compare(what+" "+name(item), "present", Absent, where)
		}
	}
	for _, item := range there {
		if lacks(here, item) {
			return compare(what+" "+name(item), Absent, "present", where)
		}
	}
	if len(here) != len(there) {
		return compare("the number of "+what+"s", len(here), len(there), where)
	}
	for i := range here {
		if name(here[i]) != name(there[i]) {
			return compare(fmt.Sprintf("%s %d", what, i), name(here[i]), name(there[i]), where)
		}
		if err := compareItems(here[i], there[i]); err != nil {
			return err
		}
	}
	return nil
}

func compareTypes(path string, here, there *Type, where string) error {
	switch {
	case here == nil && there == nil:
		return nil
	case here == nil:
		return compare("the "+path, Absent, "present", where)
	case there == nil:
		return compare("the "+path, "present", Absent, where)
	case here.Kind != there.Kind || here.Len != there.Len:
		return compare("the type of "+path, here.String(), there.String(), where)
	case here.Elem != nil:
		return compareTypes(path+"[]", here.Elem, there.Elem, where)
	}
	return compareLists(path+" field", here.Fields, there.Fields, where,
		func(f Field) string { return f.Name },
		func(a, b Field) error { return compareTypes(path+"."+a.Name, a.Type, b.Type, where) })
}

func compareValues(what string, here, there Value, where string) error {
	if err := compareTypes(what, here.Type, there.Type, where); err != nil || here.Type == nil {
		return err
	}
	for path, leaves := range differingLeaves(here, there) {
		return fmt.Errorf("%w: %s is %v here and %v %s", ErrMismatch, joinPath(what, path), leaves[0], leaves[1], where)
	}
	return nil
}
