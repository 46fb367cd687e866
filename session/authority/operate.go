package authority

import (
	"fmt"
	"slices"
)

// These are for a client whose link the server has taken for an operator's. Any other gets ErrDenied.

// Kick asks for a player to be put out. It may come back.
func (c *Client) Kick(id PlayerID, reason string, done func(error)) error {
	return c.ask(request{Verb: doKick, Player: id, Name: reason}, done)
}

// Mute asks for a player's calls to be refused while it stays, or allowed again.
func (c *Client) Mute(id PlayerID, mute bool, done func(error)) error {
	if mute {
		return c.ask(request{Verb: doMute, Player: id}, done)
	}
	return c.ask(request{Verb: doUnmute, Player: id}, done)
}

// Announce asks for everyone to be told a text of up to 1,000 bytes.
func (c *Client) Announce(text string, done func(error)) error {
	return c.ask(request{Verb: doAnnounce, Name: text}, done)
}

// Export returns the room's persistent objects as JSON. It needs no operator, but only an observer
// knows which objects of the scene have been destroyed. It is indented, unless their variables
// take more than 256 KiB.
func (c *Client) Export() ([]byte, error) {
	a := archive{Game: c.game, Objects: slices.Clone(c.buried)}
	indent, valueBytes := "  ", 0
	for _, o := range c.objects {
		if o.kind == Persistent {
			a.Objects, valueBytes = append(a.Objects, o.record), valueBytes+o.record.Variables.size()
		}
	}
	if valueBytes > maxIndented {
		indent = ""
	}
	return a.encode(indent), c.ready()
}

// Import asks for the objects of an export to be added, with their ids, or for them to replace the
// persistent ones. It is all or nothing: an id or a key that the room has is refused.
func (c *Client) Import(data []byte, replace bool, done func(error)) error {
	if len(data) > MaxArchive {
		return refuse(ErrLimit, "the archive has %d MiB, and may have %d", len(data)>>20, MaxArchive>>20)
	}
	a, err := parseArchive(data)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	if a.Objects == nil {
		return refuse(ErrInvalid, `it has no list of "objects"`)
	}
	last := request{Verb: doImport}
	if replace {
		last.Verb = doReplace
	}
	return c.upload(archive{Game: a.Game, Objects: a.Objects}.encode(""), last, done)
}

// Clear asks for the room's persistent objects to be removed, and the scene to start anew.
func (c *Client) Clear(done func(error)) error { return c.Import(archive{}.encode(""), true, done) }

// upload sends each part once the last has been answered, and then a request.
func (c *Client) upload(data []byte, last request, done func(error)) error {
	if len(data) == 0 {
		return c.ask(last, done)
	}
	size := min(len(data), 4*partBytes)
	return c.ask(request{Verb: doUpload, Data: data[:size]}, func(err error) {
		if err == nil {
			err = c.upload(data[size:], last, done)
		}
		if err != nil && done != nil {
			done(err)
		} else if err != nil {
			c.emit(Event{Kind: Refused, Err: err})
		}
	})
}
