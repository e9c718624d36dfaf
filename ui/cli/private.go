package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/host/git"
)

// asksForExport reports whether a command line, of any command, asks for a format that is made to be posted or uploaded.
func asksForExport(args []string) bool {
	line := strings.Join(args, " ")
	return strings.Contains(line, "format") && regexp.MustCompile(`(^| )--?format[ =](markdown|github|sarif|plan)( |$)`).MatchString(line)
}

// privateFiles gives engine.Options.Private: what git ignores, if the output leaves the machine.
func (c *call) privateFiles(place folder) func(string) bool {
	if !c.leavesMachine || c.options.ShowSensitive {
		return nil
	}
	ignored, err := git.Ignored(context.Background(), place.path) // it is answered at once, from local files
	if err != nil {
		fmt.Fprintf(c.stderr, "tfpeel: git cannot say which files it ignores, so the values of all but .tf files are masked: %v\n", err)
		return func(name string) bool { return filepath.Ext(name) != ".tf" }
	}
	if ignored == nil {
		return nil
	}
	return func(name string) bool { return ignored(filepath.Join(place.volumeRoot(), name)) }
}
