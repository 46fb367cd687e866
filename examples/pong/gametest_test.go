package pong_test

import (
	"testing"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/harness/gametest"
)

func TestPong(t *testing.T) { gametest.All(t, pong.Game, "../../testdata/logs/pong.rtlog") }
