//go:build !retick_offline

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A host is a network namespace, which lasts as long as the test.
type host struct {
	t   *testing.T
	pid string
}

func skipUnlessCI(t *testing.T, why error) {
	if t.Helper(); os.Getenv("CI") != "" {
		t.Fatal(why)
	}
	t.Skip("this needs root, iproute2, and nftables: ", why)
}

func newHost(t *testing.T) host {
	holder := exec.CommandContext(t.Context(), "cat")
	holder.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	_, err := holder.StdinPipe()
	require.NoError(t, err)
	if err := holder.Start(); err != nil {
		skipUnlessCI(t, err)
	}
	t.Cleanup(func() { _ = holder.Wait() })
	h := host{t, strconv.Itoa(holder.Process.Pid)}
	if err := h.try("ip link set lo up; nft list ruleset"); err != nil {
		skipUnlessCI(t, err)
	}
	return h
}

func (h host) try(script string) error {
	if out, err := exec.Command("nsenter", "-t", h.pid, "-n", "sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin\n"+script).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

func (h host) run(format string, args ...any) {
	h.t.Helper()
	require.NoError(h.t, h.try(fmt.Sprintf(format, args...)))
}

func (h host) command(args ...string) *process {
	p := command(h.t, args...)
	nsenter, err := exec.LookPath("nsenter")
	require.NoError(h.t, err)
	p.Path, p.Args = nsenter, append([]string{"nsenter", "-t", h.pid, "-n"}, p.Args...)
	return p
}

// An internet is a server, and two homes that each have a peer behind a router.
type internet struct {
	*testing.T
	routers, homes [2]host
}

const (
	publicServer = "203.0.113.1:3536"

	// A router drops what comes unasked, as real ones do. It would otherwise take that for a flow of its own.
	firewall = `nft -f - <<END
table ip home {
	chain input { type filter hook input priority 0; iifname wan drop; }
	chain forward { type filter hook forward priority 0; }
	chain out { type nat hook postrouting priority 100; oifname wan masquerade %s; }
}
END`
	symmetric = "fully-random"
)

func newInternet(t *testing.T, nat string) *internet {
	t.Parallel()
	n, core := &internet{T: t}, newHost(t)
	core.run("ip link add net type bridge; ip addr add 203.0.113.1/24 dev net; ip link set net up")
	for i := range n.homes {
		n.routers[i], n.homes[i] = newHost(t), newHost(t)
		core.run("ip link add to%d type veth peer name wan netns %s; ip link set to%[1]d master net up", i, n.routers[i].pid)
		n.routers[i].run(`ip addr add 203.0.113.1%d/24 dev wan; ip link set wan up
			ip link add lan type veth peer name eth netns %s; ip addr add 192.168.%[1]d.1/24 dev lan; ip link set lan up
			echo 1 >/proc/sys/net/ipv4/ip_forward`, i, n.homes[i].pid)
		n.routers[i].run(firewall, nat)
		n.homes[i].run("ip addr add 192.168.%d.2/24 dev eth; ip link set eth up; ip route add default via 192.168.%[1]d.1", i)
	}
	listen(t, core.command("serve", "--listen", publicServer, "--data", t.TempDir()))
	return n
}

func (n *internet) block(router int, match string) {
	n.routers[router].run("nft add rule ip home forward %s drop", match)
}

// play starts a peer in each home.
func (n *internet) play(args ...string) (peers [2]*process, log string) {
	log = filepath.Join(n.TempDir(), "0.rtlog")
	for i, home := range n.homes {
		record := strings.Replace(log, "0.rtlog", fmt.Sprint(i, ".rtlog"), 1)
		peers[i] = home.command(append([]string{"peer", "--json", "--bot", "--server", publicServer, "--record", record}, args...)...)
		require.NoError(n, peers[i].Start())
	}
	return peers, log
}

func (n *internet) requireAgreement(peers [2]*process, frames int, via ...string) {
	n.Helper()
	a, b := peers[0].outcome(n.T, 0), peers[1].outcome(n.T, 0)
	assert.Equal(n, outcome{OK: true, Via: via[0], Hash: b.Hash, Frame: frames, PlayersAtEnd: 2}, a)
	assert.Equal(n, outcome{OK: true, Via: via[1], Hash: a.Hash, Frame: frames, PlayersAtEnd: 2}, b)
}

func TestPeersBehindASymmetricNATFallBackToQUIC(t *testing.T) {
	n := newInternet(t, symmetric)
	peers, _ := n.play("--frames", "120")
	n.requireAgreement(peers, 120, "quic", "quic")
}

func TestPeersBehindASymmetricNATCanUseTURN(t *testing.T) {
	n := newInternet(t, symmetric)
	peers, _ := n.play("--frames", "120", "--via", "turn")
	n.requireAgreement(peers, 120, "turn", "turn")
}

func TestAPeerWithUDPBlockedFallsBackToItsWebSocket(t *testing.T) {
	n := newInternet(t, "")
	n.block(0, "meta l4proto udp")
	peers, _ := n.play("--frames", "120")
	n.requireAgreement(peers, 120, "websocket", "quic")
}

// Only one direction dies, so one peer goes on hearing the other.
func TestAPathThatDiesMidMatchIsRelayedUntilItMends(t *testing.T) {
	n := newInternet(t, "")
	peers, log := n.play("--frames", "900")
	awaitFrames(t, log)
	n.block(0, "ip daddr 203.0.113.11")
	time.Sleep(6 * time.Second) // longer than a session waits
	n.routers[0].run("nft flush chain ip home forward")
	n.requireAgreement(peers, 900, "webrtc", "webrtc")
	for _, p := range peers {
		assert.Regexp(t, `(?s)reached over quic.*reached over webrtc`, p.stderr.String())
	}
}

func TestUDPThatIsBlockedMidMatchLeavesTheWebSocket(t *testing.T) {
	n := newInternet(t, "")
	peers, log := n.play("--frames", "360")
	awaitFrames(t, log)
	n.block(0, "meta l4proto udp")
	n.requireAgreement(peers, 360, "websocket", "quic")
}
