//go:build retick_offline

package main

import "github.com/spf13/cobra"

// The harness makes this build of itself to replay logs, for which it needs neither.

func addServe(*cobra.Command) {}
func addVet(*cobra.Command)   {}
