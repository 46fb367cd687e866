package rtc

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// maxCandidates is how many addresses each side may offer. More are ignored.
const maxCandidates = 100

// A negotiation is the exchange of signals that opens a path.
type negotiation struct {
	path    *path
	signals *exchange
	awaited SignalKind // the description that the peer owes

	described bool     // it has come
	peerKey   string   // the fingerprint in it
	local     int      // how many candidates we have offered
	remote    []string // the peer's, which may overtake its description
	said      []Signal
}

func (n *negotiation) begin(ctx context.Context) error {
	if n.awaited == KindOffer {
		return nil
	}
	return n.describe(ctx, KindOffer)
}

func (n *negotiation) say(kind SignalKind, text string) {
	s := Signal{kind.about(n.path.number), text}
	n.said = append(n.said, s)
	n.signals.send(s)
}

// repeat says everything again, and returns how many bytes that was.
func (n *negotiation) repeat() (size int) {
	for _, s := range n.said {
		n.signals.send(s)
		size += len(s.Text)
	}
	return size
}

// describe sends our offer or answer. Candidates follow as they are found,
// because waiting for the last can take half a minute.
func (n *negotiation) describe(ctx context.Context, kind SignalKind) error {
	description, err := n.path.describe(ctx, kind)
	if err != nil {
		return fmt.Errorf("making an %s: %w", kind, err)
	}
	n.say(kind, description)
	return nil
}

// trickle sends one of our candidates. An empty one means that there are no more.
func (n *negotiation) trickle(candidate string) {
	if candidate != "" && n.local < maxCandidates {
		n.local++
		n.say(KindCandidate, candidate)
	}
}

func (n *negotiation) handle(ctx context.Context, kind SignalKind, text string) error {
	switch {
	case kind == n.awaited && !n.described:
		return n.accept(ctx, text)
	case kind != KindCandidate:
		return fmt.Errorf("the peer sent an unexpected %.20q signal; one side must offer and the other answer", kind)
	case text == "", len(n.remote) == maxCandidates, slices.Contains(n.remote, text):
		return nil
	}
	n.remote = append(n.remote, text)
	if !n.described {
		return nil
	}
	return n.addCandidates(ctx, text)
}

func (n *negotiation) accept(ctx context.Context, description string) error {
	if err := n.path.accept(ctx, n.awaited, description); err != nil {
		return fmt.Errorf("the peer's %s is not usable: %w", n.awaited, err)
	}
	n.described, n.peerKey = true, fingerprint(description)
	if n.awaited == KindOffer {
		if err := n.describe(ctx, KindAnswer); err != nil {
			return err
		}
	}
	return n.addCandidates(ctx, n.remote...)
}

func (n *negotiation) addCandidates(ctx context.Context, candidates ...string) error {
	for _, candidate := range candidates {
		if err := n.path.addCandidate(ctx, candidate); err != nil {
			return fmt.Errorf("the peer's candidate is not usable: %w", err)
		}
	}
	return nil
}

// fingerprint returns all that a description says of its sender's key.
func fingerprint(description string) string {
	var all strings.Builder
	for line := range strings.Lines(strings.ToLower(description)) {
		if strings.Contains(line, "fingerprint") {
			all.WriteString(line)
		}
	}
	return all.String()
}
