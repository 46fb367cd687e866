package lobby

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/socket"
)

func TestAMoveLeadsNowhereLessSafe(t *testing.T) {
	at := func(server, fingerprint string) socket.Target {
		u, err := endpoint(server)
		require.NoError(t, err)
		return socket.Target{URL: u, Fingerprint: fingerprint}
	}
	for _, c := range []struct {
		from socket.Target
		move
		want socket.Target // zero if it is refused
	}{
		{at("a:1", ""), move{"b:2", "key"}, at("b:2", "")},
		{at("a:1", "old"), move{"b:2", "key"}, at("b:2", "key")},
		{at("a:1", "old"), move{}, at("a:1", "old")},
		{at("a:1", "old"), move{"b:2", ""}, socket.Target{}},
		{at("wss://a", ""), move{"https://b", ""}, at("wss://b", "")},
		{at("wss://a", ""), move{"b:2", "key"}, socket.Target{}},
		{at("a:1", ""), move{"nonsense", ""}, socket.Target{}},
	} {
		if to, err := c.move.from(c.from); c.want.URL == nil {
			require.ErrorIs(t, err, ErrProtocol)
		} else {
			assert.Equal(t, c.want, to)
		}
	}
}
