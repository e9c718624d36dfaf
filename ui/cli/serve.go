package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	urfave "github.com/urfave/cli/v3"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host"
	"github.com/tfpeel/tfpeel/ui/internal/host/catalog"
	"github.com/tfpeel/tfpeel/ui/serve"
)

const passphraseVariable = "TFPEEL_PASSPHRASE"

// serveSettings holds what was typed for the serve command.
type serveSettings struct {
	config         serve.Config
	passphraseFile string
	present        bool
}

func serveCommand(c *call) command {
	s := &serveSettings{config: serve.Config{Limits: serve.DefaultLimits()}}
	limits := &s.config.Limits
	timeFlag := func(name, usage string, into *time.Duration) flag {
		return &urfave.DurationFlag{Name: name, Usage: usage, Value: *into, Destination: into}
	}
	return command{
		name: "serve", argument: "[DIR...]", summary: "Serve the explorer over SSH, on the samples or on your modules",
		examples: []string{
			"serve", "serve --listen :23234 --passphrase-file room.txt --present",
			"serve infra -var-file=prod.tfvars --listen :23234 --authorized-keys team.keys",
		},
		hostFlags: []flag{
			textFlag("listen", "listen on `HOST:PORT` (default: 127.0.0.1:23234)", &s.config.Listen),
			textFlag("authorized-keys", "admit the public keys in `FILE`", &s.config.AuthorizedKeys),
			textFlag("passphrase-file", "admit those who know the passphrase in `FILE`, or else in $"+passphraseVariable,
				&s.passphraseFile),
			switchFlag("public", "admit anyone, on any address", &s.config.Public),
			textFlag("host-key", "keep the host key in `FILE` (default: in your configuration folder)", &s.config.HostKey),
			switchFlag("present", "present from this terminal", &s.present),
			textFlag("presenter-key", "let the public keys in `FILE` present, as the user presenter", &s.config.PresenterKeys),
			c.tourFlag(),
			&urfave.IntFlag{
				Name: "max-guests", Usage: "hold at most `N` connections, and as many programs",
				Value: limits.Guests, Destination: &limits.Guests,
			},
			&urfave.IntFlag{
				Name: "max-per-address", Usage: "hold at most `N` connections from one address",
				DefaultText: "3/4 of --max-guests", Destination: &limits.PerAddress,
			},
			&urfave.IntFlag{
				Name: "max-memory", Usage: "refuse guests' evaluations as live memory nears this many `MIB`",
				Value: limits.MemoryMiB, Destination: &limits.MemoryMiB,
			},
			timeFlag("idle-timeout", "end a visit after this `TIME` with no key and no presenter", &limits.Idle),
			timeFlag("max-time", "end any visit after this `TIME`", &limits.Visit),
			timeFlag("work-timeout", "give up a guest's evaluation after this `TIME`", &limits.Work),
		},
		run: func(ctx context.Context, dirs []string) error { return c.serve(ctx, s, dirs) },
	}
}

func (c *call) serve(ctx context.Context, s *serveSettings, dirs []string) error {
	c.withoutEnvironment, c.leavesMachine, c.options.Peers = true, true, &engine.Peers{}
	c.options.Served = &engine.ServedRoots{}
	config, err := c.serverConfig(ctx, s, dirs)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	server, err := serve.Listen(ctx, config)
	if err != nil {
		return err
	}
	defer collectRarely(config.Limits.MemoryMiB)()
	if !s.present { // For a presenter it means that the terminal has closed.
		defer reloadOnHangUp(ctx, server)()
	}
	fmt.Fprint(c.stdout, server.Invitation())
	if len(dirs) > 0 && len(terraformEnvironment()) > 0 {
		fmt.Fprintln(c.stdout, "TF_* variables are not applied, since guests would see them. Use flags instead.")
	}
	if !s.present {
		return server.Serve(ctx)
	}
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx) }()
	err = c.runExplorer(ctx, server.Presenter())
	stop()
	return errors.Join(err, <-served)
}

// collectRarely trades memory for fewer garbage collections, during which a full room's keys wait. The
// process stays within twice the guests' budget. The user's own GOGC or GOMEMLIMIT wins.
func collectRarely(budgetMiB int) (restore func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	percent, limit := debug.SetGCPercent(400), debug.SetMemoryLimit(int64(max(2*budgetMiB, 512))<<20)
	return func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}
}

func reloadOnHangUp(ctx context.Context, server *serve.Server) (stop func()) {
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	go func() {
		for range hangUps {
			server.Reload(ctx)
		}
	}()
	return func() {
		signal.Stop(hangUps)
		close(hangUps)
	}
}

func (c *call) serverConfig(ctx context.Context, s *serveSettings, dirs []string) (_ serve.Config, err error) {
	config := s.config
	config.Answer, config.Layer = c.answerGuest, c.layer
	config.Log = log.New(c.stderr, "", log.LstdFlags)
	c.serverLog = config.Log
	if s.present {
		if !c.interactive() {
			return config, errors.New("--present needs a terminal")
		}
		if terminal(c.stderr) != nil {
			config.Log.SetOutput(io.Discard) // It would draw over the explorer.
		}
	}
	if config.HostKey == "" {
		dir, err := os.UserConfigDir()
		if err != nil {
			return config, fmt.Errorf("there is no folder for the host key, so give --host-key: %w", err)
		}
		config.HostKey = filepath.Join(dir, "tfpeel", "host_ed25519")
	}
	if config.Passphrase, err = s.passphrase(); err != nil {
		return config, err
	}
	switch {
	case len(dirs) == 0 && c.chdir != "":
		dirs = []string{""}
	case len(dirs) == 0 && c.tour != "":
		dirs = []string{filepath.Dir(c.tour)}
	}
	for _, dir := range dirs {
		place, err := c.findFolder(dir)
		if err != nil {
			return config, err
		}
		config.Folders = append(config.Folders, place.path)
	}
	config.Find = func(ctx context.Context) ([]host.Entry, error) { return c.servedEntries(ctx, dirs) }
	config.Entries, err = config.Find(ctx)
	return config, err
}

func (s *serveSettings) passphrase() (string, error) {
	if s.passphraseFile == "" {
		return os.Getenv(passphraseVariable), nil
	}
	text, err := os.ReadFile(s.passphraseFile)
	if err != nil {
		return "", fmt.Errorf("cannot read the passphrase: %w", err)
	}
	passphrase := strings.TrimSpace(string(text))
	if passphrase == "" {
		return "", fmt.Errorf("the passphrase in %s is empty", s.passphraseFile)
	}
	return passphrase, nil
}

func (c *call) servedEntries(ctx context.Context, dirs []string) ([]host.Entry, error) {
	switch {
	case len(dirs) == 0:
		return catalog.Samples(c.options)
	case len(dirs) > 1 && c.tour != "":
		return nil, errors.New("--tour goes with one folder")
	}
	var entries []host.Entry
	for _, dir := range dirs {
		place, found, err := c.entriesAt(ctx, dir)
		if err == nil {
			found, err = c.withTourBeside(ctx, place, found)
		}
		if err != nil {
			return nil, err
		}
		for _, entry := range found {
			name := entry.Name
			for n := 2; slices.ContainsFunc(entries, func(other host.Entry) bool { return other.Name == entry.Name }); n++ {
				entry.Name = fmt.Sprintf("%s-%d", name, n)
			}
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// entriesAt offers the module in a folder, or else the root modules below it, with their environments.
func (c *call) entriesAt(ctx context.Context, dir string) (folder, []host.Entry, error) {
	place, entry, err := c.openFolder(ctx, dir)
	if err != nil {
		return place, nil, err
	}
	r := c.repositoryIn(place)
	if err := r.CheckName(ctx, c.environment); err != nil {
		return place, nil, err
	}
	if entry.Tour == nil {
		offer, err := r.CompleteOffer(ctx, c.environment)
		if err != nil || len(offer.Environments) > 0 {
			return place, c.entriesOf(r, offer.Named(c.environment)), cmp.Or(err, offer.Mistakes)
		}
	}
	project, err := entry.Open()
	if errors.Is(err, engine.ErrNoModule) && c.tour == "" {
		if below := c.rootsBelow(place, "."); len(below) > 0 {
			return place, below, nil
		}
	}
	if err != nil {
		return place, nil, place.withAdvice(err)
	}
	return place, []host.Entry{preloaded(entry, project)}, nil
}

// answerGuest runs an SSH guest's command line on a served module.
func (c *call) answerGuest(ctx context.Context, entry host.Entry, args []string, stdout, stderr io.Writer) int {
	project, err := entry.Open()
	guest := &call{stdout: stdout, stderr: stderr, guestProject: project, serverLog: c.serverLog}
	if guest.servedEnvironments = entry.Environments; err == nil {
		err = guest.run(ctx, guest.guestRoot(), args)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("this takes longer than the server allows")
	}
	return guest.exitStatus(err)
}

// openServed gives one of a served module's environments, or for "" the module itself.
func (c *call) openServed(environment string) (*engine.Project, error) {
	if environment == "" {
		return c.guestProject, nil
	}
	var names []string
	for _, e := range c.servedEnvironments {
		if names = append(names, e.Name); e.Name == environment {
			return e.Open()
		}
	}
	if len(names) == 0 {
		return nil, errors.New("this module is served with no environments")
	}
	return nil, fmt.Errorf("there is no environment %q here, only %s", environment, model.Some(names, 30))
}
