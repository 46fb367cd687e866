// Command release makes the archives of a release. Run it as scripts/release, which starts it at
// the top of the module.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

var targets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

const usage = `Usage: scripts/release [flags] [VERSION]

Makes an archive of retick for each target, and a file of their checksums.
VERSION is by default what git calls the commit.

`

type release struct {
	version, out string
	targets      []string
	draft        bool
}

func main() {
	var r release
	pflag.StringSliceVar(&r.targets, "targets", targets, "build for these `TARGETS`, separated by commas")
	pflag.StringVar(&r.out, "out", "", "write to `DIR` (default dist, at the top of the module)")
	pflag.BoolVar(&r.draft, "draft", false, "compile as a plain go build would here: quick, but with this machine's paths, and not to be published")
	from := pflag.String("from", ".", "the folder to which --out is relative")
	pflag.Lookup("from").Hidden = true
	pflag.Usage = func() { fmt.Fprint(os.Stderr, usage, pflag.CommandLine.FlagUsages()) }
	pflag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := r.settle(pflag.Args(), *from)
	if err == nil {
		err = r.make(ctx)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// settle checks the arguments, and fills in the defaults.
func (r *release) settle(args []string, from string) error {
	if len(r.targets) == 0 {
		return errors.New("--targets is empty")
	}
	for _, target := range r.targets {
		if !slices.Contains(targets, target) {
			return fmt.Errorf("--targets wants some of %s, not %q", strings.Join(targets, ", "), target)
		}
	}
	r.targets = slices.Compact(slices.Sorted(slices.Values(r.targets)))
	if r.out == "" {
		r.out = "dist"
	} else if !filepath.IsAbs(r.out) {
		r.out = filepath.Join(from, r.out)
	}
	switch len(args) {
	case 0:
		described, err := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output()
		if err != nil {
			return fmt.Errorf("give a VERSION, since git cannot name this source: %w", err)
		}
		r.version = strings.TrimSpace(string(described))
	case 1:
		r.version = args[0]
	default:
		return fmt.Errorf("there is one VERSION, not %q", args)
	}
	if !regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.+-]*$`).MatchString(r.version) {
		return fmt.Errorf("VERSION wants letters, digits, dots, plus signs and dashes, such as v1.2.0, not %q", r.version)
	}
	return nil
}

func (r *release) make(ctx context.Context) error {
	if err := os.MkdirAll(r.out, 0o777); err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "retick-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work) //nolint:errcheck // it is the system's to clear in the end
	fmt.Fprintln(os.Stderr, "building for browsers")
	overlay, err := overlayDemo(ctx, work)
	if err != nil {
		return err
	}

	var sums []byte
	for _, target := range r.targets {
		fmt.Fprintln(os.Stderr, "building for", target)
		files, err := r.contents(ctx, target, overlay, work)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		folder, extension, pack := "retick-"+r.version+"-"+strings.Replace(target, "/", "-", 1), ".tar.gz", packTar
		if isWindows(target) {
			extension, pack = ".zip", packZip
		}
		archive, err := pack(folder, files)
		if err == nil {
			err = r.write(folder+extension, archive)
		}
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), folder+extension)
	}
	return r.write("retick-"+r.version+"-sha256.txt", sums)
}

func isWindows(target string) bool { return strings.HasPrefix(target, "windows/") }

func (r *release) write(name string, data []byte) error {
	path := filepath.Join(r.out, name)
	if err := os.WriteFile(path, data, 0o644); err != nil {
		return err
	}
	fmt.Println(path)
	return nil
}
