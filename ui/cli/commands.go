package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v3"
)

// commands lists the commands, in the order of --help. One that needs more than a row has a file of its name.
func (c *call) commands() []command {
	return []command{
		envsCommand(c),
		showCommand(c),
		{
			name: "why", argument: "ADDRESS", summary: "Trace a value to the lines that set it, or say why a block has no instance",
			examples: []string{`why 'google_compute_disk.data["a"].size' -var-file=prod.tfvars`, "why module.bastion"},
			answer:   func(ctx context.Context, q *query) error { return q.out.Why(ctx, q.snapshot, q.argument) },
		},
		usesCommand(),
		{
			name: "layers", summary: "List the layers in order, and what each one changes",
			examples: []string{"layers -var-file=common.tfvars -var-file=prod.tfvars"},
			answer:   func(ctx context.Context, q *query) error { return q.out.Layers(ctx, q.project, q.snapshot) },
		},
		{
			name: "steps", argument: "ADDRESS", summary: "Show how a block's or a value's keys are produced, one iteration a line",
			examples: []string{"steps local.volumes -var-file=prod.tfvars", `steps 'aws_security_group.web["a"].ingress'`},
			answer:   func(ctx context.Context, q *query) error { return q.out.Steps(ctx, q.snapshot, q.argument) },
		},
		renderCommand(),
		disksCommand(),
		{
			name: "unknowns", summary: "Rank what cannot be known offline, with the --assume for each",
			examples: []string{"unknowns", `unknowns --assume 'data.aws_region.*.name="eu-west-1"'`},
			answer:   func(ctx context.Context, q *query) error { return q.out.Unknowns(ctx, q.snapshot) },
		},
		evalCommand(),
		findCommand(),
		diffCommand(),
		matrixCommand(c),
		c.ofOrdinaryPlans(reviewCommand(c)),
		setCommand(c),
		logCommand(c),
		checkCommand(c),
		getCommand(c),
		demoCommand(c),
		serveCommand(c),
	}
}

// A command has answer or run; with both, run is open to guests. It is made anew for each command line, so its flags can set local variables.
type command struct {
	name, summary, moreHelp string
	// argument names what follows the command in its usage. A query with none takes the module's folder there.
	argument string
	examples []string
	// The command's own flags. One that names a file or reveals a secret belongs in hostFlags, which SSH guests lack.
	hostFlags, guestFlags []flag
	// answer makes the command a query: it gets one loaded module, only reads, and is open to SSH guests.
	answer func(context.Context, *query) error
	// answerAll gives a query the flag --all, and answers for every environment below the folder.
	answerAll func(context.Context, *query) error
	// loadsItself leaves query.project and query.snapshot nil, for an answer that loads and evaluates more than one.
	loadsItself bool
	// run is for a command that finds its own modules or writes files.
	run func(ctx context.Context, args []string) error
}

func (c *call) hostRoot() *urfave.Command {
	return &urfave.Command{
		Name:      "tfpeel",
		Usage:     "See where every Terraform value comes from, in every environment, without a plan",
		UsageText: "tfpeel [DIR] [flags]\ntfpeel COMMAND [flags]",
		Description: examples([]string{
			"demo", "infra -var-file=common.tfvars -var-file=prod.tfvars",
			`why 'aws_instance.web["a"].instance_type' -var-file=prod.tfvars`, "matrix", "check --all --strict",
		}),
		Version:               programVersion(),
		Flags:                 slices.Concat(c.guestFlags(), c.hostFlags(), c.planFlags(), []flag{c.tourFlag(), c.baseFlag()}),
		Action:                c.explore,
		EnableShellCompletion: true,
		ConfigureShellCompletionCommand: func(completion *urfave.Command) {
			completion.Hidden, completion.Usage = false, "Print the completion script for bash, zsh, fish or pwsh"
		},
	}
}

func (c *call) guestRoot() *urfave.Command {
	return &urfave.Command{
		Name: "tfpeel", Usage: "Ask about a served module", UsageText: "ssh HOST MODULE COMMAND [flags]", Flags: c.guestFlags(),
		Action: func(ctx context.Context, cmd *urfave.Command) error {
			if cmd.Args().Present() {
				return fmt.Errorf("there is no command %q here; try --help", cmd.Args().First())
			}
			return c.runQuery(ctx, showCommand(c), nil)
		},
	}
}

// completionFlag ends a command line that a shell wants completed.
const completionFlag = "--generate-shell-completion"

// run adds to a root the commands that the caller may use, and carries out a command line.
func (c *call) run(ctx context.Context, root *urfave.Command, args []string) error {
	rows := c.commands()
	named := slices.IndexFunc(rows, func(row command) bool { return len(args) > 0 && row.name == args[0] })
	if named >= 0 && !c.isGuest() { // the library takes milliseconds to set up all of them
		rows = rows[named : named+1]
		root.EnableShellCompletion, root.ConfigureShellCompletionCommand = args[len(args)-1] == completionFlag, nil
	}
	for _, row := range rows {
		if row.answer != nil || !c.isGuest() {
			root.Commands = append(root.Commands, c.subcommand(row))
		}
	}
	root.Writer, root.ErrWriter = c.stdout, c.stderr
	root.OnUsageError = func(_ context.Context, cmd *urfave.Command, err error, _ bool) error {
		return fmt.Errorf("%w\nSee '%s --help'", err, cmd.FullName())
	}
	// Left to itself, the library would exit the process.
	root.ExitErrHandler = func(context.Context, *urfave.Command, error) {}
	return root.Run(ctx, append([]string{root.Name}, args...))
}

func (c *call) subcommand(row command) *urfave.Command {
	argument, flags := cmp.Or(row.argument, "[DIR]"), slices.Concat(row.hostFlags, row.guestFlags)
	if row.answerAll != nil {
		flags = append(flags, switchFlag("all", "ask every environment at or below the folder", &c.all))
	}
	if c.isGuest() {
		argument, flags = row.argument, row.guestFlags
	}
	return &urfave.Command{
		Name: row.name, Usage: row.summary, Flags: flags, HideHelpCommand: true,
		UsageText:   strings.TrimSpace("tfpeel "+row.name+" "+argument) + " [flags]",
		Description: examples(row.examples) + row.moreHelp,
		Action: func(ctx context.Context, cmd *urfave.Command) error {
			if row.run != nil {
				return row.run(ctx, cmd.Args().Slice())
			}
			return c.runQuery(ctx, row, cmd.Args().Slice())
		},
	}
}

func examples(lines []string) string {
	return "Examples:\n  tfpeel " + strings.Join(lines, "\n  tfpeel ")
}

// atMostOne gives the only argument, or nothing if there is none.
func atMostOne(args []string) (string, error) {
	if len(args) > 1 {
		return "", fmt.Errorf("unexpected argument %q after %q", args[1], args[0])
	}
	return cmp.Or(args...), nil
}
