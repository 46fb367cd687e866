//go:build !js

package field

import (
	"math/rand/v2"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/netpeer/rtc"
)

// A network stands between two peers, like a NAT in front of the near one. Each candidate
// of that peer is replaced by a port that forwards to it, and the far peer's are withheld,
// so no packet can go around.
type network struct {
	t       testing.TB
	address netip.Addr
	delay   time.Duration // each way

	loss    atomic.Int32    // percent, each way
	packets atomic.Int64    // carried, both ways
	ports   atomic.Int32    // how many it has opened
	dead    [2]atomic.Int32 // by direction: the first so many carry nothing
	signals atomic.Int64    // bytes, both ways

	mutex  sync.Mutex
	random *rand.Rand
}

// The directions.
const toNear, toFar = 0, 1

func newNetwork(t testing.TB, address string, delay time.Duration) *network {
	return &network{t: t, address: netip.MustParseAddr(address), delay: delay, random: rand.New(rand.NewPCG(seeds.Add(1), 0))}
}

var seeds atomic.Uint64

func (n *network) config() rtc.Config { return rtc.Config{Bind: []netip.Addr{n.address}} }

// breakPaths kills for good every path that exists. One that is made later works.
func (n *network) breakPaths() {
	n.dead[toNear].Store(n.ports.Load())
	n.dead[toFar].Store(n.ports.Load())
}

var candidateLine = regexp.MustCompile(`a=(candidate|end-of-candidates).*\n`)

// pipes returns the signallers of the near peer and the far one.
func (n *network) pipes() (near, far *pipe) {
	near, far = newPipes()
	forwarded := map[string]string{}
	edit := func(replace func(string) string) func(rtc.Signal) []rtc.Signal {
		return func(s rtc.Signal) []rtc.Signal {
			n.signals.Add(int64(len(s.Kind) + len(s.Text)))
			if s.Text = candidateLine.ReplaceAllString(s.Text, ""); strings.HasPrefix(s.Text, "candidate:") {
				s.Text = replace(s.Text)
			}
			return []rtc.Signal{s}
		}
	}
	far.edit = edit(func(string) string { return "" })
	near.edit = edit(func(candidate string) string {
		if forwarded[candidate] == "" {
			fields := strings.Fields(candidate)
			fields[5] = strconv.Itoa(n.forward(netip.MustParseAddrPort(fields[4] + ":" + fields[5])))
			forwarded[candidate] = strings.Join(fields, " ")
		}
		return forwarded[candidate]
	})
	return near, far
}

type packet struct {
	data []byte
	to   netip.AddrPort
	due  time.Time
}

// forward opens a port between near and whoever else sends to it.
func (n *network) forward(near netip.AddrPort) (port int) {
	socket, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(n.address, 0)))
	if err != nil {
		n.t.Error(err)
		return 0
	}
	n.t.Cleanup(func() { _ = socket.Close() })
	number, underway := n.ports.Add(1), make(chan packet, 4096)
	go func() {
		defer close(underway)
		var far netip.AddrPort
		for buffer := make([]byte, 2048); ; {
			size, from, err := socket.ReadFromUDPAddrPort(buffer)
			if err != nil {
				return
			}
			direction, to := toFar, far
			if from != near {
				direction, to, far = toNear, near, from
			}
			if number > n.dead[direction].Load() && !n.loses() {
				n.packets.Add(1)
				underway <- packet{append([]byte(nil), buffer[:size]...), to, time.Now().Add(n.delay)}
			}
		}
	}()
	go func() {
		for p := range underway {
			time.Sleep(time.Until(p.due))
			_, _ = socket.WriteToUDPAddrPort(p.data, p.to)
		}
	}()
	return socket.LocalAddr().(*net.UDPAddr).Port
}

func (n *network) loses() bool {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.random.Int32N(100) < n.loss.Load()
}
