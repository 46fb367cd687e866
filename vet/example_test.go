package vet_test

import (
	"fmt"
	"log"
	"path/filepath"

	"github.com/retick/retick/vet"
)

// The game there has a system that counts in a global.
func ExampleCheck() {
	findings, err := vet.Check("testdata/counter")
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println(filepath.Base(f.File), f.Hazard, "in", f.Chain[0].Function)
	}
	// Output: counter.go global in counter.count
}
