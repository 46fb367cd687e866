// Package sheet holds the inputs of a match as CSV, for people and spreadsheets.
// docs/csv.md describes the file.
//
// [Encode] makes one from a log, and needs no game. To play one, [Read] it, make a
// world of its [Match] and [Sheet.Setup], and give the world's manifest to
// [Sheet.Steps].
package sheet

// The limits of a sheet.
const (
	MaxBytes  = 128 << 20
	MaxFrames = 10_000_000

	maxRows         = 4 << 20
	maxHeadRows     = 1 << 16 // above the header
	maxColumns      = 1 << 14 // as in a spreadsheet
	maxCellBytes    = 256 << 10
	maxCommandBytes = 1 << 30 // in all the rows together
)

// The columns that are no field of the input.
const (
	frameColumn    = "frame"
	seatColumn     = "seat"
	presentColumn  = "present"
	commandsColumn = "commands"
)

// The keys above the header.
const (
	gameKey       = "game"
	playersKey    = "players"
	seedKey       = "seed"
	framesKey     = "frames"
	finishedKey   = "finished"
	snapshotKey   = "from_snapshot"
	recoveriesKey = "recoveries"
	setupKey      = "setup"
	assetKey      = "asset"
)
