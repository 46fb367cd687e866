package sim_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/sim"
)

// everyMix has an entity for each set of the four components and the tag: entity
// i has those in the bits of i.
func everyMix(t *testing.T) *sim.World {
	world := newWorld(t, toy, 1)
	world.Run(func(f *sim.Frame) {
		for i := range int64(32) {
			e := f.Spawn()
			for bit, set := range []func(){
				func() { alphas.Set(f, e, alpha{N: i}) }, func() { betas.Set(f, e, beta{10 * i}) },
				func() { gammas.Set(f, e, gamma{100 * i}) }, func() { deltas.Set(f, e, delta{1000 * i}) },
				func() { frozen.Set(f, e) },
			} {
				if i>>bit&1 != 0 {
					set()
				}
			}
		}
	})
	return world
}

func TestJoinsOfEachWidth(t *testing.T) {
	world := everyMix(t)
	one := sim.Join1(alphas.Read(), frozen.Required(), betas.Excluded(), gammas.Excluded())
	three := sim.Join3(alphas.Read(), betas.Read(), gammas.Read(), frozen.Excluded())
	four := sim.Join4(alphas.Read(), betas.Read(), gammas.Read(), deltas.Read())

	var byEntity, byRuns []int64
	for _, a := range one.All(world) {
		byEntity = append(byEntity, a.N)
	}
	for _, row := range three.All(world) {
		byEntity = append(byEntity, row.A.N+row.B.N+row.C.N)
	}
	for _, row := range four.All(world) {
		byEntity = append(byEntity, row.A.N+row.B.N+row.C.N+row.D.N)
	}
	for run := range one.Runs(world) {
		byRuns = append(byRuns, run.A[0].N)
	}
	for run := range three.Runs(world) {
		byRuns = append(byRuns, run.A[0].N+run.B[0].N+run.C[0].N)
	}
	for run := range four.Runs(world) {
		byRuns = append(byRuns, run.A[0].N+run.B[0].N+run.C[0].N+run.D[0].N)
	}
	assert.Equal(t, []int64{17, 25, 7 * 111, 15 * 111, 15 * 1111, 31 * 1111}, byEntity)
	assert.Equal(t, byEntity, byRuns)
	assert.Len(t, slices.Collect(frozen.All(world)), 16)
}

func TestEachWrittenComponentIsSaved(t *testing.T) {
	world := everyMix(t)
	require.NoError(t, world.Save(0))
	world.Run(func(f *sim.Frame) {
		for _, row := range sim.Join4(alphas.Write(), betas.Write(), gammas.Write(), deltas.Write()).All(f) {
			row.A.N, row.B.N, row.C.N, row.D.N = -1, -1, -1, -1
			break
		}
	})
	require.NoError(t, world.Save(1))
	world.Load(0)
	world.Load(1)
	var sums []int64
	for _, row := range sim.Join4(alphas.Read(), betas.Read(), gammas.Read(), deltas.Read()).All(world) {
		sums = append(sums, row.A.N+row.B.N+row.C.N+row.D.N)
	}
	assert.Equal(t, []int64{-4, 31 * 1111}, sums)
}

func TestAPointerOutlivesItsEntityWithinASystem(t *testing.T) {
	newWorld(t, toy, 1).Run(func(f *sim.Frame) {
		e := f.Spawn()
		kept := betas.Set(f, e, beta{7})
		f.Despawn(e)
		for range 5000 {
			betas.Set(f, f.Spawn(), beta{8})
		}
		assert.Equal(t, int64(7), kept.N)
		assert.Nil(t, betas.Mut(f, e))
	})
}

func TestALoopByRunsSkipsWholePagesThatItSpawned(t *testing.T) {
	newWorld(t, toy, 1).Run(func(f *sim.Frame) {
		fillPage := func() {
			for range packed.PageRows {
				betas.Set(f, f.Spawn(), beta{})
			}
		}
		fillPage()
		for run := range sim.Join1(betas.Read()).Runs(f) {
			require.Zero(t, run.Entity(0).Index())
			fillPage()
		}
		assert.Equal(t, 2*packed.PageRows, f.Population())
	})
}

func TestARolledBackDespawnKeepsItsID(t *testing.T) {
	world := newWorld(t, toy, 1)
	var first, second sim.Entity
	world.Run(func(f *sim.Frame) { first = f.Spawn() })
	require.NoError(t, world.Save(0))
	world.Run(func(f *sim.Frame) { f.Despawn(first) })
	world.Run(func(f *sim.Frame) { second = f.Spawn() })
	assert.Equal(t, []string{"0#1", "0#2", "null"}, []string{first.String(), second.String(), sim.Entity{}.String()})
	assert.False(t, world.Alive(first))

	world.Load(0)
	assert.True(t, world.Alive(first))
	assert.False(t, world.Alive(second))
	assert.False(t, world.Alive(sim.Entity{}))
}

func TestViewsCannotWrite(t *testing.T) {
	world := everyMix(t)
	assert.PanicsWithValue(t, "sim: a query that writes is used on a read-only view: ask for Read, or use it in a system", func() {
		for range thawed.All(world) {
			t.Error("the loop ran")
		}
	})
	var kept *sim.Frame
	world.Run(func(f *sim.Frame) {
		kept = f
		assert.PanicsWithValue(t, "sim: beta is set on entity null, which is not alive: check Alive first", func() { betas.Set(f, sim.Entity{}, beta{}) })
	})
	assert.PanicsWithValue(t, "sim: a Frame is used after its system returned: change a world only in systems", func() { kept.Spawn() })
}
