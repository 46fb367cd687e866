package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/retick/retick/netpeer/rtc"
	"github.com/retick/retick/play"
)

// A site is the settings of the page that an invitation leads to, from its retick.json.
type site struct {
	Server, Game string
	Setup        [][2]string // of that game: a path and a value each
	ICEServers   []rtc.ICEServer
}

// follow sets the flags that were not given from an invitation, whose keys have the same names.
func follow(invitation string, flags *pflag.FlagSet) (site, error) {
	link, err := url.Parse(invitation)
	if err != nil || link.Host == "" || link.Query().Get("room") == "" {
		return site{}, fmt.Errorf("%q is not an invitation, which looks like http://HOST:PORT/?room=NAME", invitation)
	}
	folder := link.ResolveReference(&url.URL{Path: "."})
	s, query := fetchSite(folder), link.Query()
	query.Set("server", cmp.Or(s.Server, folder.String()))
	query.Set("game", cmp.Or(query.Get("game"), s.Game))
	for _, key := range []string{"server", "room", "game", "model", "players", "name", "bot", "watch", "fill", "frames", "recover", "delay"} {
		if value := query.Get(key); value != "" && !flags.Changed(key) && flags.Set(key, value) != nil {
			return s, fmt.Errorf("the link cannot have %s=%.20q", key, value)
		}
	}
	return s, nil
}

// fetchSite returns no settings if there are none to be had. If the server is down, joining says so.
func fetchSite(folder *url.URL) (s site) {
	response, err := (&http.Client{Timeout: 3 * time.Second}).Get(folder.JoinPath("retick.json").String())
	if err != nil {
		return s
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&s) != nil {
		return site{}
	}
	return s
}

func (s site) apply(c *play.Config) error {
	c.Room.RTC.ICEServers = append(c.Room.RTC.ICEServers, s.ICEServers...)
	if c.World.Setup = c.Game.DefaultSetup(); c.World.Setup.Type == nil || !strings.EqualFold(s.Game, c.Game.Name()) {
		return nil
	}
	for _, field := range s.Setup {
		if err := c.World.Setup.Set(field[0], field[1]); err != nil {
			return fmt.Errorf("the site's setup: %w", err)
		}
	}
	return nil
}
