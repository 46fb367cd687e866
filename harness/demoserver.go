//go:build !retick_offline

package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/retick/retick/internal/site"
)

// serverGrace is how long the server has to end by itself.
const serverGrace = 5 * time.Second

// serve runs retick as the server, and the bots that it asks for, until ctx ends. The server is
// a process of its own so that no game's program has to link it.
func (d *demo) serve(ctx context.Context) error {
	retick, err := d.findServer(ctx)
	if err != nil {
		return fmt.Errorf("there is no retick on the PATH to be the server, and it cannot be built: %w", err)
	}
	folder, err := os.MkdirTemp("", "retick-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // it is the system's to clear in the end
	if err := d.writeWaitingPages(folder); err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	server := exec.CommandContext(ctx, retick, "serve", "--json", "--attached", "--listen", d.listen, "--static", folder, "--data", d.dataFolder())
	tether, errIn := server.StdinPipe()
	said, errOut := server.StdoutPipe()
	if err := errors.Join(errIn, errOut); err != nil {
		return err
	}
	server.Stderr, server.Cancel, server.WaitDelay = d.cmd.ErrOrStderr(), tether.Close, serverGrace
	if err := server.Start(); err != nil {
		return err
	}

	err = d.attend(ctx, json.NewDecoder(said), folder)
	stop()
	_ = server.Wait() // its state says more
	if code := server.ProcessState.ExitCode(); code > 0 {
		return exitStatus(code) // it has said why
	} else if code < 0 && err == nil && d.cmd.Context().Err() == nil {
		return fmt.Errorf("the server has ended: %v", server.ProcessState)
	}
	return err
}

// attend reads where the server listens, and then each seat that wants a bot, until it ends.
func (d *demo) attend(ctx context.Context, server *json.Decoder, folder string) error {
	var started struct{ Listen netip.AddrPort }
	if err := server.Decode(&started); err != nil {
		return fmt.Errorf("the server did not start: %w", err)
	}
	here := started.Listen
	if here.Addr().IsUnspecified() {
		here = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), here.Port())
		d.settings.Invite = networkURL(here.Port())
	}
	d.settings.Bots = true
	if err := d.publish(ctx, folder); err != nil {
		return err
	}
	ready := demoAddresses{Listen: started.Listen, URL: "http://" + here.String() + "/", Invite: d.settings.Invite}
	if err := conclude(d.cmd, ready, exitOK); err != nil {
		return err
	}
	if out, ok := d.cmd.OutOrStdout().(*os.File); ok && term.IsTerminal(int(out.Fd())) && !d.noOpen {
		openBrowser(ready.URL)
	}

	bots := newStandIns(ctx, d, here.String())
	defer bots.dismiss()
	for {
		var wanted vacancy
		if server.Decode(&wanted) != nil {
			return nil // the server has ended, and its exit code says how
		}
		bots.fill(wanted)
	}
}

// findServer prefers this program, then a retick on the PATH, and else builds the one that the
// game's module requires.
func (d *demo) findServer(ctx context.Context) (string, error) {
	if slices.ContainsFunc(d.cmd.Root().Commands(), func(c *cobra.Command) bool { return c.Flag("attached") != nil }) {
		return os.Executable()
	}
	if path, err := exec.LookPath("retick"); err == nil {
		return path, nil
	}
	source, err := thisProgram(d.cmd).folder(ctx)
	if err != nil {
		return "", err
	}
	module, err := site.Go(ctx, source, nil, "list", "-m", "-f", "{{.Dir}}", site.Module)
	if err != nil {
		return "", err
	}
	cache, err := site.Cache(module)
	if err != nil {
		return "", err
	}
	fmt.Fprintln(d.cmd.ErrOrStderr(), "building the server, since retick is not on the PATH")
	file := filepath.Join(cache, "retick.exe") // as Windows wants, and no other system minds
	_, err = site.Go(ctx, module, []string{"GOWORK=off"}, "build", "-buildvcs=false", "-o", file, "./cmd/retick")
	return file, err
}

type demoAddresses struct {
	Listen netip.AddrPort `json:"listen"`
	URL    string         `json:"url"`
	Invite string         `json:"invite,omitempty"`
}

func (a demoAddresses) summarize(out io.Writer) {
	fmt.Fprintln(out, "play at", a.URL)
	if a.Invite != "" {
		fmt.Fprintln(out, "others on your network play at", a.Invite)
	}
}

// networkURL guesses how others on the local network reach this machine, or returns nothing.
func networkURL(port uint16) string {
	interfaces, _ := net.Interfaces() // then there is no guess
	for _, i := range interfaces {
		addresses, _ := i.Addrs()
		for _, a := range addresses {
			subnet, err := netip.ParsePrefix(a.String())
			if ip := subnet.Addr(); err == nil && i.Flags&net.FlagRunning != 0 && ip.Is4() && ip.IsGlobalUnicast() {
				return fmt.Sprintf("http://%v/", netip.AddrPortFrom(ip, port))
			}
		}
	}
	return ""
}

// openBrowser reports nothing, since the address is on show anyway.
func openBrowser(url string) {
	opener := exec.Command("xdg-open", url)
	switch runtime.GOOS {
	case "darwin":
		opener = exec.Command("open", url)
	case "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	go func() { _ = opener.Run() }()
}
