package anim

import (
	"fmt"
	"math"
	"reflect"
)

func checkClips[T any](clips []Clip[T]) error {
	if most := math.MaxUint16 + 1; len(clips) == 0 || len(clips) > most {
		return fmt.Errorf("it has %d clips, and must have 1 to %d", len(clips), most)
	}
	for id := range clips {
		clip := &clips[id]
		switch err := clip.check(); {
		case err == nil:
		case clip.Name == "":
			return fmt.Errorf("clip %d: %w", id, err)
		default:
			return fmt.Errorf("clip %d (%q): %w", id, clip.Name, err)
		}
	}
	return nil
}

func (c *Clip[T]) check() error {
	switch {
	case c.Length < 1 || c.Length > maxLength:
		return fmt.Errorf("its Length is %d, and must be 1 to %d ticks", c.Length, maxLength)
	case c.Mode > PingPong:
		return fmt.Errorf("its Mode is %d, and must be Once, Loop or PingPong", c.Mode)
	}
	if err := checkWithin(reflect.ValueOf(&c.Tracks).Elem(), c.Length); err != nil {
		return fmt.Errorf("its Tracks%w", err)
	}
	return nil
}

// keyed is a Track, a Curve or Cues.
type keyed interface{ check(length int32) error }

// checkWithin checks every track in v. An error begins with the path from v.
func checkWithin(v reflect.Value, length int32) error {
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if err := checkWithin(value, length); err != nil {
				return fmt.Errorf(".%s%w", field.Name, err)
			}
		}
	case reflect.Slice, reflect.Array:
		// A new pointer gives up its methods even if the field is unexported.
		if track, ok := reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Interface().(keyed); ok {
			return track.check(length)
		}
		for i := range v.Len() {
			if err := checkWithin(v.Index(i), length); err != nil {
				return fmt.Errorf("[%d]%w", i, err)
			}
		}
	}
	return nil
}

func (t Track[V]) check(length int32) error {
	return checkTicks(len(t), func(i int) int32 { return t[i].At }, length, false)
}

func (c Cues[V]) check(length int32) error {
	return checkTicks(len(c), func(i int) int32 { return c[i].At }, length, true)
}

func (c Curve[V]) check(length int32) error {
	for i, knot := range c {
		if knot.Ease > InOut {
			return fmt.Errorf("[%d] has Ease %d, which is not Linear, Hold, In, Out or InOut", i, knot.Ease)
		}
	}
	return checkTicks(len(c), func(i int) int32 { return c[i].At }, length, false)
}

func checkTicks(count int, tickOf func(int) int32, length int32, mayShare bool) error {
	last := int32(-1)
	for i := range count {
		tick := tickOf(i)
		switch {
		case tick < 0 || tick > length:
			return fmt.Errorf("[%d] is at tick %d, outside the clip's 0 to %d", i, tick, length)
		case tick < last:
			return fmt.Errorf("[%d] is at tick %d, after a key at %d: list keys by ascending tick", i, tick, last)
		case tick == last && !mayShare:
			return fmt.Errorf("[%d] is a second key at tick %d", i, tick)
		}
		last = tick
	}
	return nil
}
