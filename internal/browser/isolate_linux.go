package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// outerVariable names the namespace that the tests were started in.
const outerVariable = "RETICK_OUTER_NETNS"

// WebRTC gathers no candidates without an address and a default route, so the namespace
// has one end of a cable that leads nowhere.
const wiring = `PATH=$PATH:/usr/sbin:/sbin
ip link set lo up
ip link add host0 type veth peer name sink0
ip addr add 198.51.100.1/24 dev host0
ip link set host0 up
ip link set sink0 up
ip route add default dev host0
exec "$@"`

// isolate starts this program again in a new network namespace. It returns nil there,
// and an error where that cannot be done.
func isolate() error {
	here, err := os.Readlink("/proc/self/ns/net")
	if err != nil {
		return err
	}
	if outer := os.Getenv(outerVariable); outer != "" && outer != here {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	wrapper := []string{"unshare", "--net", "sh", "-ec", wiring, "isolated"}
	if os.Geteuid() != 0 {
		// The user keeps their own id, and no privilege past the wiring, so Chromium keeps its sandbox.
		wrapper = append(slices.Insert(wrapper, 1, "--map-current-user", "--keep-caps"), "setpriv", "--inh-caps=-all", "--ambient-caps=-all")
	}
	trial := exec.Command(wrapper[0], append(slices.Clone(wrapper[1:]), "true")...)
	if out, err := trial.CombinedOutput(); err != nil {
		return fmt.Errorf("a network namespace cannot be made: %w: %s", err, strings.TrimSpace(string(out)))
	}
	// Tests build programs, and no module can be fetched from inside. A build that lacks one will say so.
	_ = exec.Command("go", "mod", "download").Run()
	if err := errors.Join(os.Setenv("GOPROXY", "off"), os.Setenv(outerVariable, here)); err != nil {
		return err
	}
	return syscall.Exec(trial.Path, slices.Concat(wrapper, []string{self}, os.Args[1:]), os.Environ())
}
