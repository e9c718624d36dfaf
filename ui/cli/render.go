package cli

import (
	"context"
	"fmt"

	"github.com/tfpeel/tfpeel/model"
)

func renderCommand() command {
	return command{
		name: "render", argument: "ADDRESS", summary: "Print a string or a template as a file, with ‹address› for what is unknown",
		examples: []string{"render local_file.hosts.content", "render 'aws_instance.web.user_data#1' --state terraform.tfstate"},
		answer: func(ctx context.Context, q *query) error {
			rendering, err := q.snapshot.Render(ctx, q.argument)
			if err != nil {
				return err
			}
			if problem := rendering.Problem; problem != nil && !q.json {
				fmt.Fprintln(q.stderr, model.Printable(fmt.Sprintf("%s: %s. %s", problem.Place, problem.Summary, problem.Detail)))
			}
			// Only a pipe gets the exact bytes. A guest's output may reach a terminal that the server is not told of.
			if q.json || q.out.Width > 0 || q.out.Colour || q.isGuest() {
				return q.out.Render(q.snapshot, &rendering.Template)
			}
			q.out.RenderExactly(&rendering.Template)
			return nil
		},
	}
}
