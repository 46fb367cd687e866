package gametest_test

import (
	"fmt"
	"hash/maphash"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/harness/gametest"
	"github.com/retick/retick/sim"
)

// A spy is a test that notes its failures.
type spy struct {
	testing.TB
	said string
}

func (s *spy) Errorf(format string, args ...any) { s.said += fmt.Sprintf(format, args...) }
func (s *spy) Error(args ...any)                 { s.said += fmt.Sprint(args...) }

type name struct{ Hash uint64 }

var (
	rules  = sim.NewRules("seeded", 1)
	_      = sim.Input[int8](rules)
	names  = sim.Resource[name](rules)
	seed   = maphash.MakeSeed()
	seeded = &sim.Game{Rules: rules, Systems: []sim.System{christen}}
)

func christen(f *sim.Frame) { names.Mut(f).Hash = maphash.String(seed, "a name") }

func TestAFailureInAFreshProcessFailsTheTest(t *testing.T) {
	s := &spy{TB: t}
	gametest.Check(s, pong.Game, "--frames", "10") // a process for the other game must get past this
	gametest.SyncTest(s, seeded, "--frames", "3", "--out", t.TempDir())
	assert.Contains(t, s.said, "a fresh process differs at frame 1, system gametest_test.christen, name Hash")
	assert.Contains(t, s.said, `gametest.Run(t, game, "synctest", "--log", `)

	gametest.Vet(s, "../../testdata/zoo")
	assert.Contains(t, s.said, "map-order")
}

type hurried struct{ *spy }

func (hurried) Deadline() (time.Time, bool) { return time.Now(), true }

func TestATestThatRunsOutOfTimeSaysWhatToDo(t *testing.T) {
	s := &spy{TB: t}
	gametest.Check(hurried{s}, pong.Game)
	assert.Contains(t, s.said, "run out of time: give go test -short")
}
