package funcs

import (
	"errors"
	"math/big"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// A network is an address range in CIDR form.
type network struct {
	start  *big.Int
	length int // of the prefix, in bits
	width  int // of an address: 32 or 128
}

var errNotCIDR = errors.New("the prefix must be in CIDR notation, such as 10.0.0.0/16")

func parseNetwork(s string) (network, error) {
	host, suffix, _ := strings.Cut(s, "/")
	ip, ok := parseAddress(host)
	length, err := strconv.ParseUint(suffix, 10, 8)
	if !ok || err != nil || int(length) > 8*len(ip) {
		return network{}, errNotCIDR
	}
	n := network{length: int(length), width: 8 * len(ip)}
	n.start = new(big.Int).SetBytes(ip.Mask(net.CIDRMask(n.length, n.width)))
	return n, nil
}

// parseAddress allows leading zeros, as Terraform does and Go no longer does.
func parseAddress(s string) (net.IP, bool) {
	var trimmed []byte
	fieldStart := true
	for i, c := range []byte(s) {
		if fieldStart && c == '0' && i+1 < len(s) && s[i+1] != '.' && s[i+1] != ':' {
			continue
		}
		trimmed = append(trimmed, c)
		fieldStart = c == '.' || c == ':'
	}
	addr, err := netip.ParseAddr(string(trimmed))
	return addr.AsSlice(), err == nil && addr.Zone() == ""
}

// size is the number of addresses.
func (n network) size() *big.Int {
	return new(big.Int).Lsh(big.NewInt(1), uint(n.width-n.length))
}

func (n network) last() *big.Int {
	last := n.size()
	return last.Add(last, n.start).Sub(last, big.NewInt(1))
}

// address writes a number that fits as an address of the network's family.
func (n network) address(number *big.Int) net.IP {
	return number.FillBytes(make([]byte, n.width/8))
}

func (n network) ipNet() *net.IPNet {
	return &net.IPNet{IP: n.address(n.start), Mask: net.CIDRMask(n.length, n.width)}
}
