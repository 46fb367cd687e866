package traversal

import (
	"net"
	"net/netip"
	"slices"
)

// inward are the ranges, beside those that netip knows, that lead into a network or can be made to.
var inward = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"), // carriers' NAT, and some clouds' services
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("::/96"),
	netip.MustParsePrefix("64:ff9b::/32"), // these three hold an address of IPv4
	netip.MustParsePrefix("2001::/32"),
	netip.MustParsePrefix("2002::/16"),
	netip.MustParsePrefix("fec0::/10"),
}

// mayReach reports whether a relay may send to any port of an address.
func (s *Server) mayReach(a netip.Addr) bool {
	if s.ToPrivate {
		return a.IsGlobalUnicast() || a.IsLoopback() || a.IsLinkLocalUnicast()
	}
	return a.IsGlobalUnicast() && !a.IsPrivate() && a != s.Public && !slices.Contains(s.own, a) &&
		!slices.ContainsFunc(inward, func(p netip.Prefix) bool { return p.Contains(a) })
}

func ownAddresses() (own []netip.Addr) {
	addresses, _ := net.InterfaceAddrs() // then it has none that we know of
	for _, a := range addresses {
		if subnet, err := netip.ParsePrefix(a.String()); err == nil {
			own = append(own, subnet.Addr())
		}
	}
	return own
}

// bestOf guesses the address at which others reach this machine.
func bestOf(own []netip.Addr) netip.Addr {
	best := netip.AddrFrom4([4]byte{127, 0, 0, 1})
	for _, a := range own {
		if a.Is4() && a.IsGlobalUnicast() && (best.IsLoopback() || best.IsPrivate() && !a.IsPrivate()) {
			best = a
		}
	}
	return best
}
