package traversal

import (
	"bytes"
	"testing"
	"time"

	"github.com/pion/stun/v4"
	"github.com/pion/turn/v5"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
)

// FuzzUsernames checks that no name but one that was issued has the key of its password.
func FuzzUsernames(f *testing.F) {
	s := new(Server)
	pass := &Pass{server: s, id: "ID", secret: "secret"}
	s.passes = map[string]*Pass{pass.id: pass}
	fresh, freshPassword := pass.Issue(time.Unix(1<<40, 0))
	stale, stalePassword := pass.Issue(time.Unix(0, 0))
	for i, username := range mutate.Of(200, fresh, stale) {
		f.Add(username, i%4 < 2)
	}
	f.Fuzz(func(t *testing.T, username string, allocates bool) {
		request := &turn.RequestAttributes{Username: username, Realm: realm, Method: stun.MethodRefresh}
		if allocates {
			request.Method = stun.MethodAllocate
		}
		id, key, ok := s.authenticate(request)
		opens := func(password string) bool {
			return ok && bytes.Equal(key, turn.GenerateAuthKey(username, realm, password))
		}
		require.Equal(t, username == fresh, opens(freshPassword))
		require.Equal(t, username == stale && !allocates, opens(stalePassword))
		require.Equal(t, ok, id == pass.id)
	})
}
