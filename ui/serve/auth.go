package serve

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"time"

	"github.com/charmbracelet/ssh"
	gossh "golang.org/x/crypto/ssh"

	"github.com/tfpeel/tfpeel/ui/internal/workshop/room"
)

// presenterUser is the login that asks to present. With a name of its own, a
// presenter can also join as a guest, and guests of an open room need no key.
const presenterUser = "presenter"

// An auth decides who may log in, and whether as a guest or a presenter.
type auth struct {
	guests, presenters *keyFile
	addresses          *addresses
	passphrase         string
	log                *log.Logger
	// ownerOnly is set where the user's own modules are served and no flag says who may read them. Only the
	// user with the id owner then gets in, or, where the system does not name a peer, whoever has a passphrase that is made up.
	ownerOnly bool
	owner     int
}

func newAuth(config Config) (*auth, error) {
	a := &auth{passphrase: config.Passphrase, addresses: newAddresses(config.Limits), log: config.Log}
	var err error
	if a.guests, err = openKeys(config.AuthorizedKeys, config.Log); err != nil {
		return nil, err
	}
	if a.presenters, err = openKeys(config.PresenterKeys, config.Log); err != nil {
		return nil, err
	}
	if config.Public && !a.admitsAnyone() {
		return nil, errors.New("--public admits anyone, so it cannot go with keys or a passphrase")
	}
	a.ownerOnly, a.owner = len(config.Folders) > 0 && a.admitsAnyone() && !config.Public, os.Geteuid()
	if a.ownerOnly && !knowsPeerUsers() {
		a.passphrase = rand.Text()
	}
	return a, nil
}

// needsNoProof reports whether a connection gets in with no key or passphrase.
func (a *auth) needsNoProof(own, peer net.Addr) bool {
	return a.admitsAnyone() && (!a.ownerOnly || peerUser(own, peer) == a.owner)
}

func (a *auth) admitsAnyone() bool { return a.guests == nil && a.passphrase == "" }

// address resolves where to listen, and refuses to open a room to a network by
// accident.
func (a *auth) address(config Config) (*net.TCPAddr, error) {
	listen := cmp.Or(config.Listen, defaultListen)
	address, err := net.ResolveTCPAddr("tcp", listen)
	if err != nil {
		return nil, fmt.Errorf("--listen takes HOST:PORT: %w", err)
	}
	if !address.IP.IsLoopback() && (a.admitsAnyone() || a.ownerOnly) && !config.Public {
		return nil, fmt.Errorf("other machines could reach %s, so give --authorized-keys, a passphrase or --public", listen)
	}
	return address, nil
}

func (a *auth) policy() string {
	switch {
	case a.ownerOnly && a.passphrase != "":
		return "to those who know the passphrase " + a.passphrase
	case a.ownerOnly:
		return "to you alone; --public lets in this machine's other users"
	case a.admitsAnyone():
		return "to anyone who can reach it"
	case a.passphrase == "":
		return "to the authorized keys"
	case a.guests == nil:
		return "to those who know the passphrase"
	}
	return "to the authorized keys and those who know the passphrase"
}

func (a *auth) install(server *ssh.Server) error {
	server.PublicKeyHandler = func(ctx ssh.Context, key ssh.PublicKey) bool { return a.nameOf(ctx.User(), key, 0) != "" }
	if a.passphrase != "" {
		server.PasswordHandler = a.tryPassphrase
	}
	server.ServerConfigCallback = func(ctx ssh.Context) *gossh.ServerConfig {
		client := connectionOf(ctx)
		isTurnedAway := func(conn gossh.ConnMetadata) bool { return client.unseated != nil && !a.presenterOnly(conn.User()) }
		return &gossh.ServerConfig{
			BannerCallback: func(conn gossh.ConnMetadata) string {
				switch {
				case isTurnedAway(conn):
					return fmt.Sprintf("tfpeel: %s. Try again later.\n", client.unseated)
				case !a.addresses.mayGuess(client.address, time.Now()):
					return "tfpeel: too many wrong passphrases came from your address. Try again in a minute.\n"
				}
				return ""
			},
			// This follows the banner and each attempt, before its outcome is sent.
			AuthLogCallback: func(conn gossh.ConnMetadata, _ string, _ error) {
				if isTurnedAway(conn) {
					a.log.Printf("turned away %s: %s", conn.RemoteAddr(), client.unseated)
					client.close()
				}
			},
			// An agent may offer many keys before the passphrase is asked for.
			MaxAuthTries: 32,
			NoClientAuth: a.admitsAnyone(),
			NoClientAuthCallback: func(conn gossh.ConnMetadata) (*gossh.Permissions, error) {
				if a.presenterOnly(conn.User()) {
					return nil, errors.New("a presenter needs a key")
				}
				if !a.needsNoProof(conn.LocalAddr(), conn.RemoteAddr()) {
					a.log.Printf("turned away %s: it is another user's", conn.RemoteAddr())
					return nil, errors.New("only the user who started the server gets in")
				}
				return &gossh.Permissions{}, nil
			},
		}
	}
	return nil
}

// presenterOnly reports whether only a presenter's key may log in as the user.
func (a *auth) presenterOnly(user string) bool { return user == presenterUser && a.presenters != nil }

func (a *auth) tryPassphrase(ctx ssh.Context, typed string) bool {
	conn := connectionOf(ctx)
	if !a.addresses.mayGuess(conn.address, time.Now()) {
		a.log.Printf("turned away %s: too many wrong passphrases", ctx.RemoteAddr())
		conn.close()
		return false
	}
	// Hashes are of one length, so the comparison gives away no length either.
	got, want := sha256.Sum256([]byte(typed)), sha256.Sum256([]byte(a.passphrase))
	if conn.wrongPassphrases < passphraseTries && !a.presenterOnly(ctx.User()) && subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
		return true
	}
	a.addresses.countWrong(conn.address, time.Now())
	if conn.wrongPassphrases++; conn.wrongPassphrases == passphraseTries {
		conn.close()
	}
	a.log.Printf("wrong passphrase from %s", ctx.RemoteAddr())
	return false
}

// provenKey is the key that logged in, or nil. One that was only offered is not the connection's.
func provenKey(ctx ssh.Context) ssh.PublicKey {
	key, _ := ctx.Value(ssh.ContextKeyPublicKey).(ssh.PublicKey)
	return key
}

// nameOf describes a key that admits a user, and is "" for any other.
func (a *auth) nameOf(user string, key ssh.PublicKey, maxAge time.Duration) string {
	if name := a.presenters.find(key, maxAge); name != "" || a.presenterOnly(user) {
		return name
	}
	return a.guests.find(key, maxAge)
}

func (a *auth) role(ctx ssh.Context) room.Role {
	if a.presenterOnly(ctx.User()) && provenKey(ctx) != nil {
		return room.Presenter
	}
	return room.Guest
}

// endIfRemoved ends a program once the key that let it in is no longer listed.
func (a *auth) endIfRemoved(p *program) {
	for a.nameOf(p.User(), provenKey(p), keyCheckTime/2) != "" {
		select {
		case <-p.ctx.Done():
			return
		case <-time.After(keyCheckTime):
		}
	}
	p.end(errKeyRemoved)
}
