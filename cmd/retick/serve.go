//go:build !retick_offline

package main

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"github.com/retick/retick/harness"
	"github.com/retick/retick/server"
)

func addServe(root *cobra.Command) {
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the server on which peers find each other",
		Example: "  retick serve --listen 0.0.0.0:3536",
		Args:    cobra.NoArgs,
	}
	address := cmd.Flags().String("listen", harness.DefaultServer, "the `HOST:PORT` to listen on; port 0 picks a free one")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		listener, err := net.Listen("tcp", *address)
		if err != nil {
			return fmt.Errorf("--listen: %w", err)
		}
		if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
			_ = json.NewEncoder(cmd.OutOrStdout()).Encode(map[string]string{"listen": listener.Addr().String()})
		} else {
			fmt.Fprintln(cmd.OutOrStdout(), "listening on", listener.Addr())
		}
		logger := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
		return server.New(server.Config{Logger: logger}).Serve(cmd.Context(), listener)
	}
	root.AddCommand(cmd)
}
