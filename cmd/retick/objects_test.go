//go:build !retick_offline

package main

import (
	"context"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/session/authority"
	"github.com/retick/retick/session/authority/visit"
)

var kills = flag.Int("kills", 10, "how often the server is killed during writes")

func objects(t *testing.T, code int, address string, args ...string) (l roomList) {
	t.Helper()
	p := start(t, append([]string{"objects", "--json", "--server", address, "--room", "test"}, args...)...)
	p.outcome(t, code)
	require.NoError(t, json.Unmarshal(p.stdout.Bytes(), &l))
	return l
}

func TestPlazaBotsLeaveCubesThatAnOperatorCanMove(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	serving, address := serve(t, "--data", data)
	made := 0
	for _, p := range []*process{peer(t, address, "--game", "plaza", "--frames", "60"), peer(t, address, "--game", "plaza", "--frames", "60", "--via", "websocket")} {
		var r plazaReport
		p.outcome(t, 0)
		require.NoError(t, json.Unmarshal(p.stdout.Bytes(), &r))
		require.Positive(t, r.Made)
		made += r.Made
	}
	require.NoError(t, serving.Process.Kill())
	_ = serving.Wait()

	_, address = serve(t, "--data", data)
	file, token := filepath.Join(t.TempDir(), "plaza.json"), filepath.Join(data, "operator.token")
	before := objects(t, 0, address, "--export", file).Objects
	require.Len(t, before, made+3)
	assert.Equal(t, listedObject{ID: before[0].ID, Prefab: "cube", Kind: "persistent", Key: before[0].Key, At: before[0].At}, before[0])

	hollow := filepath.Join(t.TempDir(), "hollow.json")
	require.NoError(t, os.WriteFile(hollow, []byte(`{"version": 1}`), 0o600))
	for want, args := range map[string][]string{
		"only an operator":                     {"--clear"},
		"--reason is for --kick":               {"--reason", "noise"},
		"file exists":                          {"--clear", "--token-file", token, "--export", file},
		"--export is empty":                    {"--clear", "--token-file", token, "--export", ""},
		"--import is empty":                    {"--clear", "--token-file", token, "--import", ""},
		`hollow.json: invalid: it has no list`: {"--clear", "--token-file", token, "--import", hollow},
	} {
		p := start(t, append([]string{"objects", "--server", address, "--room", "test"}, args...)...)
		require.Error(t, p.Wait())
		assert.Contains(t, p.stderr.String(), want)
	}
	wrong := filepath.Join(t.TempDir(), "wrong")
	require.NoError(t, os.WriteFile(wrong, []byte("0123456789abcdef"), 0o600))
	assert.Contains(t, objects(t, 1, address, "--clear", "--token-file", wrong).Error, "the operator token is wrong")
	assert.Equal(t, before, objects(t, 0, address).Objects)

	assert.Empty(t, objects(t, 0, address, "--clear", "--token-file", token).Objects)
	assert.Equal(t, before, objects(t, 0, address, "--import", file, "--token-file", token).Objects)

	guest := peer(t, address, "--game", "plaza", "--name", "Ann")
	require.Eventually(t, func() bool { return len(objects(t, 0, address).Players) == 1 }, time.Minute, 50*time.Millisecond)
	objects(t, 0, address, "--token-file", token, "--announce", "last orders", "--kick", "ann", "--reason", "we are closed")
	assert.Equal(t, "kicked: we are closed", guest.outcome(t, 1).Error)
}

// A scribe writes to a room as fast as it can, and keeps what was acknowledged.
type scribe struct {
	*authority.Client
	counts map[authority.ObjectID]int
	gone   map[authority.ObjectID]bool // false while the request to destroy it has no answer
	writes int
}

var count = authority.NewVariable[int]("count")

// write tops up the requests that are under way. On a link that has just ended none can be sent.
func (s *scribe) write() {
	objects := slices.Collect(s.Objects())
	for enough := s.writes + 20 - s.Pending(); s.Connected() && s.writes < enough; s.writes++ {
		value := s.writes
		if len(objects) < 30 || rand.IntN(8) == 0 {
			_ = s.Instantiate(authority.Spec{Prefab: "page", Kind: authority.Persistent, Variables: []authority.Value{count.Value(value)}}, func(o *authority.Object, err error) {
				if err == nil {
					s.counts[o.ID()] = value
				}
			})
			continue
		}
		o := objects[rand.IntN(len(objects))]
		if rand.IntN(7) == 0 {
			if !s.gone[o.ID()] {
				s.gone[o.ID()] = false // it may happen without an answer
			}
			_ = o.Destroy(func(err error) { s.gone[o.ID()] = s.gone[o.ID()] || err == nil })
			continue
		}
		_ = o.Set(func(err error) {
			if err == nil {
				s.counts[o.ID()] = value
			}
		}, count.Value(value))
	}
}

func (s *scribe) check(t *testing.T) {
	for id, acknowledged := range s.counts {
		o := s.Object(id)
		if gone, doomed := s.gone[id]; gone || doomed && o == nil {
			require.Nil(t, o, "object %d is back", id)
			continue
		}
		require.NotNil(t, o, "object %d is lost", id)
		stored, _ := count.Get(o)
		require.GreaterOrEqual(t, stored, acknowledged, "a write to object %d is lost", id)
	}
}

func TestNothingAcknowledgedIsLostWhenTheServerIsKilled(t *testing.T) {
	t.Parallel()
	data, s := t.TempDir(), &scribe{counts: map[authority.ObjectID]int{}, gone: map[authority.ObjectID]bool{}}
	var err error
	s.Client, err = authority.NewClient(authority.ClientConfig{Game: "test"})
	require.NoError(t, err)
	for round := 0; ; round++ {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		serving, address := serve(t, "--data", data, "--max-objects-per-player", "20000")
		v := visit.Start(s.Client, visit.Config{Room: lobby.Config{Server: address, Room: "test", Via: lobby.WebSocket}})
		require.NoError(t, v.Await(ctx, s.Connected))
		if s.check(t); round < *kills {
			// The kill comes from another goroutine, so that it falls anywhere in a write.
			enough := s.writes + 50
			require.NoError(t, v.Await(ctx, func() bool { s.write(); return s.writes > enough }))
			time.AfterFunc(rand.N(150*time.Millisecond), func() { _ = serving.Process.Kill() })
			require.NoError(t, v.Await(ctx, func() bool { s.write(); return !s.Connected() }))
			_ = serving.Wait()
		}
		v.Close()
		if cancel(); round == *kills {
			break
		}
	}
	t.Logf("%d requests about %d objects, over %d kills", s.writes, len(s.counts), *kills)
	assert.Greater(t, len(s.counts), 30)
}

func TestLoadFillsASharedRoom(t *testing.T) {
	t.Parallel()
	_, address := serve(t)
	p := start(t, "load", "--json", "--server", address, "--players", "3", "--objects", "300", "--duration", "500ms")
	p.outcome(t, 0)
	var r sharedReport
	require.NoError(t, json.Unmarshal(p.stdout.Bytes(), &r))
	assert.Equal(t, 30, r.Moving)
	assert.Positive(t, r.Down*r.Fresh*r.Join)
}
