package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/sim"
)

func TestAnExtensionIsFoundByItsType(t *testing.T) {
	rules := newRules()
	sim.Extend(rules, beta{3})
	sim.Extend(rules, "other")
	found, ok := sim.ExtensionOf[beta](rules)
	assert.True(t, ok)
	assert.Equal(t, beta{3}, found)
	_, ok = sim.ExtensionOf[int](rules)
	assert.False(t, ok)
	assert.Panics(t, func() { sim.Extend(rules, beta{4}) })
}
