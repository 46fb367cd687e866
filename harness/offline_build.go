//go:build retick_offline

package harness

import "github.com/spf13/cobra"

// This build is only for replaying, and WebRTC would take most of its time.
func addOnlineCommands(*cobra.Command, catalogue) {}
