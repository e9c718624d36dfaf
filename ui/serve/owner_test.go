package serve

import (
	"net"
	"path/filepath"
	"strings"
	"testing"
)

func TestOwnModulesAreForTheUserWhoServesThem(t *testing.T) {
	if !knowsPeerUsers() {
		t.Skip("this system does not name a peer")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = client.Close() }()
	own := []string{"infra"}
	for name, test := range map[string]struct {
		config              Config
		isOtherUser, getsIn bool
	}{
		"the owner":                {Config{Folders: own}, false, true},
		"another user":             {Config{Folders: own}, true, false},
		"another user, --public":   {Config{Folders: own, Public: true}, true, true},
		"another user, on samples": {Config{}, true, true},
	} {
		a, err := newAuth(test.config)
		if err != nil {
			t.Fatal(err)
		}
		if test.isOtherUser {
			a.owner++
		}
		if got := a.needsNoProof(client.RemoteAddr(), client.LocalAddr()); got != test.getsIn {
			t.Errorf("%s: gets in is %v", name, got)
		}
	}
}

func TestOwnModulesNeedAPassphraseWhereNoPeerIsNamed(t *testing.T) {
	defer func(before []string) { socketTables = before }(socketTables)
	socketTables = []string{filepath.Join(t.TempDir(), "absent")}
	config := Config{Folders: []string{"infra"}, Listen: ":0"}
	a, err := newAuth(config)
	if err != nil || a.passphrase == "" || !strings.Contains(a.policy(), a.passphrase) || a.admitsAnyone() {
		t.Fatalf("got %+v, %v", a, err)
	}
	if _, err := a.address(config); err == nil {
		t.Error("the passphrase that was made up opens the server to other machines")
	}
}
