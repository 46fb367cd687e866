package reconcile_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
)

// policies take a client down its different paths.
var policies = [...]reconcile.Policy{{}, {Sees: owns, Secrets: []string{"vault"}}, {Predicts: owns, Tolerance: fixed.One()}}

const scriptFrames = 40

// scripts returns what a host and its client receive in a short match.
func scripts(f *testing.F, policy *reconcile.Policy) (toHost, toClient []byte) {
	network := simnet.New(1)
	a, b := network.Pair(simnet.Conditions{})
	atHost, atClient := &mutate.Tap{Link: a}, &mutate.Tap{Link: b}
	host, err := reconcile.NewHost(newWorld(f, slide, 2, 7), reconcile.HostConfig{Policy: policy, Bots: true, Interval: 3, LastFrame: scriptFrames})
	require.NoError(f, err)
	require.NoError(f, host.Admit(atHost, reconcile.AnySeat))
	c, err := reconcile.NewClient(newWorld(f, slide, 2, 0), atClient, reconcile.ClientConfig{Policy: policy, Name: "Ann", Token: 5})
	require.NoError(f, err)
	for tick := range scriptFrames + 10 {
		if pushes.Set(c.Input(), push{Force: int8(tick/4%3 - 1)}); tick == scriptFrames/2 {
			require.NoError(f, notes.Send(c.Input(), note{[]byte("hello")}))
		}
		network.AdvanceTo(network.Now() + tickLength)
		host.Tick()
		c.Tick()
	}
	require.Equal(f, session.Finished, c.Status())
	return atHost.Script(), atClient.Script()
}

// forgiving is slide, but for a note without words, which that takes for a fault of its own.
var forgiving = &sim.Game{Rules: rules, Start: slide.Start, Bot: slide.Bot, Systems: []sim.System{func(f *sim.Frame) {
	for _, n := range notes.All(f) {
		if len(n.Words) == 0 {
			return
		}
	}
	move(f)
}}}

// FuzzHost has a host read a client, beside an honest one who must come to no harm.
func FuzzHost(f *testing.F) {
	for i := range policies[:2] {
		script, _ := scripts(f, &policies[i])
		for _, input := range mutate.Of(50, script) {
			f.Add(uint8(i), input)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, script []byte) {
		policy, network := &policies[which%2], simnet.New(1)
		host, err := reconcile.NewHost(newWorld(t, forgiving, 2, 7), reconcile.HostConfig{Policy: policy, LastFrame: scriptFrames})
		require.NoError(t, err)
		a, b := network.Pair(simnet.Conditions{})
		honest, err := reconcile.NewClient(newWorld(t, forgiving, 2, 0), b, reconcile.ClientConfig{Policy: policy})
		require.NoError(t, err)
		require.NoError(t, errors.Join(host.Admit(a, 1), host.Admit(mutate.Play(script), reconcile.AnySeat)))
		require.Less(t, allocs.Bytes(func() {
			for range scriptFrames + 10 {
				network.AdvanceTo(network.Now() + tickLength)
				host.Tick()
				honest.Tick()
			}
		}), uint64(16<<20+64*len(script)))

		require.Equal(t, session.Finished, honest.Status(), honest.Err())
		require.Zero(t, honest.Stats().Malformed+int64(honest.Stats().Repairs))
		_, want := host.Final()
		if _, got := honest.Final(); !honest.Filtered() {
			require.Equal(t, want, got)
		}
	})
}

// FuzzClient has a client read a host. The welcome is apart, since its manifest is most of a script.
func FuzzClient(f *testing.F) {
	var welcomes [len(policies)][]byte
	const terms = 8 // bytes before the manifest, with that of the script
	var manifest []byte
	for i := range policies {
		_, script := scripts(f, &policies[i])
		packets := mutate.Split(script)
		welcomes[i], manifest = packets[0][:terms], packets[0][terms:]
		for _, input := range mutate.Of(50, mutate.Join(packets[1:]...)) {
			f.Add(uint8(i), welcomes[i], input)
		}
	}
	require.EqualValues(f, '{', manifest[0])
	f.Fuzz(func(t *testing.T, which uint8, welcome, script []byte) {
		world, link := newWorld(t, forgiving, 2, 0), mutate.Play(mutate.Join(slices.Concat(welcome, manifest), script))
		c, err := reconcile.NewClient(world, link, reconcile.ClientConfig{Policy: &policies[int(which)%len(policies)], Timeout: time.Second / 4})
		require.NoError(t, err)
		for ticks, final := 0, 0; !c.Done() && ticks < 10*scriptFrames; ticks++ {
			pushes.Set(c.Input(), push{Force: 1})
			c.Tick()
			frame, _ := c.Final()
			require.GreaterOrEqual(t, frame, final, "what is final stays so")
			final = frame
			require.LessOrEqual(t, c.Stats().Lead, reconcile.MaxLead)
		}
		switch frame, hash := c.Final(); c.Status() {
		case session.Finished:
			require.Equal(t, frame, world.Frame())
			require.Equal(t, hash, liveHash(t, world))
		case session.Dropped:
			require.Error(t, c.Err())
			require.False(t, strings.ContainsFunc(c.Err().Error(), unicode.IsControl), "%q", c.Err())
		}
	})
}
