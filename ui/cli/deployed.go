package cli

import (
	"fmt"
	"slices"

	"github.com/tfpeel/tfpeel/model"
	"github.com/tfpeel/tfpeel/ui/internal/kit/fspath"
)

// leaveOutNeverDeployed drops from a survey the environments that no pipeline deploys, unless --env names them, and says so.
func (q *query) leaveOutNeverDeployed() {
	var names []string
	q.environments = slices.DeleteFunc(q.environments, func(e model.Environment) bool {
		if !e.IsNeverDeployed || q.environment != "" {
			return false
		}
		names = append(names, model.Printable(fspath.Relative(q.repository.Dir(), e.Root)+" › "+e.Name))
		return true
	})
	if len(names) > 0 {
		fmt.Fprintf(q.stderr, "Never deployed, and so not checked without --env: %s\n", model.Some(names, 10))
	}
}
