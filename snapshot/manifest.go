package snapshot

import (
	"cmp"
	"encoding/json"
	"fmt"
)

// Limits of a match.
const (
	MaxSeats      = 64
	MaxTickRate   = 1000
	MaxInputBytes = 256
	MaxSetupBytes = 64 << 10

	maxManifestBytes = 900 << 10 // leaves room in one message of a link
)

// A Manifest lists all that must be the same for two runs of a match to agree.
// Peers exchange it in the handshake, and a log begins with it.
type Manifest struct {
	Game     string `json:"game"`
	Version  int    `json:"version"`   // of the game's rules
	Results  int    `json:"results"`   // the version of the engine's results
	TickRate int    `json:"tick_rate"` // steps a second
	Players  int    `json:"players"`
	Seed     uint64 `json:"seed"`

	Input    Value   `json:"input"`              // the type of an input, and its neutral value
	Commands []Field `json:"commands,omitempty"` // numbered in this order
	Setup    Value   `json:"setup,omitzero"`
	Result   *Type   `json:"result,omitempty"` // of a match that ends
	Assets   []Asset `json:"assets,omitempty"`
	Schema   Schema  `json:"schema,omitempty"`
}

// An Asset identifies immutable data outside the state by its content.
type Asset struct {
	Name string `json:"name"`
	Hash uint64 `json:"hash"`
	// Data is the encoded content, where it is at hand. Encode leaves it out.
	Data []byte `json:"-"`
}

// Encode returns the manifest as JSON, or says what is wrong with it.
func (m Manifest) Encode() ([]byte, error) {
	if err := m.validate(); err != nil {
		return nil, fmt.Errorf("the game's manifest: %w", err)
	}
	data, err := json.Marshal(m)
	if len(data) > maxManifestBytes {
		return nil, fmt.Errorf("%w: the game's manifest takes %d bytes, and may take %d", ErrLimit, len(data), maxManifestBytes)
	}
	return data, err
}

// ParseManifest reads what Encode wrote, and checks all of it.
func ParseManifest(data []byte) (Manifest, error) {
	if len(data) > maxManifestBytes {
		return Manifest{}, damaged("a manifest of %d bytes", len(data))
	}
	var m Manifest
	err := json.Unmarshal(data, &m)
	if err == nil {
		err = m.validate()
	}
	if err != nil {
		return Manifest{}, damaged("the manifest: %v", err)
	}
	return m, nil
}

func (m Manifest) validate() error {
	switch {
	case m.TickRate < 1 || m.TickRate > MaxTickRate:
		return fmt.Errorf("the tick rate %d is not from 1 to %d", m.TickRate, MaxTickRate)
	case m.Players < 1 || m.Players > MaxSeats:
		return fmt.Errorf("%d players are not from 1 to %d", m.Players, MaxSeats)
	case len(m.Input.Data) > MaxInputBytes:
		return fmt.Errorf("the input has %d bytes, and may have %d", len(m.Input.Data), MaxInputBytes)
	case len(m.Setup.Data) > MaxSetupBytes:
		return fmt.Errorf("the setup has %d bytes, and may have %d", len(m.Setup.Data), MaxSetupBytes)
	}

	problems := []error{checkName(m.Game), m.Input.validate(), m.Schema.validate()}
	if m.Setup.Type != nil || m.Setup.Data != nil {
		problems = append(problems, m.Setup.validate())
	}
	if m.Result != nil {
		problems = append(problems, m.Result.validatePlain())
	}
	for _, command := range m.Commands {
		problems = append(problems, checkName(command.Name), command.Type.validate())
	}
	for _, asset := range m.Assets {
		problems = append(problems, checkName(asset.Name))
	}
	return cmp.Or(problems...)
}
