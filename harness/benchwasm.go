package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/sim"
)

// benchInWasm has a build for wasm run this command.
func benchInWasm(cmd *cobra.Command, game *sim.Game, scenario Scenario) error {
	ctx, self := cmd.Context(), thisProgram(cmd)
	if self.test != "" {
		return errors.New("--wasm is for a program, not a test")
	}
	folder, err := os.MkdirTemp("", "retick-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // it is the system's to clear in the end
	var built port
	if err = self.canBuild(ctx); err == nil {
		built, err = wasm.port(ctx, self, folder)
	}
	if err != nil {
		return fmt.Errorf("--wasm: %w", err)
	}
	args := slices.Concat(built.command[1:], strings.Fields(cmd.CommandPath())[1:], []string{
		"--json=" + cmd.Flag("json").Value.String(), "--game", game.Name(), "--frames", fmt.Sprint(scenario.Frames), "--seed", fmt.Sprint(scenario.Seed),
	})
	if scenario.Players != 0 {
		args = append(args, "--players", fmt.Sprint(scenario.Players))
	}
	for _, a := range scenario.Setup {
		args = append(args, "--set", a.Path+"="+a.Value)
	}
	node := exec.CommandContext(ctx, built.command[0], args...)
	node.Env = built.env
	said, err := outputOf(node)
	if err != nil {
		return fmt.Errorf("--wasm: %w", err)
	}
	fmt.Fprintln(cmd.OutOrStdout(), said)
	return nil
}
