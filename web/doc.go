// Package web runs games in a browser. It has two halves: a program for js/wasm, which [Main]
// starts, and the page and JavaScript API that load that program, which [Site] returns.
//
// The harness's demo command builds and serves both, so most games never import this package.
package web
