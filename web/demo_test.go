//go:build !js

package web_test

import (
	"flag"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/retick/retick/internal/browser"
)

var firefox = flag.Bool("firefox", false, "also play a match in firefox-esr")

func TestMain(m *testing.M) { browser.Main(m) }

// TestTheDemo runs the real command, and gives each of these a room of it.
func TestTheDemo(t *testing.T) {
	browser.Open(t) // or skip
	retick := build(t, "../cmd/retick")
	server := retick.start(t, "demo", "--listen", "127.0.0.1:0").result().Listen

	for _, test := range []func(*testing.T, room){
		aBrowserOffersToANativePeer, aNativePeerOffersToABrowser, twoBrowsersPlay, twoBrowsersAndTwoNativePeersPlay,
		firefoxOffers, firefoxAnswers,
		aHiddenTabKeepsUp, aReloadedTabGetsItsSeatBack, aFrozenTabRejoins,
		keysAGamepadAndTouchesMoveThePlayer, guestsReplaceBotsAndWatch, theSlidersWorsenTheLink, aPlantedDesyncIsDiagnosed, aReplaySeeks,
		theAPISendsCommandsAndNamesMistakes, anExportIsSmallAndCanBeServed, aGameOfOnesOwnHasItsOwnPage,
		aFullRoomOffersToWatch, anotherVersionIsRefused, noServerIsNamed, noPathIsNamed, namesStayText,
	} {
		_, name, _ := strings.Cut(runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name(), "web_test.")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, room{t, retick, server, name})
		})
	}
}
