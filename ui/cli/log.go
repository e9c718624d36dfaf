package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tfpeel/tfpeel/engine"
	"github.com/tfpeel/tfpeel/ui/internal/host/git"
	"github.com/tfpeel/tfpeel/ui/internal/report"
)

func logCommand(c *call) command {
	const example = "log aws_db_instance.main.instance_class --env prod"
	return command{
		name: "log", argument: "ADDRESS", summary: "List the commits that changed a value, with the line that set it",
		examples: []string{example, `log 'aws_instance.web["a"]' --json`},
		run: func(ctx context.Context, args []string) error {
			switch address, err := atMostOne(args); {
			case err != nil:
				return err
			case address == "":
				return fmt.Errorf("log needs ADDRESS, as in: tfpeel %s", example)
			case c.layer != nil || c.options.Plan != "" || c.options.State != "":
				return errors.New("log follows a whole environment through its commits, so it takes none of --layer, --plan and --state")
			default:
				return c.printLog(ctx, address)
			}
		},
	}
}

func (c *call) printLog(ctx context.Context, address string) error {
	place, project, err := c.load(ctx, "", c.environment)
	if err != nil {
		return err
	}
	out := report.History{Printer: report.New(c.stdout, c.printOptions())}
	err = place.history(ctx, project, address, func(entry engine.HistoryEntry) error { return out.Add(entry.HistoryEntry) })
	if err == nil && out.IsEmpty() { // the address may be misspelt
		var now *engine.Snapshot
		if now, err = project.Last(ctx); err == nil {
			_, _, _, err = now.Locate(address)
		}
	}
	if err == nil {
		err = cmp.Or(out.End(address), out.Flush())
	}
	return err
}

// history is host.Access.History.
func (d folder) history(ctx context.Context, project *engine.Project, address string, found func(engine.HistoryEntry) error) error {
	checkout, err := git.Open(ctx, d.path)
	if err != nil {
		return err
	}
	return checkout.History(ctx, project, address, found)
}
