//go:build !js

package web_test

import (
	"flag"
	"reflect"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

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
		firefoxOffers, firefoxAnswers, aTabIsRelayedToANativePeer, tabsChat, aTabAndANativePeerJoinAHost, theDemoSwitchesToAHostOfItsOwn,
		peopleMeetInThePlazaAndLeaveTheirCubes,
		aHiddenTabKeepsUp, aReloadedTabGetsItsSeatBack, aPageThatGoesAwayKeepsItsSeat, aFrozenTabRejoins, twoTabsThatReloadTogetherMeetAgain,
		keysAGamepadAndTouchesMoveThePlayer, guestsReplaceBotsAndWatch, theSlidersWorsenTheLink, aPlantedDesyncIsDiagnosed, aReplaySeeks,
		theAPISendsCommandsAndNamesMistakes, anExportIsSmallAndCanBeServed, aGameOfOnesOwnHasItsOwnPage, aMakersMistakesAreNamed,
		aFullRoomOffersToWatch, anotherVersionIsRefused, noServerIsNamed, noPathIsNamed,
		aLastPlayerIsToldOfTheSilence, aSpectatorWaitsForTheNextMatch, aBadAddressTakesNoSeat, namesStayText,
	} {
		_, name, _ := strings.Cut(runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name(), "web_test.")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, room{t, retick, server, name})
		})
	}
}

// BenchmarkWorstFrame runs that of physics in the browser. It fails if that misses its target.
func BenchmarkWorstFrame(b *testing.B) {
	output := browser.RunTests(b, "../sim/physics", "-test.run=^$", "-test.bench=WorstFrame", "-test.benchtime=1x")
	figure := regexp.MustCompile(`([\d.]+) ns/op`).FindStringSubmatch(output)
	require.NotNil(b, figure, output)
	took, err := strconv.ParseFloat(figure[1], 64)
	require.NoError(b, err)
	b.ReportMetric(took, "ns/op")
}
