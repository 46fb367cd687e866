//go:build js

// Command wasm is the example games in a browser, as `retick demo` builds and serves them.
package main

import (
	"github.com/retick/retick/examples"
	"github.com/retick/retick/web"
)

func main() { web.Main(examples.Games()...) }
