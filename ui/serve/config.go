// Package serve offers the explorer and the read-only commands over SSH. It is
// what runs "tfpeel serve", which docs/workshops.md describes; its
// configuration holds types that only this module can make.
package serve

import (
	"context"
	"io"
	"log"
	"time"

	"github.com/tfpeel/tfpeel/ui/internal/host"
)

// Config describes a server.
type Config struct {
	// Listen is HOST:PORT. It is port 23234 on loopback if empty.
	Listen string
	// HostKey is the private key's file, which is made if it is missing.
	HostKey string
	// AuthorizedKeys and PresenterKeys name files of public keys.
	AuthorizedKeys, PresenterKeys string
	// Passphrase, if set, admits those who know it.
	Passphrase string
	// Public lets in anyone, with no key or passphrase: on any address, and to the modules of Folders.
	Public bool

	// Entries are the modules. Each, and each of its environments, is loaded once for all guests, who get its
	// engine.Project.Guarded copy, without its Host.
	Entries []host.Entry
	// Find, if set, gives the Entries afresh for a reload.
	Find func(context.Context) ([]host.Entry, error)
	// Folders, if set, hold the modules. The server then reloads when a file changes, and shows the first one's commit.
	Folders []string
	// Layer is the one that a guest's explorer opens on. Nil means the last.
	Layer *int
	// Answer runs a guest's command line on a module, and gives the exit status.
	Answer func(ctx context.Context, entry host.Entry, args []string, stdout, stderr io.Writer) int

	Limits Limits
	Log    *log.Logger
}

// Limits bound what guests can take. All must be positive, unless they say what zero means.
type Limits struct {
	// Guests is the most connections, and also the most programs.
	Guests int
	// PerAddress is the most connections from one address. Zero means three quarters of Guests, or all for loopback.
	PerAddress int
	// MemoryMiB is the live heap at which guests' evaluations are refused. Zero means the default.
	MemoryMiB int
	// InputBytes is the most that one explorer is sent.
	InputBytes int
	// Idle is the longest with no key pressed while nobody presents.
	Idle time.Duration
	// Visit is the longest that a connection lasts.
	Visit time.Duration
	// Work is the longest for one evaluation or command.
	Work time.Duration
	// Stall is the longest that a connection may run no program, its login
	// included, or leave a write unread.
	Stall time.Duration
}

// DefaultLimits suit a day's workshop in a large room.
func DefaultLimits() Limits {
	return Limits{
		Guests: 256, InputBytes: 1 << 20, Idle: 30 * time.Minute, Visit: 8 * time.Hour, Work: 10 * time.Second, Stall: time.Minute,
		MemoryMiB: 1024,
	}
}

// The limits that nobody needs to change.
const (
	programsPerConnection = 4
	passphraseTries       = 3
	requestBytes          = 8 << 10
	widestWindow          = 500
	tallestWindow         = 200
	// spareSeats are connections past the limits, on which a presenter gets in and anyone else is told why not.
	spareSeats = 16
	// spareLoginTime is how long such a connection has to say who it is.
	spareLoginTime = 20 * time.Second
	// keyCheckTime is how soon a removed key ends a visit.
	keyCheckTime = 2 * time.Second
	// goodbyeTime is how long a program that is being ended has to send its last message.
	goodbyeTime = 3 * time.Second
	// hangUpTime is how long a client has to close its connection after that.
	hangUpTime = 250 * time.Millisecond
)
