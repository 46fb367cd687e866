//go:build !retick_offline

package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/server"
)

func requireOneHash(t *testing.T, via string, frames int, peers ...*process) {
	t.Helper()
	want := outcome{OK: true, Via: via, Hash: peers[0].outcome(t, 0).Hash, Frame: frames, PlayersAtEnd: len(peers)}
	for _, p := range peers {
		assert.Equal(t, want, p.outcome(t, 0))
	}
}

func get(t *testing.T, address string) (status int, body string) {
	response, err := http.Get(address)
	require.NoError(t, err)
	defer response.Body.Close() //nolint:errcheck // it was only read
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(data)
}

func TestAMatchFinishesOverEachPathAndIsCounted(t *testing.T) {
	t.Parallel()
	_, address := serve(t)
	peers := map[string][]*process{}
	for _, via := range []string{"quic", "websocket", "turn"} {
		for range 2 {
			peers[via] = append(peers[via], peer(t, address, "--room", via, "--via", via, "--frames", "120"))
		}
	}
	for via, pair := range peers {
		requireOneHash(t, via, 120, pair...)
	}
	_, metrics := get(t, "http://"+address+"/metrics")
	assert.Contains(t, metrics, "\nretick_matches_total 3\n")
	assert.Regexp(t, `\nretick_relayed_datagrams_total [1-9]\d\d`, metrics)
}

func TestADirectMatchPlaysOnWhenItsServerIsKilled(t *testing.T) {
	t.Parallel()
	serving, address := serve(t)
	log := filepath.Join(t.TempDir(), "a.rtlog")
	first, second := peer(t, address, "--frames", "480", "--record", log), peer(t, address, "--frames", "480")
	awaitFrames(t, log)
	require.NoError(t, serving.Process.Kill())
	requireOneHash(t, "webrtc", 480, first, second)
}

func TestOnSIGTERMARelayedMatchFinishesAndNoOtherStarts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	t.Parallel()
	serving, address := serve(t, "--log-format", "json")
	log := filepath.Join(t.TempDir(), "a.rtlog")
	first, second := peer(t, address, "--via", "quic", "--frames", "420", "--record", log), peer(t, address, "--via", "quic", "--frames", "420")
	awaitFrames(t, log)
	require.NoError(t, serving.Process.Signal(syscall.SIGTERM))
	require.Eventually(t, func() bool {
		status, _ := get(t, "http://"+address+"/healthz")
		return status == http.StatusServiceUnavailable
	}, time.Minute, 10*time.Millisecond)
	assert.Contains(t, peer(t, address, "--room", "late").outcome(t, 1).Error, "shutting down")
	requireOneHash(t, "quic", 420, first, second)
	require.NoError(t, serving.Wait())
	assert.Contains(t, serving.stderr.String(), `"msg":"draining","matches":1`)
}

// trust writes a test server's certificate and key, and has commands trust them.
func trust(t *testing.T, certificate tls.Certificate) (certificateFile, keyFile string) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes its trusted certificates from SSL_CERT_FILE")
	}
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	require.NoError(t, err)
	certificateFile, keyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	require.NoError(t, os.WriteFile(certificateFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}), 0o600))
	require.NoError(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	return certificateFile, keyFile
}

func trustingPeer(t *testing.T, certificateFile, address, via string) *process {
	p := command(t, "peer", "--json", "--bot", "--bind", "127.0.0.1", "--server", address, "--room", via, "--via", via, "--frames", "60")
	p.Env = append(p.Env, "SSL_CERT_FILE="+certificateFile)
	require.NoError(t, p.Start())
	return p
}

func TestTLSFromFilesAndBehindAProxyWithoutUDP(t *testing.T) {
	t.Parallel()
	_, plain := serve(t, "--no-udp", "--proxy", "127.0.0.1")
	proxy := httptest.NewTLSServer(http.StripPrefix("/rooms", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: plain})))
	defer proxy.Close()
	certificate, key := trust(t, proxy.TLS.Certificates[0])
	_, secure := serve(t, "--tls-cert", certificate, "--tls-key", key)

	for _, c := range [][2]string{{proxy.URL + "/rooms", "websocket"}, {proxy.URL + "/rooms", "webrtc"}, {"https://" + secure, "quic"}} {
		requireOneHash(t, c[1], 60, trustingPeer(t, certificate, c[0], c[1]), trustingPeer(t, certificate, c[0], c[1]))
	}
	assert.Contains(t, peer(t, "https://"+secure).outcome(t, 1).Error, "its certificate is not trusted")
}

func TestTheKeyIsKeptAndADamagedOneIsNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data", "key.pem")
	fingerprint := func() string {
		key, err := keepKey(path)
		require.NoError(t, err)
		return server.New(server.Config{Key: key}).Fingerprint()
	}
	first := fingerprint()
	assert.Equal(t, first, fingerprint())
	require.NoError(t, os.WriteFile(path, []byte("torn"), 0o600))
	_, err := keepKey(path)
	require.ErrorContains(t, err, "restore it")
}

func TestAServiceSaysWhoMayComeIn(t *testing.T) {
	t.Parallel()
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var v server.Visitor
		switch _ = json.NewDecoder(r.Body).Decode(&v); v.Credential {
		case "good":
		case "old":
			http.Error(w, `{"reason": "sign in again"}`, http.StatusForbidden)
		default:
			http.Redirect(w, r, "/sign-in", http.StatusFound)
		}
	}))
	defer service.Close()
	_, address := serve(t, "--auth-url", service.URL)
	assert.Contains(t, peer(t, address, "--credential", "old").outcome(t, 1).Error, "not allowed in: sign in again")
	assert.Contains(t, peer(t, address).outcome(t, 1).Error, "cannot check credentials")

	peer(t, address, "--credential", "good", "--listed", "--password", "x")
	require.Eventually(t, func() bool {
		list := command(t, "rooms", "--server", address, "--credential", "good")
		return list.Run() == nil && assert.ObjectsAreEqual("room  game             mode  players  state\ntest  arena version 1        1 of 2   waiting, with a password\n", list.stdout.String())
	}, time.Minute, 50*time.Millisecond)
}

func TestAServicesNameForAPlayerIsNeverLost(t *testing.T) {
	answer := func(body string) (string, error) {
		service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
		defer service.Close()
		ask, err := askService(service.URL, slog.New(slog.DiscardHandler))
		require.NoError(t, err)
		return ask(t.Context(), server.Visitor{Name: "the admin"})
	}
	profile := func(size int) string { return `{"name": "Ann", "avatar": "` + strings.Repeat("x", size) + `"}` }
	for body, want := range map[string]string{"": "", "OK": "", "\ufeff" + profile(0): "Ann", profile(10_000): "Ann"} {
		name, err := answer(body)
		require.NoError(t, err)
		assert.Equal(t, want, name)
	}
	for _, body := range []string{`{"name": 7}`, `{"name": "An`, profile(maxVerdict)} {
		_, err := answer(body)
		require.ErrorContains(t, err, "cannot check credentials")
	}
}

func TestLoadCountsWhatIsDeliveredAndFailsWhenBotsAreRefused(t *testing.T) {
	t.Parallel()
	_, address := serve(t, "--max-connections", "30")
	p := start(t, "load", "--json", "--server", address, "--matches", "2", "--players", "3", "--waiting", "20", "--duration", "1s")
	require.True(t, p.outcome(t, 0).OK)
	var report map[string]any
	require.NoError(t, json.Unmarshal(p.stdout.Bytes(), &report))
	assert.Subset(t, report, map[string]any{"players": 6.0, "waiting": 20.0, "sent": 720.0})
	assert.GreaterOrEqual(t, report["p99_ms"], report["p50_ms"])
	assert.Positive(t, report["p50_ms"])

	assert.Contains(t, start(t, "load", "--json", "--server", address, "--via", "websocket").outcome(t, 1).Error, "limit of 30 connections")
}

func TestBadFlagsOfServeAndLoad(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"--turn-ports wants a range": {"serve", "--turn-ports", "9-1"},
		"--public-address wants":     {"serve", "--public-address", "example.org"},
		`not "224.0.0.1"`:            {"serve", "--public-address", "224.0.0.1"},
		"--drain wants":              {"serve", "--drain", "-5s"},
		"one host without a path":    {"serve", "--origin", "https://example.org/game"},
		`not "a.example,b.example"`:  {"serve", "--origin", "a.example,b.example"},
		"the URL of NATS is not":     {"serve", "--listen", "127.0.0.1:0", "--nats", "nats://ann:se%cret@127.0.0.1:1"},
		"less than one tick":         {"load", "--via", "QUIC", "--duration", "1ms"},
		"--proxy wants":              {"serve", "--proxy", "nginx"},
		"from 1 up":                  {"serve", "--max-rooms", "0"},
		"--tls-cert and --tls-key":   {"serve", "--tls-cert", "missing", "--tls-key", "missing"},
		"--advertise: ":              {"serve", "--listen", "127.0.0.1:0", "--nats", "nats://127.0.0.1:1", "--advertise", "nowhere"},
		"2 to 16 players":            {"load", "--players", "1"},
		"quic or websocket":          {"load", "--via", "turn"},
	} {
		p := command(t, args...)
		require.Error(t, p.Run())
		assert.Equal(t, 2, p.ProcessState.ExitCode())
		assert.Contains(t, p.stderr.String(), want)
		assert.NotContains(t, p.stderr.String(), "cret")
	}
}
