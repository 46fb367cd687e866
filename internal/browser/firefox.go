package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// preferences keep Firefox from using mDNS, and from looking for the internet.
const preferences = `user_pref("media.peerconnection.ice.obfuscate_host_addresses", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
`

// OpenFirefox loads a page in a headless Firefox with a fresh profile, until the test
// ends. Nothing drives it, so the page must report to the test by itself, as a
// [TestPage] does. CI has no Firefox: call it only when asked to.
func OpenFirefox(t testing.TB, url string) {
	t.Helper()
	require.NoError(t, errUnavailable)
	// Not t.TempDir, which would fail the test if Firefox's children were still writing.
	profile, err := os.MkdirTemp("", "retick-firefox")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o600))

	firefox := exec.CommandContext(t.Context(), "firefox-esr", "--headless", "--no-remote", "--profile", profile, url)
	firefox.Env = append(os.Environ(), "HOME="+profile)
	require.NoError(t, firefox.Start())
	t.Cleanup(func() { _ = firefox.Wait() })
}
