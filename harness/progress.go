package harness

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// showProgress draws a bar on the command's stderr, if that is a terminal. Elsewhere it writes a line
// now and then, so that a long run in CI is not taken for a hang.
func showProgress(cmd *cobra.Command, what string, total int) (update func(done int), erase func()) {
	file, ok := cmd.ErrOrStderr().(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		said := time.Now()
		return func(done int) {
			if time.Since(said) >= time.Minute/2 {
				said = time.Now()
				fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s\n", what, strings.TrimSuffix(fmt.Sprintf("%d of %d", done, total), " of -1"))
			}
		}, func() {}
	}
	bar := progressbar.NewOptions(total, progressbar.OptionSetWriter(file), progressbar.OptionSetDescription(what),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	// A bar that cannot be drawn is no reason to stop.
	return func(done int) { _ = bar.Set(done) }, func() { _ = bar.Clear() }
}
