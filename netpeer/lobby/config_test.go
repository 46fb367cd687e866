package lobby

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEndpoint(t *testing.T) {
	for server, want := range map[string]string{
		"127.0.0.1:3536":             "ws://127.0.0.1:3536/signal",
		"[::1]:3536":                 "ws://[::1]:3536/signal",
		"http://example.com/":        "ws://example.com/signal",
		"https://example.com/games/": "wss://example.com/games/signal",
		"wss://example.com:8/signal": "wss://example.com:8/signal",
		"ws://example.com?key=1":     "ws://example.com/signal?key=1",
	} {
		u, err := endpoint(server)
		require.NoError(t, err)
		assert.Equal(t, want, u.String())
	}
	for _, server := range []string{"", "example.com", ":3536", "example.com:port", "ftp://example.com", "ws://"} {
		_, err := endpoint(server)
		assert.ErrorContains(t, err, "neither HOST:PORT nor", server)
	}
}
