//go:build retick_offline

package main

import "github.com/spf13/cobra"

// The harness makes this build of itself to replay logs, for which it needs none of these.

func addServe(*cobra.Command)   {}
func addLoad(*cobra.Command)    {}
func addObjects(*cobra.Command) {}
func addPlaza(*cobra.Command)   {}
func addVet(*cobra.Command)     {}
func addNew(*cobra.Command)     {}
