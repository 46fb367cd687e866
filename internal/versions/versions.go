// Package versions numbers all that one build of retick hands to another. A reader takes every
// version up to its own, and peers must have the same protocols.
package versions

// Results is the latest version of the engine's results that a game can choose.
const Results = 1

// The stored formats, which docs/formats.md describes.
const (
	Snapshot = 1
	Save     = 1
	Log      = 1
	Report   = 1
	Objects  = 1
)

// The protocols, which docs/protocol.md and docs/signalling.md describe.
const (
	Session    = 1
	Host       = 1
	Messages   = 1
	Signalling = 1
)

// Module is the path of retick's own.
const Module = "github.com/retick/retick"

// Release is set by the linker in a release archive's program, whose commit need not have a tag.
var Release string
