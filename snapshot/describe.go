package snapshot

import (
	"fmt"
	"reflect"

	"github.com/retick/retick/internal/packed"
)

// describe returns the Type of a Go type, or says which field is not plain data
// and what to use instead. With variable set, slices and strings are accepted.
func describe(t reflect.Type, variable bool) (*Type, error) {
	path := t.Name()
	if path == "" {
		path = "the value"
	}
	described, err := describer{variable}.describe(t, path, 0)
	if err != nil {
		return nil, err
	}
	if err := described.validate(); err != nil {
		return nil, fmt.Errorf("%s has %w", path, err)
	}
	return described, nil
}

type describer struct{ variable bool }

func (d describer) describe(t reflect.Type, path string, depth int) (*Type, error) {
	if depth > maxTypeDepth {
		return nil, fmt.Errorf("%s contains itself, or nests more than %d deep: use a flat slice and indices", t, maxTypeDepth)
	}
	switch k := t.Kind(); {
	case Kind(k.String()).width() > 0:
		return &Type{Kind: Kind(k.String())}, nil
	case k == reflect.Struct:
		return d.describeStruct(t, path, depth)
	case k == reflect.Array:
		elem, err := d.describe(t.Elem(), path+"[]", depth+1)
		return &Type{Kind: Array, Len: t.Len(), Elem: elem}, err
	case k == reflect.Slice && d.variable:
		elem, err := d.describe(t.Elem(), path+"[]", depth+1)
		return &Type{Kind: Slice, Elem: elem}, err
	case k == reflect.String && d.variable:
		return &Type{Kind: String}, nil
	}
	return nil, fmt.Errorf("%s has type %s, %s", path, t, remedy(t.Kind()))
}

func (d describer) describeStruct(t reflect.Type, path string, depth int) (*Type, error) {
	switch marker := Kind(packed.MarkerOf(t)); marker {
	case Fixed, Entity:
		return &Type{Kind: marker}, nil
	case Text:
		return &Type{Kind: Text, Len: t.Field(1).Type.Len()}, nil
	case List:
		items := t.Field(1).Type
		elem, err := describer{}.describe(items.Elem(), path+"[]", depth+1)
		return &Type{Kind: List, Len: items.Len(), Elem: elem}, err
	}

	described := &Type{Kind: Struct}
	for f := range t.Fields() {
		if f.Type.Size() == 0 {
			continue
		}
		// A blank field is padding, but a pointer in it would still be hidden
		// from the garbage collector, so it is checked like the rest.
		field, err := d.describe(f.Type, path+"."+f.Name, depth+1)
		if err != nil {
			return nil, err
		}
		if packed.Stored(f) {
			described.Fields = append(described.Fields, Field{f.Name, field})
		}
	}
	return described, nil
}

func remedy(k reflect.Kind) string {
	switch k {
	case reflect.Int:
		return "whose size depends on the platform: use int32 or int64"
	case reflect.Uint, reflect.Uintptr:
		return "whose size depends on the platform: use uint32 or uint64"
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return "whose results depend on the platform: use fixed.Num"
	case reflect.String:
		return "which points outside the snapshot: use sim.String"
	case reflect.Slice:
		return "which points outside the snapshot: use an array, sim.List or a table"
	case reflect.Map:
		return "which has no order and points outside the snapshot: use a component or a sorted table"
	case reflect.Pointer, reflect.UnsafePointer:
		return "which points outside the snapshot: use sim.Entity or an index"
	}
	return "which is not data: use a small integer and a switch"
}
