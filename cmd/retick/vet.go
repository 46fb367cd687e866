//go:build !retick_offline

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retick/retick/harness"
	"github.com/retick/retick/vet"
)

// addVet adds the vet command. If it is "go vet -vettool" that runs the program, addVet does
// as that asks, and exits.
func addVet(root *cobra.Command) {
	if isVetTool(os.Args[1:]) {
		unitchecker.Main(vet.Analyzer)
	}
	root.AddCommand(&cobra.Command{
		Use:   "vet [PACKAGES]",
		Short: "Find nondeterminism in game code",
		Long: "Find nondeterminism in game code: follow calls from each system, and report what can make peers disagree.\n" +
			"PACKAGES are patterns of the go command, and default to ./...\n" +
			"Waive a finding with the comment //retick:allow HAZARD reason",
		Example: "  retick vet ./...\n  go vet -vettool=$(which retick) ./...",
		RunE:    runVet,
	})
}

// isVetTool knows the three ways in which go vet runs a tool: for its version, for its
// flags, and with flags and the description of one package.
func isVetTool(args []string) bool {
	if len(args) == 0 {
		return false
	}
	if first := args[0]; first == "-V=full" || first == "-flags" {
		return true
	}
	return filepath.Base(args[len(args)-1]) == "vet.cfg" && (len(args) == 1 || strings.HasPrefix(args[0], "-"))
}

type vetResult struct {
	OK       bool          `json:"ok"`
	Findings []vet.Finding `json:"findings"`
}

func runVet(cmd *cobra.Command, patterns []string) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("vet reads packages as Go does, and the go command is not on the PATH: install Go")
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	findings, err := vet.Check(dir, patterns...)
	if err != nil {
		return err
	}
	result := vetResult{len(findings) == 0, append([]vet.Finding{}, findings...)}
	for i := range result.Findings {
		finding := &result.Findings[i]
		shorten(&finding.Position, dir)
		for j := range finding.Chain {
			shorten(&finding.Chain[j].Position, dir)
		}
	}
	if asJSON, _ := cmd.Flags().GetBool("json"); !asJSON {
		result.summarize(cmd.OutOrStdout())
	} else if err := json.NewEncoder(cmd.OutOrStdout()).Encode(result); err != nil {
		return err
	}
	if !result.OK {
		return harness.ErrFailed
	}
	return nil
}

// shorten makes a position relative to a directory, if it is inside.
func shorten(at *vet.Position, dir string) {
	if relative, err := filepath.Rel(dir, at.File); err == nil && filepath.IsLocal(relative) {
		at.File = relative
	}
}

func (r vetResult) summarize(out io.Writer) {
	for _, finding := range r.Findings {
		fmt.Fprintf(out, "%v\n\n", finding)
	}
	switch len(r.Findings) {
	case 0:
		fmt.Fprintln(out, "ok: no hazards")
	case 1:
		fmt.Fprintln(out, "FAILED: 1 hazard. Mend it, or waive it with //retick:allow HAZARD reason")
	default:
		fmt.Fprintf(out, "FAILED: %d hazards. Mend each, or waive it with //retick:allow HAZARD reason\n", len(r.Findings))
	}
}
