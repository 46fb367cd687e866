package sim

// SkipTo sets the frame, for tests of matches too long to play.
func (w *World) SkipTo(frame int) { w.clock.Edit(0, 1)[0].Frame = int32(frame) }
