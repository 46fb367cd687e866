package kickabout

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/picture"
	"github.com/retick/retick/snapshot"
)

// A damaged body is drawn but not played: under retick_checked, sums on its position rightly panic.
func TestSurvivesAFlippedTopBitInAnyField(t *testing.T) {
	r := newRig(t, 60, sim.Config{Players: 3, Seed: 1}).withBots(1, 0, 1, 2)
	r.wait(1200)
	require.NoError(t, r.Save(0))
	image, err := snapshot.Parse(r.Encode(0))
	require.NoError(t, err)

	tried := 0
	for _, column := range image.Schema() {
		for row := range image.Rows(column.Name) {
			for path, leaf := range row.Value.Leaves() {
				if len(leaf.Data) == 0 || row.Index > 9 {
					continue
				}
				top := &leaf.Data[len(leaf.Data)-1]
				*top ^= 0x80
				err := r.Decode(1, image.Encode())
				if *top ^= 0x80; err != nil {
					continue // such as a bool of 128
				}
				tried++
				r.Load(1)
				require.NotPanics(t, func() {
					_, err := picture.New(Space, r, picture.Options{Contacts: true})
					require.NoError(t, err)
					for i := 0; i < 10 && !strings.HasPrefix(column.Name, "physics."); i++ {
						r.advance()
					}
				}, "%s.%s", column.Name, path)
			}
		}
	}
	assert.Greater(t, tried, 300)
}
