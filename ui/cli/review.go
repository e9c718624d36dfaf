package cli

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/host/git"
	"github.com/tfpeel/tfpeel/ui/internal/present"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

// reviewFlags are the review command's own.
type reviewFlags struct {
	base, format, failOn string
	moved, writes        bool
}

func reviewCommand(c *call) command {
	var own reviewFlags
	return command{
		name: "review", summary: "Predict what your edits do to every environment, and name the lines that do it",
		examples: []string{"review", "review --base HEAD --env prod", "review --format markdown --fail-on destroy", "review --moved"},
		hostFlags: []flag{
			textFlag("base", "compare with the git revision `REV`, not the merge base with the default branch", &own.base),
			c.formatFlag(func(format string) { own.format = format }, "text", "markdown", "json", "github"),
			switchFlag("moved", "print only the moved blocks that save re-keyed instances", &own.moved),
			switchFlag("write", "with --moved, add the blocks to their modules", &own.writes),
			parsedFlag("fail-on", "with `destroy`, exit with 1 for a destroy or a replacement, and with 4 if one cannot be ruled out", func(typed string) error {
				if own.failOn = typed; typed != "destroy" {
					return errors.New("expected destroy")
				}
				return nil
			}),
		},
		run: func(ctx context.Context, args []string) error {
			dir, err := atMostOne(args)
			if err != nil {
				return err
			}
			if own.writes && !own.moved {
				return errors.New("review takes --write only with --moved")
			}
			return c.review(ctx, dir, own)
		},
	}
}

func (c *call) review(ctx context.Context, dir string, own reviewFlags) (err error) {
	if c.layer != nil || c.options.Plan != "" {
		return errors.New("review compares whole environments, so it takes neither --layer nor --plan")
	}
	place, err := c.findFolder(dir)
	if err != nil {
		return err
	}
	checkout, err := git.Open(ctx, place.path)
	if err != nil {
		return err
	}
	base, err := checkout.Base(ctx, own.base)
	if err != nil {
		return err
	}
	options := c.loadOptions(place)
	options.HideEnv = !options.ShowSensitive
	sides, err := checkout.Sides(ctx, base.Commit, place.namedBy(options))
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(sides.Close(), err) }()
	head := engine.Open(sides.Head, options)
	if own.writes {
		patch, err := head.Moves(ctx, head.At(sides.Base), c.environment, sides.Edits())
		if err != nil {
			return place.withAdvice(err)
		}
		c.json = c.json || own.format == "json"
		shown := present.Patch{Patch: patch, Dir: options.Dir}
		return cmp.Or(c.finishPatch(place, shown, true, "No instance is re-keyed."), reviewStatus(shown.Effects(), own))
	}
	all, err := head.Review(ctx, head.At(sides.Base), c.environment, sides.Edits())
	if err != nil {
		return place.withAdvice(err)
	}
	answer := present.Review{
		Commit: base.Commit, Base: base.Name, Dir: options.Dir, Environments: all.Environments, Files: all.Files, Unsearched: all.Unsearched,
	}
	return c.printReview(answer, own)
}

// namedBy lists, as paths on the disk, what the user chose to have read. It is never nil.
func (d folder) namedBy(options engine.Options) []string {
	names := slices.Concat([]string{options.State, options.Schema, options.ModuleCache, os.Getenv("TF_DATA_DIR")},
		options.AssumeFiles, slices.Collect(maps.Values(options.Modules)))
	for _, input := range options.Inputs {
		names = append(names, input.VarFile)
	}
	paths := []string{}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "" }) {
		if !path.IsAbs(name) {
			name = path.Join(options.Dir, name)
		}
		name = filepath.Join(d.volumeRoot(), name)
		matches, _ := filepath.Glob(name) // a name that is no pattern stands for itself
		paths = append(append(paths, name), matches...)
	}
	return paths
}

func (c *call) printReview(answer present.Review, own reviewFlags) (err error) {
	out := report.New(c.stdout, c.printOptions())
	switch {
	case own.moved:
		out.MovedBlocks(answer)
	case own.format == "json" || own.format == "" && c.json:
		err = out.ReviewJSON(answer)
	case own.format == "github":
		out.ReviewAnnotations(answer, folder{path: filepath.FromSlash("/" + answer.Dir)}.relativePath())
	case own.format == "markdown":
		out.ReviewMarkdown(answer)
	default:
		out.Review(answer)
	}
	if flushErr := out.Flush(); err != nil || flushErr != nil && !isClosedPipe(flushErr) {
		return cmp.Or(err, flushErr)
	}
	return reviewStatus(answer, own)
}

// reviewStatus gives the error that stands for a review's exit status.
func reviewStatus(answer present.Review, own reviewFlags) error {
	isForbidden := func(e model.Effect) bool { return e.Action.Destroys() && !e.EveryPlan && !e.Possible && e.Protected }
	for _, environment := range answer.Environments {
		if len(environment.Errors) > 0 || slices.ContainsFunc(environment.Effects, isForbidden) {
			return errReported
		}
	}
	if own.failOn == "" {
		return nil
	}
	return map[model.Verdict]error{model.Destroys: errReported, model.CannotTell: errCannotTell}[answer.Verdict()]
}
