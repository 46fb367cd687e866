//go:build !retick_offline

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/retick/retick/harness"
	"github.com/retick/retick/server"
)

func addServe(root *cobra.Command) {
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the server on which peers find each other",
		Example: "  retick serve --listen 0.0.0.0:3536 --static site",
		Args:    cobra.NoArgs,
	}
	var config server.Config
	f := cmd.Flags()
	address := f.String("listen", harness.DefaultServer, "the `HOST:PORT` to listen on; port 0 picks a free one")
	static := f.String("static", "", "also serve the files in `DIR`, such as a site from demo --export")
	f.StringArrayVar(&config.Origins, "origin", nil, "let in pages from another `HOST`; may be repeated")
	attached := f.Bool("attached", false, "for demo: print a line of JSON for each seat that wants a bot, and end when stdin does")
	f.Lookup("attached").Hidden = true

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, stop := context.WithCancel(cmd.Context())
		defer stop()
		out := json.NewEncoder(cmd.OutOrStdout())
		config.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
		if *static != "" {
			folder, err := os.OpenRoot(*static) // so that no link leads out of it
			if err != nil {
				return fmt.Errorf("--static wants a folder: %w", err)
			}
			defer folder.Close() //nolint:errcheck // it was only read
			config.Static = folder.FS()
		}
		if *attached {
			var printing sync.Mutex
			config.Vacancy = func(v server.Vacancy) {
				printing.Lock()
				defer printing.Unlock()
				_ = out.Encode(v) // if the demo has gone, so has stdin
			}
			go func() {
				_, _ = io.Copy(io.Discard, cmd.InOrStdin()) // however it ends, so does the server
				stop()
			}()
		}

		listener, err := net.Listen("tcp", *address)
		if err != nil {
			return fmt.Errorf("--listen: %w", err)
		}
		if asJSON, _ := f.GetBool("json"); asJSON {
			_ = out.Encode(map[string]string{"listen": listener.Addr().String()})
		} else {
			fmt.Fprintln(cmd.OutOrStdout(), "listening on", listener.Addr())
		}
		return server.New(config).Serve(ctx, listener)
	}
	root.AddCommand(cmd)
}
