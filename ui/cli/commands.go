package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v3"
)

// A command is one row of the table below. It has either answer or run.
type command struct {
	name, summary string
	// argument names the one argument that a query needs. A query without one
	// takes the module's folder there.
	argument string
	examples []string
	// flags gives those that only this command takes.
	flags func(*call) []urfave.Flag
	// answer makes the command a query: it gets an evaluated module, only
	// reads, and is open to SSH guests.
	answer func(context.Context, *query) error
	// run is for a command that finds its own modules.
	run func(context.Context, *call, []string) error
}

func commands() []command {
	return []command{
		{
			name: "show", summary: "List every instance and output, with each attribute's origin",
			examples: []string{"show -var-file=prod.tfvars", "show --layer 1 --json"},
			answer:   show,
		},
		{
			name: "why", argument: "ADDRESS", summary: "Trace a value to the lines that set it, or say why a block has no instance",
			examples: []string{`why 'google_compute_disk.data["a"].size' -var-file=prod.tfvars`, "why module.bastion"},
			answer:   why,
		},
		{
			name: "uses", argument: "ADDRESS|FILE:LINE", summary: "List every attribute that an input reaches",
			examples: []string{"uses var.zone", "uses prod.tfvars:12 -var-file=prod.tfvars"},
			answer:   uses,
		},
		{
			name: "layers", summary: "List the layers in order, and what each one changes",
			examples: []string{"layers -var-file=common.tfvars -var-file=prod.tfvars"},
			answer:   layers,
		},
		{
			name: "steps", argument: "ADDRESS", summary: "Show how a block's or a value's keys are produced, one iteration a line",
			examples: []string{"steps local.volumes -var-file=prod.tfvars", `steps 'aws_security_group.web["a"].ingress'`},
			answer:   steps,
		},
		{
			name: "render", argument: "ADDRESS", summary: "Print a string or a template as a file, with ‹address› for what is unknown",
			examples: []string{"render local_file.hosts.content", "render 'aws_instance.web.user_data#1' --state terraform.tfstate"},
			answer:   render,
		},
		{
			name: "disks", summary: "List machines and their disks",
			examples: []string{"disks -var-file=prod.tfvars"},
			answer:   disks,
		},
		{
			name: "unknowns", summary: "Rank what cannot be known offline, with the --assume for each",
			examples: []string{"unknowns", `unknowns --assume 'data.aws_region.*.name="eu-west-1"'`},
			answer:   unknowns,
		},
		{
			name: "eval", argument: "EXPR", summary: "Print the value of an expression",
			examples: []string{"eval 'keys(local.volumes)'", `eval each.value --in 'aws_instance.web["a"]'`},
			flags:    evalFlags, answer: eval,
		},
		{
			name: "diff", summary: "Compare two stacks of layers, or two workspaces",
			examples: []string{"diff --left staging.tfvars --right prod.tfvars", "diff --left-workspace dev --right-workspace prod"},
			flags:    diffFlags, answer: diff,
		},
		{
			name: "check", summary: "Report errors, and the mistakes that Terraform lets through",
			examples: []string{"check --strict -var-file=prod.tfvars", "check --ignore lexical-order --format sarif"},
			flags:    checkFlags, answer: check,
		},
		{
			name: "demo", argument: "[NAME]", summary: "Take a guided tour of a sample",
			examples: []string{"demo", "demo secrets", "demo disks --export my-disks"},
			flags:    demoFlags, run: demo,
		},
		{
			name: "serve", argument: "[DIR...]", summary: "Serve the explorer over SSH, on the samples or on your modules",
			examples: []string{"serve", "serve --listen :23234 --passphrase-file room.txt --present", "serve infra -var-file=prod.tfvars --listen :23234 --authorized-keys team.keys"},
			flags:    serveFlags, run: serveModules,
		},
	}
}

func (c *call) hostRoot() *urfave.Command {
	root := &urfave.Command{
		Name:      "tfpeel",
		Usage:     "Explore a Terraform module layer by layer, offline",
		UsageText: "tfpeel [DIR] [flags]\ntfpeel COMMAND [flags]",
		Description: examples([]string{
			"demo",
			"infra -var-file=common.tfvars -var-file=prod.tfvars",
			`why 'aws_instance.web["a"].instance_type' -var-file=prod.tfvars`,
			"check --strict",
		}),
		Version:               programVersion(),
		Flags:                 slices.Concat(c.queryFlags(), c.hostFlags(), planFlags(), []urfave.Flag{c.tourFlag()}),
		Action:                c.explore,
		EnableShellCompletion: true,
		ConfigureShellCompletionCommand: func(completion *urfave.Command) {
			completion.Hidden, completion.Usage = false, "Print the completion script for bash, zsh, fish or pwsh"
		},
	}
	for _, row := range commands() {
		root.Commands = append(root.Commands, c.subcommand(row))
	}
	return root
}

func (c *call) subcommand(row command) *urfave.Command {
	usage := row.argument
	if usage == "" && c.served == nil {
		usage = "[DIR]"
	}
	sub := &urfave.Command{
		Name:            row.name,
		Usage:           row.summary,
		UsageText:       strings.TrimSpace("tfpeel "+row.name+" "+usage) + " [flags]",
		Description:     examples(row.examples),
		HideHelpCommand: true,
		Action: func(ctx context.Context, cmd *urfave.Command) error {
			if row.run != nil {
				return row.run(ctx, c, cmd.Args().Slice())
			}
			return c.ask(ctx, row, cmd.Args().Slice())
		},
	}
	if row.flags != nil {
		sub.Flags = row.flags(c)
	}
	return sub
}

func examples(lines []string) string {
	return "Examples:\n  tfpeel " + strings.Join(lines, "\n  tfpeel ")
}

// atMostOne gives the only argument, or nothing if there is none.
func atMostOne(args []string) (string, error) {
	switch len(args) {
	case 0:
		return "", nil
	case 1:
		return args[0], nil
	default:
		return "", fmt.Errorf("unexpected argument %q after %q", args[1], args[0])
	}
}
