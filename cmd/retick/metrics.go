//go:build !retick_offline

package main

import (
	"context"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/retick/retick/server"
)

// A collector gives Prometheus a server's stats, once there is a server.
type collector struct{ atomic.Pointer[server.Server] }

// offer serves the metrics at an address of their own until ctx ends, or else has the server do it.
func (c *collector) offer(ctx context.Context, address string, config *server.Config) error {
	registry := prometheus.NewRegistry()
	registry.MustRegister(c, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	handler := promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 2})
	if address == "" {
		config.Metrics = handler
		return nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	config.Logger.Info("serving metrics", "address", listener.Addr().String())
	web := &http.Server{Handler: handler, ReadTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = web.Close() })
	go web.Serve(listener) //nolint:errcheck // it ends when it is closed
	return nil
}

// Describe says nothing, which leaves the metrics to Collect.
func (*collector) Describe(chan<- *prometheus.Desc) {}

func (c *collector) Collect(out chan<- prometheus.Metric) {
	s := c.Load()
	if s == nil {
		return
	}
	put := func(kind prometheus.ValueType, name, help string, value int64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("retick_"+name, help, nil, labels), kind, float64(value))
	}
	const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue
	stats := s.Stats()
	for via, n := range map[string]int{"quic": stats.QUIC, "websocket": stats.WebSocket} {
		put(gauge, "connections", "Players who are connected.", int64(n), prometheus.Labels{"via": via})
	}
	for state, n := range map[string]int{"waiting": stats.Rooms - stats.Playing, "playing": stats.Playing} {
		put(gauge, "rooms", "Rooms on this server.", int64(n), prometheus.Labels{"state": state})
	}
	put(gauge, "waiting_players", "Players whose match has not started.", int64(stats.Waiting), nil)
	put(gauge, "turn_relays", "TURN allocations.", int64(stats.TURNRelays), nil)
	put(counter, "matches_total", "Matches started.", stats.Matches, nil)
	put(counter, "relayed_datagrams_total", "Datagrams relayed, counted for each recipient.", stats.RelayedDatagrams, nil)
	put(counter, "dropped_datagrams_total", "Datagrams dropped because their recipient had too many waiting.", stats.DroppedDatagrams, nil)
	put(counter, "relayed_bytes_total", "Bytes of datagrams and messages relayed.", stats.RelayedBytes, nil)
	put(counter, "stalled_clients_total", "Clients cut off because they did not read.", stats.Stalled, nil)
	for code, n := range stats.Refusals {
		put(counter, "refusals_total", "Players turned away, or sent to another server.", n, prometheus.Labels{"code": code})
	}
}
