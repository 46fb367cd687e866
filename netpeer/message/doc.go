// Package message sends typed messages beside a match's inputs: chat, ready checks, and
// whatever else the simulation must not depend on.
//
// One line declares a message, and says who may handle it:
//
//	var (
//		Messages = message.NewRegistry()
//		Chat     = message.Register[ChatLine](Messages, 1, message.Client)
//	)
//
// A [Hub] is one peer's end. Package play makes one for a match, and otherwise [Hub.Attach] or
// [Hub.Share] gives it links. Handlers run inside [Hub.Dispatch], on the caller's goroutine.
//
//	Chat.Handle(hub, func(from int, line ChatLine) { ... })
//	err := Chat.Send(hub, message.Everyone, ChatLine{Text: "good game"})
//
// To test a handler, give it a message with [Type.Deliver]. That needs no link.
//
// A message holds booleans, numbers, strings, and arrays, slices and structs of those. A type
// that implements encoding.BinaryAppender or BinaryMarshaler, and BinaryUnmarshaler, is
// encoded by those methods, whether it is the message or one of its fields.
package message
