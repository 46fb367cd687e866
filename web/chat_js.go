package web

import (
	"fmt"
	"syscall/js"
	"unicode/utf8"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer/message"
)

// maxChatLength is in characters. Of more than maxRemarks in one update, the rest are dropped.
const maxChatLength, maxRemarks = 200, 16

type chatText struct{ Text string }

var (
	chatMessages = message.NewLibrary("retick/chat")
	chatLine     = message.Register[chatText](chatMessages, 1, message.Client)
)

// A remark is a line of chat as a page hears it.
type remark struct {
	Seat int    `json:"seat"` // -1 for a spectator
	Text string `json:"text"`
}

func (m *match) say(args []js.Value) error {
	text := args[0].String()
	if length := utf8.RuneCountInString(text); length > maxChatLength {
		return fmt.Errorf("a line of chat has up to %d characters, not %d", maxChatLength, length)
	}
	_ = chatLine.Send(m.Messages, message.Everyone, chatText{text}) // a peer that is backed up misses it
	return nil
}

func (m *match) hear(from int, line chatText) {
	if len(m.heard) < maxRemarks {
		m.heard = append(m.heard, remark{max(from, -1), signal.Printable(fmt.Sprintf("%.*s", maxChatLength, line.Text))})
	}
}

// chat returns the remarks since the last call, or nothing if there were none.
func (m *match) chat([]js.Value) (js.Value, error) {
	heard := m.heard
	if m.heard = nil; heard == nil {
		return js.Undefined(), nil
	}
	return toJSON(heard)
}
