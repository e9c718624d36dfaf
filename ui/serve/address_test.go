package serve

import (
	"net"
	"net/netip"
	"testing"
	"time"
)

func TestWhereARoomMayListen(t *testing.T) {
	for _, test := range []struct {
		config Config
		want   string
	}{
		{Config{}, "127.0.0.1:23234"},
		{Config{Public: true}, "127.0.0.1:23234"},
		{Config{Listen: "[::1]:22"}, "[::1]:22"},
		{Config{Listen: ":22", Public: true}, ":22"},
		{Config{Listen: ":22", Passphrase: "word"}, ":22"},
	} {
		a, err := newAuth(test.config)
		if err != nil {
			t.Fatal(err)
		}
		if address, err := a.address(test.config); err != nil || address.String() != test.want {
			t.Errorf("%+v: got %v and %v, want %s", test.config, address, err, test.want)
		}
	}
}

func TestWrongPassphrasesAreForgotten(t *testing.T) {
	at := func(ip string) netip.Addr { return addressOf(&net.TCPAddr{IP: net.ParseIP(ip), Port: 1}) }
	all, now := newAddresses(DefaultLimits()), time.Now()
	for range wrongBurst {
		if !all.mayGuess(at("2001:db8::1"), now) {
			t.Fatal("a class that mistypes is refused")
		}
		all.countWrong(at("2001:db8::1"), now)
	}
	if all.mayGuess(at("2001:db8::2"), now) {
		t.Error("another address of the same machine may go on guessing")
	}
	if !all.mayGuess(at("2001:db8:1::1"), now) || !all.mayGuess(at("2001:db8::1"), now.Add(wrongPace)) {
		t.Error("another network, or a later try, is refused")
	}
	if remote, local := all.mostConnections(at("192.0.2.1")), all.mostConnections(at("::1")); remote != 192 || local != 256 {
		t.Errorf("an address may have %d connections, and loopback %d", remote, local)
	}
}
