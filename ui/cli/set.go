package cli

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/host/write"
	"github.com/tfpeel/tfpeel/ui/internal/kit/draw"
	"github.com/tfpeel/tfpeel/ui/internal/kit/view"
	"github.com/tfpeel/tfpeel/ui/internal/present"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func setCommand(c *call) command {
	var writes bool
	return command{
		name: "set", argument: "ADDRESS=EXPR", summary: "Print the smallest edit that gives a value in one environment, and what it does",
		examples:  []string{`set 'aws_instance.web["a"].instance_type="m7i.large"' --env prod`, "set var.disks.data=200 --env prod --write"},
		hostFlags: []flag{switchFlag("write", "make the edit", &writes)},
		run: func(ctx context.Context, args []string) error {
			assignment, err := atMostOne(args)
			if err != nil {
				return err
			}
			address, value := view.SplitAssignment(assignment)
			if address == "" || value == "" {
				return errors.New(`set takes ADDRESS=EXPR, as in 'var.zone="b"'`)
			}
			if c.layer != nil || c.options.Plan != "" {
				return errors.New("set edits a whole environment, so it takes neither --layer nor --plan")
			}
			r, err := c.openRepository("")
			if err != nil {
				return err
			}
			patch, err := r.Set(ctx, c.environment, address, value)
			if err != nil {
				return r.folder.withAdvice(err)
			}
			return c.finishPatch(r.folder, present.Patch{Patch: patch, Dir: r.Dir()}, writes, "It has that value already.")
		},
	}
}

func (d folder) osPath(name string) string {
	return filepath.Join(d.volumeRoot(), filepath.FromSlash(name))
}

func (d folder) write(patch engine.Patch) error { return write.Patch(patch, d.osPath) }

// finishPatch writes a patch if asked to, and prints it, with what it does on standard error.
func (c *call) finishPatch(place folder, patch present.Patch, writes bool, ifEmpty string) error {
	if writes {
		if err := place.write(patch.Patch); err != nil {
			return err
		}
	}
	out := report.New(c.stdout, c.printOptions())
	if c.json {
		return errors.Join(out.PatchJSON(patch, writes && len(patch.Files) > 0), out.Flush())
	}
	out.Patch(patch, terminal(c.stdout) != nil)
	remarks, end := patch.Consequences(), "Nothing is written without --write."
	switch {
	case len(patch.Files) == 0:
		remarks, end = nil, ifEmpty
	case writes:
		end = "Wrote " + strings.Join(patch.Names(), ", ") + "."
	case patch.IsMasked:
		end = "The patch masks a secret beside the value, so git apply will refuse it. Use --write."
	}
	about := report.New(c.stderr, report.Options{Colour: out.Colour && terminal(c.stderr) != nil})
	about.Lines(append(remarks, draw.Text(draw.Plain, end)))
	return errors.Join(out.Flush(), about.Flush())
}
