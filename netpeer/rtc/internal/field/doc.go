// Package field holds only tests: those of package rtc over bad paths, under whole
// sessions, and in browsers. The files for js/wasm run in a tab, which the others open.
package field
