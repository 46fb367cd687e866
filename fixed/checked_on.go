//go:build retick_checked

package fixed

// checked turns overflow and domain faults into panics.
const checked = true
