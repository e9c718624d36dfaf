package serve

import (
	"maps"
	"net"
	"net/netip"
	"sync"
	"time"
)

// An address may send wrongBurst wrong passphrases at once, which a class makes by mistyping, and then one every wrongPace.
const (
	wrongBurst = 60
	wrongPace  = 10 * time.Second
)

// addressOf gives a client's address. For IPv6 it is the /64, all of which one machine may use.
func addressOf(remote net.Addr) netip.Addr {
	parsed, _ := netip.ParseAddrPort(remote.String()) // The listener is TCP.
	address := parsed.Addr().Unmap()
	if address.Is4() || address.IsLoopback() {
		return address
	}
	return netip.PrefixFrom(address, 64).Masked().Addr()
}

// addresses counts what each address takes.
type addresses struct {
	limits Limits

	mu          sync.Mutex
	connections map[netip.Addr]int
	// forgottenAt is when all of an address's wrong passphrases will have ceased to count.
	forgottenAt map[netip.Addr]time.Time
}

func newAddresses(limits Limits) *addresses {
	return &addresses{limits: limits, connections: map[netip.Addr]int{}, forgottenAt: map[netip.Addr]time.Time{}}
}

func (a *addresses) mostConnections(address netip.Addr) int {
	switch {
	case a.limits.PerAddress > 0:
		return a.limits.PerAddress
	case address.IsLoopback(): // Behind a tunnel or a proxy, this is everyone.
		return a.limits.Guests
	}
	return a.limits.Guests - a.limits.Guests/4
}

// connect counts a connection until disconnect, and gives how many the address has over its limit.
func (a *addresses) connect(address netip.Addr) (over int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.connections[address]++
	return a.connections[address] - a.mostConnections(address)
}

func (a *addresses) disconnect(address netip.Addr) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.connections[address]--; a.connections[address] == 0 {
		delete(a.connections, address)
	}
}

func (a *addresses) mayGuess(address netip.Addr, now time.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.forgottenAt[address].Sub(now) <= (wrongBurst-1)*wrongPace
}

func (a *addresses) countWrong(address netip.Addr, now time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.forgottenAt, func(_ netip.Addr, at time.Time) bool { return at.Before(now) })
	at, known := a.forgottenAt[address]
	if !known {
		at = now
	}
	a.forgottenAt[address] = at.Add(wrongPace)
}
