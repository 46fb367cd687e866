//go:build !linux

package browser

import "errors"

func isolate() error { return errors.New("only Linux has network namespaces") }
