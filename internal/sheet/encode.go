package sheet

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
)

// Options adjust what Encode writes.
type Options struct {
	// EveryFrame writes a row for each frame and seat, changed or not.
	EveryFrame bool
}

// Encode returns a log's match and inputs as CSV, and the number of rows below the
// header. It holds no state: not a log's first, nor those of its recoveries.
func Encode(log *replay.Log, options Options) (data []byte, rows int, err error) {
	var text bytes.Buffer
	out := csv.NewWriter(&text)
	fields := inputFields(log.Manifest.Input)
	if err := out.WriteAll(append(headOf(log), nil, headerOf(fields))); err != nil {
		return nil, 0, err
	}

	before := make([]input.Seat, log.Manifest.Players)
	for step, err := range log.Steps(log.First) {
		if err != nil {
			return nil, 0, err
		}
		for i := range step.Seats {
			seat := &step.Seats[i]
			same := seat.Present == before[i].Present && bytes.Equal(seat.Input, before[i].Input) && len(seat.Commands) == 0
			if same && step.Frame > log.First && !options.EveryFrame {
				continue
			}
			before[i].CopyFrom(seat)
			if err := out.Write(rowOf(log, fields, step.Frame, i, seat)); err != nil {
				return nil, 0, err
			}
			if rows++; rows > maxRows || text.Len() > MaxBytes {
				return nil, 0, fmt.Errorf("at frame %d the sheet outgrows its limit of %d rows and %d bytes", step.Frame, maxRows, MaxBytes)
			}
		}
	}
	out.Flush()
	if data = text.Bytes(); slices.ContainsFunc(data, func(b byte) bool { return b >= utf8.RuneSelf }) {
		data = append([]byte("\ufeff"), data...) // or Excel would not read it as UTF-8
	}
	return data, rows, out.Error()
}

// headOf returns the rows above the header.
func headOf(log *replay.Log) [][]string {
	m := log.Manifest
	head := [][]string{
		{gameKey, spell(m.Game)},
		{playersKey, strconv.Itoa(m.Players)},
		{seedKey, guardNumber(strconv.FormatUint(m.Seed, 10))},
		{framesKey, strconv.Itoa(log.Last)},
	}
	if !log.Finished {
		head = append(head, []string{finishedKey, "false"})
	}
	if log.Options().FromSnapshot {
		head = append(head, []string{snapshotKey, strconv.Itoa(log.First)})
	}
	if len(log.Recoveries) > 0 {
		head = append(head, []string{recoveriesKey, strconv.Itoa(len(log.Recoveries))})
	}
	for _, f := range setupFields(m.Setup, false) {
		head = append(head, []string{spell(f.name), formatValue(f.typ, f.in(m.Setup.Data))})
	}
	for _, asset := range m.Assets {
		head = append(head, []string{spell(assetKey + "." + asset.Name), formatHash(asset.Hash)})
	}
	return head
}

// formatHash begins with a word, lest a spreadsheet read 12e45 as a number.
func formatHash(hash uint64) string { return fmt.Sprintf("hash %016x", hash) }

func headerOf(fields []field) []string {
	header := []string{frameColumn, seatColumn, presentColumn}
	for _, f := range fields {
		header = append(header, spell(f.name))
	}
	return append(header, commandsColumn)
}

func rowOf(log *replay.Log, fields []field, frame, number int, seat *input.Seat) []string {
	row := []string{strconv.Itoa(frame), strconv.Itoa(number), strconv.FormatBool(seat.Present)}
	for _, f := range fields {
		cell := ""
		if seat.Present {
			cell = formatValue(f.typ, f.in(seat.Input))
		}
		row = append(row, cell)
	}
	return append(row, formatCommands(log.Manifest.Commands, seat))
}
