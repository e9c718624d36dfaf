package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	urfave "github.com/urfave/cli/v3"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/app"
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

func serveFlags(c *call) []urfave.Flag {
	config, limits := &c.server.config, &c.server.config.Limits
	*limits = serve.DefaultLimits()
	return []urfave.Flag{
		textFlag("listen", "listen on `HOST:PORT` (default: 127.0.0.1:23234)", &config.Listen),
		textFlag("authorized-keys", "admit the public keys in `FILE`", &config.AuthorizedKeys),
		textFlag("passphrase-file", "admit those who know the passphrase in `FILE`, or else in $"+passphraseVariable, &c.server.passphraseFile),
		switchFlag("public", "admit anyone, on any address", &config.Public),
		textFlag("host-key", "keep the host key in `FILE` (default: in your configuration folder)", &config.HostKey),
		switchFlag("present", "present from this terminal", &c.server.present),
		textFlag("presenter-key", "let the public keys in `FILE` present, as the user presenter", &config.PresenterKeys),
		c.tourFlag(),
		&urfave.IntFlag{Name: "max-guests", Usage: "hold at most `N` connections, and as many programs", Value: limits.Guests, Destination: &limits.Guests},
		&urfave.DurationFlag{Name: "idle-timeout", Usage: "end a visit after this `TIME` with no key and no presenter", Value: limits.Idle, Destination: &limits.Idle},
		&urfave.DurationFlag{Name: "max-time", Usage: "end any visit after this `TIME`", Value: limits.Visit, Destination: &limits.Visit},
		&urfave.DurationFlag{Name: "work-timeout", Usage: "give up a guest's evaluation after this `TIME`", Value: limits.Work, Destination: &limits.Work},
	}
}

func serveModules(ctx context.Context, c *call, dirs []string) error {
	c.serving = true
	config, err := c.serverConfig(dirs)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	server, err := serve.Listen(ctx, config)
	if err != nil {
		return err
	}
	fmt.Fprint(c.stdout, server.Invitation())
	if len(dirs) > 0 && len(terraformEnvironment()) > 0 {
		fmt.Fprintln(c.stdout, "TF_* variables are not applied, since guests would see them. Use flags instead.")
	}
	if !c.server.present {
		return server.Serve(ctx)
	}
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx) }()
	err = c.runExplorer(ctx, server.Presenter())
	stop()
	return errors.Join(err, <-served)
}

func (c *call) serverConfig(dirs []string) (_ serve.Config, err error) {
	config := c.server.config
	config.Answer, config.Layer = answerGuest, c.layer
	config.Log = log.New(c.stderr, "", log.LstdFlags)
	if c.server.present {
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
	if config.Passphrase, err = c.server.passphrase(); err != nil {
		return config, err
	}
	config.Entries, err = c.servedEntries(dirs)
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

func (c *call) servedEntries(dirs []string) ([]app.Entry, error) {
	switch {
	case len(dirs) == 0 && c.chdir == "" && c.tour == "":
		return catalog.Samples(c.options)
	case len(dirs) == 0:
		dirs = []string{""}
	case len(dirs) > 1 && c.tour != "":
		return nil, errors.New("--tour goes with one folder")
	}
	var entries []app.Entry
	for _, dir := range dirs {
		found, err := c.entriesAt(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range found {
			name := entry.Name
			for n := 2; slices.ContainsFunc(entries, func(other app.Entry) bool { return other.Name == entry.Name }); n++ {
				entry.Name = fmt.Sprintf("%s-%d", name, n)
			}
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// entriesAt offers the module in a folder, or else the root modules below it.
func (c *call) entriesAt(dir string) ([]app.Entry, error) {
	place, entry, err := c.moduleEntry(dir)
	if err != nil {
		return nil, err
	}
	project, err := entry.Open()
	if errors.Is(err, engine.ErrNoModule) && c.tour == "" {
		if below := c.rootsBelow(place, "."); len(below) > 0 {
			return below, nil
		}
	}
	if err != nil {
		return nil, place.explain(err)
	}
	return []app.Entry{openedOnce(entry, project)}, nil
}

// answerGuest runs a guest's command line. Its tree has only the queries, and
// none of the flags that name a file or reveal a secret.
func answerGuest(ctx context.Context, project *engine.Project, args []string, stdout, stderr io.Writer) int {
	c := &call{stdout: stdout, stderr: stderr, served: project}
	root := &urfave.Command{
		Name:      "tfpeel",
		Usage:     "Ask about a served module",
		UsageText: "ssh HOST MODULE COMMAND [flags]",
		Flags:     c.queryFlags(),
		Action: func(ctx context.Context, cmd *urfave.Command) error {
			if cmd.Args().Present() {
				return fmt.Errorf("there is no command %q here; try --help", cmd.Args().First())
			}
			return c.ask(ctx, command{answer: show}, nil)
		},
	}
	for _, row := range commands() {
		if row.answer != nil {
			root.Commands = append(root.Commands, c.subcommand(row))
		}
	}
	return c.run(ctx, root, args)
}
