package serve

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"log"
	"net"
	"os"

	"github.com/charmbracelet/ssh"
	gossh "golang.org/x/crypto/ssh"

	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// presenterUser is the login that asks to present. With a name of its own, a
// presenter can also join as a guest, and guests of an open room need no key.
const presenterUser = "presenter"

// An auth decides who may log in, and whether as a guest or a presenter.
type auth struct {
	guests, presenters keySet
	passphrase         string
	log                *log.Logger
}

func newAuth(config Config) (*auth, error) {
	a := &auth{passphrase: config.Passphrase, log: config.Log}
	var err error
	if a.guests, err = readKeys(config.AuthorizedKeys, config.Log); err != nil {
		return nil, err
	}
	if a.presenters, err = readKeys(config.PresenterKeys, config.Log); err != nil {
		return nil, err
	}
	if config.Public && !a.admitsAnyone() {
		return nil, errors.New("--public admits anyone, so it cannot go with keys or a passphrase")
	}
	return a, nil
}

func (a *auth) admitsAnyone() bool { return len(a.guests) == 0 && a.passphrase == "" }

// address resolves where to listen, and refuses to open a room to a network by
// accident.
func (a *auth) address(config Config) (*net.TCPAddr, error) {
	listen := cmp.Or(config.Listen, defaultListen)
	address, err := net.ResolveTCPAddr("tcp", listen)
	if err != nil {
		return nil, fmt.Errorf("--listen takes HOST:PORT: %w", err)
	}
	if !address.IP.IsLoopback() && a.admitsAnyone() && !config.Public {
		return nil, fmt.Errorf("other machines could reach %s, so give --authorized-keys, a passphrase or --public", listen)
	}
	return address, nil
}

func (a *auth) policy() string {
	switch {
	case a.admitsAnyone():
		return "to anyone who can reach it"
	case a.passphrase == "":
		return "to the authorized keys"
	case len(a.guests) == 0:
		return "to those who know the passphrase"
	}
	return "to the authorized keys and those who know the passphrase"
}

func (a *auth) install(server *ssh.Server) error {
	server.PublicKeyHandler = func(ctx ssh.Context, key ssh.PublicKey) bool {
		return a.presenters.has(key) || !a.presenterOnly(ctx.User()) && a.guests.has(key)
	}
	if a.passphrase != "" {
		server.PasswordHandler = a.tryPassphrase
	}
	server.ServerConfigCallback = func(ssh.Context) *gossh.ServerConfig {
		return &gossh.ServerConfig{
			// An agent may offer many keys before the passphrase is asked for.
			MaxAuthTries: 32,
			NoClientAuth: a.admitsAnyone(),
			NoClientAuthCallback: func(conn gossh.ConnMetadata) (*gossh.Permissions, error) {
				if a.presenterOnly(conn.User()) {
					return nil, errors.New("a presenter needs a key")
				}
				return &gossh.Permissions{}, nil
			},
		}
	}
	return nil
}

// presenterOnly reports whether only a presenter's key may log in as the user.
func (a *auth) presenterOnly(user string) bool { return user == presenterUser && len(a.presenters) > 0 }

func (a *auth) tryPassphrase(ctx ssh.Context, typed string) bool {
	conn := connectionOf(ctx)
	// Hashes are of one length, so the comparison gives away no length either.
	got, want := sha256.Sum256([]byte(typed)), sha256.Sum256([]byte(a.passphrase))
	if conn.wrongPassphrases < passphraseTries && !a.presenterOnly(ctx.User()) && subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
		return true
	}
	if conn.wrongPassphrases++; conn.wrongPassphrases == passphraseTries {
		conn.close()
	}
	a.log.Printf("wrong passphrase from %s", ctx.RemoteAddr())
	return false
}

// role looks at the key after the login, when it has been proven. A key that
// was only offered is not the session's.
func (a *auth) role(session ssh.Session) room.Role {
	if session.User() == presenterUser && a.presenters.has(session.PublicKey()) {
		return room.Presenter
	}
	return room.Guest
}

// A keySet holds public keys in their wire form.
type keySet map[string]bool

func (set keySet) has(key ssh.PublicKey) bool { return key != nil && set[string(key.Marshal())] }

// readKeys reads a file in the authorized_keys format. It skips a line
// that is malformed, and one with options, which it could not honour.
func readKeys(file string, log *log.Logger) (keySet, error) {
	set := keySet{}
	if file == "" {
		return set, nil
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the keys: %w", err)
	}
	for i, line := range bytes.Split(text, []byte("\n")) {
		if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
			continue
		}
		switch key, _, options, _, err := gossh.ParseAuthorizedKey(line); {
		case err != nil:
			log.Printf("%s:%d is passed over: it is not a public key", file, i+1)
		case len(options) > 0:
			log.Printf("%s:%d is passed over: key options are not supported", file, i+1)
		default:
			set[string(key.Marshal())] = true
		}
	}
	if len(set) == 0 {
		return nil, fmt.Errorf("there is no usable public key in %s", file)
	}
	return set, nil
}
