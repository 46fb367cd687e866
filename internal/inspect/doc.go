// Package inspect reads logs, desync reports, saves and snapshots without their game.
//
// [Open] reads a file. [Inspect] describes one, and [Diff] compares two. Either result
// can be had as text, as JSON or as a page of HTML. All three are bounded, and hold no
// text that a terminal or a browser would act on.
package inspect
