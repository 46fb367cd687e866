package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/sim"
)

func TestAListIsBoundedAndForgetsWhatItHeld(t *testing.T) {
	var list, direct sim.List[int8, [4]int8]
	for i := range int8(6) {
		assert.Equal(t, i < 4, list.Append(i+1))
	}
	list.Delete(0)
	assert.Equal(t, []int8{2, 3, 4}, list.Items())
	list.DeleteFunc(func(n int8) bool { return n%2 == 0 })
	direct.Append(3)
	assert.Equal(t, direct, list)
	assert.Panics(t, func() { list.Delete(1) })

	list.Clear()
	assert.Zero(t, list)
	assert.Equal(t, 4, list.Cap())
}

func TestAStringIsCutBetweenCharacters(t *testing.T) {
	var name, direct sim.String[[5]byte]
	assert.True(t, name.Set("Zoëy"))
	assert.Equal(t, "Zoëy", name.String())
	assert.False(t, name.Set("abc世界"))
	direct.Set("abc")
	assert.Equal(t, direct, name)
	assert.Equal(t, 3, name.Len())
}
