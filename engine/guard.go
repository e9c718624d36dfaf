package engine

import (
	"context"

	"github.com/tfpeel/tfpeel/engine/internal/secrets"
)

// Guarded gives the project for a guest who is not trusted with the host's files
// or secrets. It shares p's snapshots. Its console, what-ifs and edits can read
// only the files that p's configuration reads, and no sensitive value.
func (p *Project) Guarded() *Project {
	if p.served != nil {
		return p
	}
	guest := *p
	guest.served = p
	guest.files = p.files.Confined(func(name string) bool { return p.allSecrets().InFile(name) })
	guest.inputs.Library = p.inputs.Library.Reading(guest.files)
	guest.inputs.Library.Guarded = !p.options.ShowSensitive
	return &guest
}

// writtenSecrets gives the secrets that show without evaluating.
func (p *Project) writtenSecrets() *secrets.Ranges {
	return p.written.get(func() *secrets.Ranges { return secrets.Written(p.inputs.Config, p.inputs.Stack, p.files) })
}

// allSecrets gives the secrets of every layer. To find them it evaluates each
// layer, which also completes the record of the files that may be read.
func (p *Project) allSecrets() *secrets.Ranges {
	return p.everyLayer.get(func() *secrets.Ranges {
		var all []*secrets.Ranges
		for layer := range p.inputs.Stack {
			if s, err := p.At(context.Background(), layer); err == nil && !p.options.ShowSensitive {
				all = append(all, s.secrets())
			}
		}
		return secrets.Union(all...)
	})
}
