//go:build !retick_offline

package gametest

import (
	"os"
	"testing"

	"github.com/retick/retick/vet"
)

// Vet fails the test for each hazard that the systems of some packages can reach.
func Vet(t testing.TB, packages ...string) {
	t.Helper()
	if os.Getenv(probeVariable) != "" {
		return
	}
	findings, err := vet.Check(".", packages...)
	if err != nil {
		t.Error(err)
	}
	for _, finding := range findings {
		t.Error(finding)
	}
}
