//go:build !retick_offline

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/harness"
	"github.com/retick/retick/internal/cli"
	"github.com/retick/retick/internal/typed"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/session/authority"
	"github.com/retick/retick/session/authority/visit"
)

// objectsPatience allows for a room that is on its way to another server.
const objectsPatience = 10 * time.Second

type objectsFlags struct {
	room                                 lobby.Config
	servers, tokenFile, export, restore  string
	kick, mute, unmute, reason, announce string
	clear                                bool
}

func addObjects(root *cobra.Command) {
	cmd := &cobra.Command{
		Use:   "objects",
		Short: "List a shared room; export, import or clear it; kick, mute or announce",
		Long: `List a shared room; export, import or clear it; kick, mute or announce.

Whoever may enter the room may list and export it. The rest needs the server's operator
token: the file operator.token in its --data, or $RETICK_OPERATOR_TOKEN. An export
is written before anything is changed, and the list is of the room afterwards.`,
		Example: "  retick objects --room plaza --export plaza.json\n  retick objects --room plaza --token-file data/operator.token --clear --import plaza.json",
		Args:    cobra.NoArgs,
	}
	o, f := new(objectsFlags), cmd.Flags()
	f.SortFlags = false
	f.StringVar(&o.servers, "server", cmp.Or(os.Getenv("RETICK_SERVER"), harness.DefaultServer), "the server, as `HOST:PORT` or a URL; $RETICK_SERVER sets the default")
	f.StringVar(&o.room.Fingerprint, "fingerprint", "", "trust only the server that printed this `HEX` as it started")
	f.StringVar(&o.room.Room, "room", "default", "the `NAME` of the room")
	f.StringVar(&o.export, "export", "", "write the persistent objects to a new `FILE`, as JSON")
	f.StringVar(&o.tokenFile, "token-file", "", "read the operator token from `FILE`")
	f.StringVar(&o.restore, "import", "", "add the objects in `FILE`; with --clear, in place of the room's")
	f.BoolVar(&o.clear, "clear", false, "remove the persistent objects")
	f.StringVar(&o.kick, "kick", "", "put out the `PLAYER` with this name or id")
	f.StringVar(&o.reason, "reason", "", "the `TEXT` that it is told")
	f.StringVar(&o.mute, "mute", "", "refuse the calls of a `PLAYER`")
	f.StringVar(&o.unmute, "unmute", "", "allow those of a `PLAYER` again")
	f.StringVar(&o.announce, "announce", "", "tell everyone a `TEXT`")
	cli.Complete(cmd, "export", cli.Files(".json"))
	cli.Complete(cmd, "import", cli.Files(".json"))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return o.run(cmd) }
	root.AddCommand(cmd)
}

func (o *objectsFlags) run(cmd *cobra.Command) (err error) {
	// An unset variable of the shell must not leave --clear without its backup, or without its replacement.
	for _, name := range []string{"export", "import"} {
		if f := cmd.Flags().Lookup(name); f.Changed && f.Value.String() == "" {
			return fmt.Errorf("--%s is empty: give the name of a file", name)
		}
	}
	for _, name := range []string{"kick", "mute", "unmute", "announce"} {
		if err := cli.Refuse(cmd, cmd.Flag(name).Value.String() == "", "is empty, and so would do nothing", name); err != nil {
			return err
		}
	}
	if o.reason != "" && o.kick == "" {
		return errors.New("--reason is for --kick")
	}
	o.room.Credential = os.Getenv("RETICK_CREDENTIAL")
	config := visitConfig(o.servers, o.room)
	config.Patience = objectsPatience
	if o.clear || o.restore+o.kick+o.mute+o.unmute+o.announce != "" || o.tokenFile != "" {
		if config.OperatorToken, err = operatorToken(o.tokenFile); err != nil {
			return err
		} else if config.OperatorToken == "" {
			return errors.New("only an operator can change a room: give --token-file, or set $RETICK_OPERATOR_TOKEN")
		}
	}
	var archive []byte
	if o.restore != "" {
		if archive, err = readArchive(o.restore); err != nil {
			return fmt.Errorf("--import: %w", err)
		}
	}

	client, _ := authority.NewClient(authority.ClientConfig{Observe: true}) // nothing in that can be wrong
	v := visit.Start(client, config)
	defer v.Close()
	if err = v.Await(cmd.Context(), client.Connected); err == nil && o.export != "" {
		if err := writeArchive(client, o.export); err != nil {
			return fmt.Errorf("--export: %w", err)
		}
	}
	if err == nil {
		err = o.operate(cmd.Context(), v, client, archive)
	}
	if errors.Is(err, authority.ErrInvalid) || errors.Is(err, lobby.ErrBadName) {
		return err
	}
	return conclude(cmd, listRoom(client, err), err == nil)
}

func readArchive(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	data, err := io.ReadAll(io.LimitReader(file, authority.MaxArchive+1))
	if err != nil || len(data) > authority.MaxArchive { // which the import names
		return data, err
	}
	text, err := typed.Decode(data)
	return []byte(text), err
}

func writeArchive(client *authority.Client, path string) error {
	data, err := client.Export()
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) // an earlier export may be the only copy
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(path) // the error says more
	}
	return err
}

func (o *objectsFlags) operate(ctx context.Context, v *visit.Visit, c *authority.Client, archive []byte) error {
	about := func(who string, ask func(authority.PlayerID, func(error)) error) func(func(error)) error {
		return func(done func(error)) error {
			for p := range c.Players() {
				if strings.EqualFold(p.Name(), who) || strings.EqualFold(p.ID().String(), who) {
					return ask(p.ID(), done)
				}
			}
			return fmt.Errorf("the room has no player %q", who)
		}
	}
	for _, step := range []struct {
		wanted bool
		ask    func(done func(error)) error
	}{
		{o.restore != "", func(done func(error)) error { return o.importArchive(c, archive, done) }},
		{o.restore == "" && o.clear, c.Clear},
		{o.announce != "", func(done func(error)) error { return c.Announce(o.announce, done) }},
		{o.mute != "", about(o.mute, func(id authority.PlayerID, done func(error)) error { return c.Mute(id, true, done) })},
		{o.unmute != "", about(o.unmute, func(id authority.PlayerID, done func(error)) error { return c.Mute(id, false, done) })},
		{o.kick != "", about(o.kick, func(id authority.PlayerID, done func(error)) error { return c.Kick(id, o.reason, done) })},
	} {
		if !step.wanted {
			continue
		}
		var answer error
		if err := step.ask(func(err error) { answer = err }); err != nil {
			return err
		}
		if err := v.Await(ctx, func() bool { return c.Pending() == 0 }); cmp.Or(answer, err) != nil {
			return cmp.Or(answer, err)
		}
	}
	return nil
}

func (o *objectsFlags) importArchive(c *authority.Client, archive []byte, done func(error)) error {
	if err := c.Import(archive, o.clear, done); err != nil {
		return fmt.Errorf("--import %s: %w", o.restore, err)
	}
	return nil
}
