//go:build !retick_checked

package fixed

// checked is a constant so that the compiler drops every check before it
// decides what to inline.
const checked = false
