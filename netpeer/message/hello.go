package message

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/retick/retick/internal/versions"
	"github.com/retick/retick/snapshot"
)

// The first byte of what a hub sends. A session leaves these free, in messages and in datagrams.
const (
	markHello   = 0x20 // then JSON
	markMessage = 0x21 // then the index of a registry in the sender's hello, a code, and the body
)

const protocolVersion = versions.Messages

// A hello is the first message on a link.
type hello struct {
	Version    int       `json:"version"`
	Side       Side      `json:"side"`
	Registries []listing `json:"registries"`
}

type listing struct {
	Name    string  `json:"name"`
	Entries []entry `json:"entries"`
}

type entry struct {
	Code      Code   `json:"code"`
	Name      string `json:"name"` // Go's, which need not agree
	HandledBy Side   `json:"handled_by"`
	Shape     string `json:"shape"`
}

func (e *entry) String() string {
	if e == nil {
		return "not registered"
	}
	return fmt.Sprintf("%.300q for %v", e.Name+" "+e.Shape, e.HandledBy)
}

// greet compares a peer's registries with ours. One that only one end has is no mismatch: its
// messages are not for that peer.
func (h *Hub) greet(p *peer, body []byte) error {
	var theirs hello
	if err := json.Unmarshal(body, &theirs); theirs.Version != protocolVersion {
		return fmt.Errorf("%w: the version of typed messages is %d here and %d at the peer", snapshot.ErrMismatch, protocolVersion, theirs.Version)
	} else if err != nil || theirs.Side != Client && theirs.Side != Server || len(theirs.Registries) > maxRegistries {
		return fmt.Errorf("%w: the peer's list of messages does not decode", snapshot.ErrMismatch)
	}
	p.side, p.registries = theirs.Side, make([]*Registry, len(theirs.Registries))
	for i, l := range theirs.Registries {
		ours := slices.IndexFunc(h.hello.Registries, func(own listing) bool { return own.Name == l.Name })
		if ours < 0 {
			continue
		}
		if err := h.hello.Registries[ours].compare(l); err != nil {
			return err
		}
		p.registries[i] = h.registries[ours]
	}
	return nil
}

func (l listing) compare(other listing) error {
	ours, theirs := l.byCode(), other.byCode()
	for _, e := range slices.Concat(l.Entries, other.Entries) {
		if a, b := ours[e.Code], theirs[e.Code]; a == nil || b == nil || a.Shape != b.Shape || a.HandledBy != b.HandledBy {
			return fmt.Errorf("%w: message %d of %s is %v here and %v at the peer", snapshot.ErrMismatch, e.Code, describe(l.Name), a, b)
		}
	}
	return nil
}

func (l listing) byCode() map[Code]*entry {
	entries := map[Code]*entry{}
	for i := range l.Entries {
		entries[l.Entries[i].Code] = &l.Entries[i]
	}
	return entries
}

func describe(registry string) string {
	if registry == "" {
		return "the game"
	}
	return registry
}
