//go:build !js

package web

import (
	"embed"
	"fmt"
	"io/fs"
	"os"

	"github.com/retick/retick/sim"
)

//go:embed site
var files embed.FS

// Site returns the page, and the JavaScript API in retick.js. They expect three more files beside
// them: the program as game.wasm, the wasm_exec.js of the Go that built it, and retick.json.
func Site() fs.FS {
	site, _ := fs.Sub(files, "site") // the name is valid
	return site
}

// Main offers the games to the page that loaded the program, and never returns. The first is
// the default. Outside a browser it says how to get there, and exits.
func Main(...*sim.Game) {
	fmt.Fprintln(os.Stderr, "this program is for a browser: the demo command builds and serves it")
	os.Exit(2)
}
