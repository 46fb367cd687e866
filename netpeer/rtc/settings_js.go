package rtc

import (
	"net/netip"

	"github.com/pion/webrtc/v4"
)

// A browser chooses its own addresses, timeouts and congestion control.

func (Config) api() *webrtc.API { return webrtc.NewAPI() }

func checkBind([]netip.Addr) error { return nil }
