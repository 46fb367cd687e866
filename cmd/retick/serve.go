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
	"os/signal"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/retick/retick/server"
	"github.com/retick/retick/server/cluster"
)

func addServe(root *cobra.Command) {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the server: rooms, queues, STUN, TURN, a relay and shared rooms",
		Long: `Run the server: rooms, queues, STUN, TURN, a relay and shared rooms.

It needs one port, for both TCP and UDP, and answers at /healthz and /metrics.
Ctrl-C ends it at once. On SIGTERM it first lets its matches finish.`,
		Example: `  retick serve --listen 0.0.0.0:3536 --data /var/lib/retick --static site
  retick serve --listen 0.0.0.0:3536 --nats nats://10.0.0.1,nats://10.0.0.2 --advertise one.example.org:3536`,
		Args: cobra.NoArgs,
	}
	flags := addServeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return flags.serve(cmd) }
	root.AddCommand(cmd)
}

func (f *serveFlags) serve(cmd *cobra.Command) error {
	if err := f.refuseIdleFlags(cmd); err != nil {
		return err
	}
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM)
	defer signal.Stop(terminated)
	config, err := f.config(cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	slog.SetDefault(config.Logger) // for what libraries write to the standard log
	if f.static != "" {
		folder, err := os.OpenRoot(f.static) // so that no link leads out of it
		if err != nil {
			return fmt.Errorf("--static wants a folder: %w", err)
		}
		defer folder.Close() //nolint:errcheck // it was only read
		config.Static = folder.FS()
	}

	listener, err := f.openListener()
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close() //nolint:errcheck // the server has closed it, if it came to that
	shared, err := f.clusterConfig(listener.Addr(), config.Logger)
	if err != nil {
		return err
	}
	node, err := cluster.Open(cmd.Context(), shared)
	if err != nil {
		return err
	}
	defer node.Close()
	config.Directory, config.Shared.Store = node, node

	ctx, stop := context.WithCancel(context.WithoutCancel(cmd.Context()))
	defer stop()
	if f.attached {
		attach(cmd, &config, stop)
	}
	metrics := new(collector)
	if err := metrics.offer(ctx, f.metricsListen, &config); err != nil {
		return fmt.Errorf("--metrics-listen: %w", err)
	}
	s := server.New(config)
	metrics.Store(s)
	defer context.AfterFunc(cmd.Context(), func() {
		defer stop()
		// Once Stop returns, the signal that ended the command's context has been delivered here too.
		if signal.Stop(terminated); len(terminated) > 0 {
			f.drain(ctx, s, config.Logger)
		}
	})()
	announce(cmd, listener.Addr(), s.Fingerprint(), f.noUDP)
	return s.Serve(ctx, listener)
}

func (f *serveFlags) openListener() (net.Listener, error) {
	if f.noUDP {
		return net.Listen("tcp", f.listen)
	}
	return server.Listen(f.listen)
}

func (f *serveFlags) drain(ctx context.Context, s *server.Server, log *slog.Logger) {
	log.Info("draining", "matches", s.Stats().Playing, "limit", f.drainTime)
	ctx, cancel := context.WithTimeout(ctx, f.drainTime)
	defer cancel()
	if s.Drain(ctx) != nil {
		log.Warn("ending with matches under way", "matches", s.Stats().Playing)
	}
}

func announce(cmd *cobra.Command, address net.Addr, fingerprint string, noUDP bool) {
	out := cmd.OutOrStdout()
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		_ = json.NewEncoder(out).Encode(map[string]string{"listen": address.String(), "fingerprint": fingerprint})
	} else if fmt.Fprintln(out, "listening on", address); !noUDP {
		fmt.Fprintln(cmd.ErrOrStderr(), "its fingerprint is", fingerprint)
	}
}

// attach ties the server to the demo that runs it.
func attach(cmd *cobra.Command, config *server.Config, stop func()) {
	var printing sync.Mutex
	config.Vacancy = func(v server.Vacancy) {
		printing.Lock()
		defer printing.Unlock()
		_ = json.NewEncoder(cmd.OutOrStdout()).Encode(v) // if the demo has gone, so has stdin
	}
	go func() {
		_, _ = io.Copy(io.Discard, cmd.InOrStdin()) // however it ends, so does the server
		stop()
	}()
}
