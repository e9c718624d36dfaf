package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfpeel/tfpeel/ui/internal/host/git"
)

// formatFlag is the --format of any command. Each format but text and JSON is made to be posted or uploaded.
func (c *call) formatFlag(choose func(format string), formats ...string) flag {
	listed := strings.Join(formats[:len(formats)-1], ", ") + " or " + formats[len(formats)-1]
	return parsedFlag("format", "print as `FORMAT`: "+listed, func(format string) error {
		if !slices.Contains(formats, format) {
			return errors.New("expected " + listed)
		}
		c.leavesMachine = c.leavesMachine || format != "text" && format != "json"
		choose(format)
		return nil
	})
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
