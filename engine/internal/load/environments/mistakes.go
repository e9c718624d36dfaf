package environments

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfpeel/tfpeel/engine/internal/lang/syntax"
)

// Mistakes gives one line for each mistake, in order, although many roots may have met it.
func (f *File) Mistakes() error {
	diags := slices.Clone(f.Diags)
	slices.SortStableFunc(diags, func(a, b *hcl.Diagnostic) int { return a.Subject.Start.Byte - b.Subject.Start.Byte })
	var lines []string
	for _, d := range diags {
		if line := fmt.Sprintf("%s: %s. %s", syntax.PlaceOf(*d.Subject), d.Summary, d.Detail); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return errors.New(strings.Join(lines, "\n"))
}
