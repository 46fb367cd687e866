package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/server"
)

const asCommand = "RETICK_TEST_AS_COMMAND"

// TestMain lets the test binary stand in for the command, in a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

func TestAWindowAgreesWithAnotherPeer(t *testing.T) {
	if _, err := exec.LookPath("xvfb-run"); err != nil && os.Getenv("CI") == "" {
		t.Skip("there is no display to test on: install xvfb")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	var others sync.WaitGroup
	defer others.Wait()
	defer stop()
	others.Go(func() { assert.NoError(t, server.New(server.Config{}).Serve(ctx, listener)) })

	args := []string{"--bot", "--bind", "127.0.0.1", "http://" + listener.Addr().String() + "/?room=den&game=kickabout&frames=180"}
	options, err := parseOptions(args, examples.Games())
	require.NoError(t, err)
	other, ended := newClient(options.Config), make(chan struct{})
	others.Go(func() {
		defer close(ended)
		other.run(ctx)
	})

	window := exec.CommandContext(ctx, "xvfb-run", append([]string{"--auto-servernum", os.Args[0]}, args...)...)
	window.Env = append(os.Environ(), asCommand+"=1")
	said, err := window.CombinedOutput()
	require.NoError(t, err, "%s", said)
	<-ended
	require.NoError(t, other.err)
	_, hash := other.match.Session.Final()
	assert.Contains(t, string(said), fmt.Sprintf("finished at frame 180 with hash %016x", hash))
}

func TestALinkBringsItsSitesSettingsAndAFlagWins(t *testing.T) {
	files := fstest.MapFS{"play/retick.json": {Data: []byte(`{"server": "127.0.0.1:7", "game": "Arena", "setup": [["ScoreLimit", "3"]],
		"iceServers": [{"url": "stun:127.0.0.1:9"}]}`)}}
	host := httptest.NewServer(http.FileServerFS(files))
	defer host.Close()

	o, err := parseOptions([]string{"--players", "3", host.URL + "/play/?room=a+b&players=4&watch=1"}, examples.Games())
	require.NoError(t, err)
	assert.Equal(t, lobby.Config{
		Server: "127.0.0.1:7", Room: "a b", Players: 3, Watch: true, RTC: rtc.Config{ICEServers: []rtc.ICEServer{{URL: "stun:127.0.0.1:9"}}},
	}, o.Room)
	assert.Contains(t, o.World.Setup.String(), "ScoreLimit: 3")

	o, err = parseOptions([]string{host.URL + "/bare/?room=r&game=Kickabout"}, examples.Games())
	require.NoError(t, err)
	assert.Equal(t, []string{"kickabout", host.URL + "/bare/"}, []string{o.Game.Name(), o.Room.Server})
}

func TestMistakesAreNamed(t *testing.T) {
	for args, words := range map[string]string{
		"--game chess":                           `no game "chess"`,
		"--game pong --players 3":                "3",
		"--bot --watch":                          "give --bot or --watch",
		"friday":                                 "not an invitation",
		"http://127.0.0.1:1/?room=r&players=all": `players="all"`,
	} {
		_, err := parseOptions(strings.Fields(args), examples.Games())
		assert.ErrorContains(t, err, words)
	}
}
