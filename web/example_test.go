//go:build !js

package web_test

import (
	"fmt"
	"io/fs"

	"github.com/retick/retick/web"
)

// A build of your own can take the JavaScript API from here. Its program for js/wasm is one line:
//
//	func main() { web.Main(pong.Game) }
func ExampleSite() {
	api, err := fs.Stat(web.Site(), "retick.js")
	fmt.Println(api.Name(), err)
	// Output: retick.js <nil>
}
