package harness

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// A platform is one for which Go may compile the same code to other results.
type platform struct {
	name     string
	env      []string // for the build
	flags    []string // for it too
	emulator string   // of qemu-user
}

var platforms = []platform{
	{"amd64", []string{"GOARCH=amd64", "GOAMD64=v1"}, nil, "qemu-x86_64"},
	{"amd64v3", []string{"GOARCH=amd64", "GOAMD64=v3"}, nil, "qemu-x86_64"},
	{"arm64", []string{"GOARCH=arm64"}, nil, "qemu-aarch64"},
	{"386", []string{"GOARCH=386"}, nil, "qemu-i386"},
	wasm,
}

var wasm = platform{"wasm", []string{"GOOS=js", "GOARCH=wasm"}, []string{"-trimpath"}, ""} // as the demo, to share what Go has compiled

// An absence is a platform that this machine cannot run.
type absence struct {
	Platform string `json:"platform"`
	Why      string `json:"why"`
	Install  string `json:"install"` // what would let it
}

func (a *absence) Error() string { return a.Why }

// A port is the program built for a platform, and ready to run here.
type port struct {
	program
	env []string // to run it in; nil for this process's
}

// port builds the program in a folder, and finds a way to run it. The error is an
// *absence if there is none.
func (p platform) port(ctx context.Context, self program, folder string) (port, error) {
	env := append([]string{"CGO_ENABLED=0"}, p.env...)
	if runtime.GOOS == "darwin" && p.name == "386" { // Go has no such port, but the code should still compile
		env = append(env, "GOOS=linux")
	}
	built, err := self.build(ctx, filepath.Join(folder, p.name+executableSuffix()), env, p.flags)
	if err != nil {
		return port{}, fmt.Errorf("it does not build: %w", err)
	}
	if p.emulator == "" {
		return p.underNode(ctx, built)
	}
	_, native := built.do(ctx, nil, job{})
	switch {
	case native == nil || errors.Is(native, errInterrupted):
		return port{program: built}, native
	case !isForeign(native):
		return port{}, fmt.Errorf("it does not start: %w", native)
	case runtime.GOOS != "linux":
		return port{}, &absence{p.name, "this machine cannot run it", "nothing: run this command on Linux, with qemu-user"}
	}
	for _, name := range []string{p.emulator, p.emulator + "-static"} {
		if emulator, err := exec.LookPath(name); err == nil {
			built.command = append([]string{emulator, "-cpu", "max"}, built.command...)
			return port{program: built}, nil
		}
	}
	return port{}, &absence{p.name, "this processor cannot run it, and " + p.emulator + " is not on the PATH", "qemu-user, as with apt install qemu-user"}
}

// isForeign tells a program that this machine cannot run from one that ran, and failed.
func isForeign(err error) bool {
	exit, ran := errors.AsType[*exec.ExitError](err)
	return errors.As(err, new(*fs.PathError)) || ran && (!exit.Exited() || strings.Contains(err.Error(), "microarchitecture"))
}

func (p platform) underNode(ctx context.Context, built program) (port, error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return port{}, &absence{p.name, "node is not on the PATH", "Node.js, as with apt install nodejs"}
	}
	root, err := built.goTool(ctx, nil, "env", "GOROOT")
	if err != nil {
		return port{}, err
	}
	built.command = append([]string{node, "--stack-size=8192", filepath.Join(root, "lib", "wasm", "wasm_exec_node.js")}, built.command...)
	// Go passes the environment to wasm in a small buffer, which a whole one can overflow.
	env := []string{}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name == "HOME" || name == "TMPDIR" || strings.EqualFold(name, "SystemRoot") {
			env = append(env, variable)
		}
	}
	return port{built, env}, nil
}
