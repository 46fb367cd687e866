//go:build !retick_offline

package harness

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

const frontPage = "index.html"

// waitingPage reloads the address that was asked for, with its query, until the site replaces it.
const waitingPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="refresh" content="1">
<link rel="icon" href="data:,">
<title>Building · retick</title>
<body style="margin: 35vh 1em 0; background: #0b0e14; color: #e6ebf5; font: 16px system-ui, sans-serif; text-align: center">
<h2>Building the game for browsers</h2>
<p>The first time may take a minute. This page will start it when it is ready.</p>
`

// writeWaitingPages puts one where the site will have its page, and where each app will.
func (d *demo) writeWaitingPages(folder string) error {
	places := []string{folder}
	for _, pkg := range d.apps {
		if name := path.Base(pkg); filepath.IsLocal(name) {
			places = append(places, filepath.Join(folder, name))
		}
	}
	for _, place := range places {
		if err := os.MkdirAll(place, 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(place, frontPage), []byte(waitingPage), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// publish builds the site into a folder that is being served. Its pages come last, so that none
// is loaded before the files that it needs.
func (d *demo) publish(ctx context.Context, folder string) error {
	draft := filepath.Join(folder, ".draft") // the server leaves out what is hidden
	if _, err := d.build(ctx, draft); err != nil {
		return err
	}
	for _, pages := range []bool{false, true} {
		err := fs.WalkDir(os.DirFS(draft), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir():
				err = os.MkdirAll(filepath.Join(folder, name), 0o700)
			case (entry.Name() == frontPage) == pages:
				err = os.Rename(filepath.Join(draft, name), filepath.Join(folder, name))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
