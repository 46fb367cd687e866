//go:build retick_offline

package gametest

import "testing"

// Vet does nothing in the builds that the harness makes to replay logs.
func Vet(testing.TB, ...string) {}
