//go:build !retick_offline

package harness

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/internal/typed"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/rtc"
)

// roomFlags say which server and room a command uses, and how it reaches the other peers.
type roomFlags struct {
	lobby.Config
	cmd                    *cobra.Command
	stun, turn, bind       []string
	turnUser, turnPassword string
}

func addServerFlags(cmd *cobra.Command) *roomFlags {
	r, f := &roomFlags{cmd: cmd}, cmd.Flags()
	f.StringVar(&r.Server, "server", cmp.Or(os.Getenv("RETICK_SERVER"), DefaultServer), "the server, as `HOST:PORT` or a URL; $RETICK_SERVER sets the default")
	f.StringVar(&r.Fingerprint, "fingerprint", "", "trust only the server that printed this `HEX` as it started")
	f.StringVar(&r.Credential, "credential", "", "the `TEXT` by which a server that asks knows this player; $RETICK_CREDENTIAL sets the default")
	f.StringVar(&r.Mode, "mode", "", "the `NAME` of a way to play the game, for queues and the list of rooms")
	return r
}

// addPlayerFlags is addRoomFlags, with all that a player may ask for.
func addPlayerFlags(cmd *cobra.Command) *roomFlags {
	r, f := addRoomFlags(cmd), cmd.Flags()
	f.StringVar(&r.Code, "code", "", "join the room that has this `CODE`")
	f.BoolVar(&r.Queue, "queue", false, "play with anyone who wants the same game, mode and players")
	cmd.MarkFlagsMutuallyExclusive("room", "code", "queue")
	f.IntVar(&r.MinPlayers, "min-players", 0, "let a new room start with `N` players, once all are ready")
	f.BoolVar(&r.Ready, "ready", false, "be ready to start before the room is full")
	f.BoolVar(&r.Watch, "watch", false, "be a spectator")
	f.StringVar(&r.Name, "name", "", "the `NAME` by which others see this player")
	return r
}

func addRoomFlags(cmd *cobra.Command) *roomFlags {
	r, f := addServerFlags(cmd), cmd.Flags()
	f.StringVar(&r.Room, "room", "default", "the `NAME` of the room")
	f.StringVar(&r.Password, "password", "", "the room's `PASSWORD`; $RETICK_PASSWORD sets the default")
	f.BoolVar(&r.Listed, "listed", false, "show a new room in the list")
	f.StringVar((*string)(&r.Via), "via", string(lobby.WebRTC), "the `PATH` to other peers: webrtc, quic, websocket or turn")
	cli.Offer(cmd, "via", lobby.WebRTC, lobby.QUIC, lobby.WebSocket, lobby.TURN)
	f.StringArrayVar(&r.stun, "stun", nil, "another STUN server, as a `URL` such as stun:example.org:3478")
	f.StringArrayVar(&r.turn, "turn", nil, "another TURN server, as a `URL` such as turn:example.org:3478")
	f.StringVar(&r.turnUser, "turn-user", "", "the `NAME` to give that TURN server")
	f.StringVar(&r.turnPassword, "turn-password", "", "its `PASSWORD`; $RETICK_TURN_PASSWORD sets the default")
	f.StringArrayVar(&r.bind, "bind", nil, "have WebRTC use only this local `ADDRESS`; may be repeated")
	return r
}

func (r *roomFlags) config(players int) (lobby.Config, error) {
	c := r.Config
	c.Credential, c.Waiting = cmp.Or(c.Credential, os.Getenv("RETICK_CREDENTIAL")), r.announce
	if !c.Queue {
		c.Password = cmp.Or(c.Password, os.Getenv("RETICK_PASSWORD"))
	}
	if c.Via = lobby.Via(typed.Name(string(c.Via))); !slices.Contains([]lobby.Via{"", lobby.WebRTC, lobby.QUIC, lobby.WebSocket, lobby.TURN}, c.Via) {
		return c, fmt.Errorf("--via wants webrtc, quic, websocket or turn, not %q", r.Via)
	}
	if err := cmp.Or(
		cli.Refuse(r.cmd, c.Via == lobby.QUIC || c.Via == lobby.WebSocket, "is for WebRTC, and does nothing with --via "+string(c.Via), "stun", "turn"),
		cli.Refuse(r.cmd, len(r.turn) == 0, "is for another TURN server: give --turn URL too", "turn-user", "turn-password"),
	); err != nil {
		return c, err
	}
	if c.Code == "" && r.cmd.Flags().Changed("code") {
		return c, errors.New("--code wants a room's code, and is empty")
	}
	if c.Code == "" || r.cmd.Flags().Changed("players") {
		c.Players = players
	}
	if c.Code != "" || c.Queue {
		c.Room = ""
	}
	for _, url := range r.stun {
		c.RTC.ICEServers = append(c.RTC.ICEServers, rtc.ICEServer{URL: url})
	}
	for _, url := range r.turn {
		password := cmp.Or(r.turnPassword, os.Getenv("RETICK_TURN_PASSWORD"))
		c.RTC.ICEServers = append(c.RTC.ICEServers, rtc.ICEServer{URL: url, Username: r.turnUser, Password: password})
	}
	for _, text := range r.bind {
		address, err := netip.ParseAddr(text)
		if err != nil {
			return c, fmt.Errorf("--bind wants an IP address, such as 127.0.0.1, not %q", text)
		}
		c.RTC.Bind = append(c.RTC.Bind, address)
	}
	return c, nil
}

func (r *roomFlags) announce(g lobby.Gathering) {
	if g.Players == 1 { // it is hosted
		if len(g.Occupants) == 0 {
			fmt.Fprintf(r.cmd.ErrOrStderr(), "room %q has no host yet\n", g.Room)
		}
		return
	}
	if g.Code == "" {
		fmt.Fprintf(r.cmd.ErrOrStderr(), "the queue has %d of %d players\n", len(g.Occupants), g.Players)
		return
	}
	fmt.Fprintf(r.cmd.ErrOrStderr(), "room %q has %d of %d players; its code is %s\n", g.Room, len(g.Occupants), g.Players, g.Code)
}
