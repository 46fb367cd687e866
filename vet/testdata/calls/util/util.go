// Package util is shared by systems and drawing code.
package util

import (
	"math/rand"

	"github.com/retick/retick/vet/testdata/calls/deep"
)

func Jitter() int64 { return deep.Stamp() % 4 }

func Level() int {
	return deep.Level // want global
}

func Each[T any](items []T, do func(*T)) {
	for i := range items {
		do(&items[i])
	}
}

type Roller interface{ Roll() int }

type Loose struct{}

func (Loose) Roll() int {
	return rand.Int() // want random
}

type ForShow struct{}

func (ForShow) Roll() int { return rand.Int() }

func Roll(r Roller) int { return r.Roll() }

func RollZero[R Roller]() int {
	var zero R
	return zero.Roll()
}
